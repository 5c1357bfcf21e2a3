//! `bun test`. An error is printed above the line that names its test.

use andon_text::{Phrases, listed};

use crate::tally::Tally;
use crate::{Failure, Kind, scan, stack};

const UNHANDLED: &str = "# Unhandled error between tests";

pub(super) fn recognises(line: &str) -> bool {
    line.starts_with("bun test v") || line.starts_with("(fail) ") || total(line, " fail").is_some()
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("bun");
    let (mut file, mut passed, mut above) = (None, None, "");
    let is_heading = |line: &str| {
        recognises(line)
            || line.starts_with(UNHANDLED)
            || listed("(pass) *, ✓ *, ✗ *", line)
            || total(line, " pass").is_some()
            || test_file(line).is_some()
    };
    for (line, body) in scan::sections(text, is_heading) {
        let marked = line.strip_prefix("✗ ").filter(|_| file.is_some());
        if let Some(name) = line.strip_prefix("(fail) ").or(marked) {
            let note = scan::first_line(body).trim_start_matches("^ ");
            let failure = if note.starts_with("this test timed out") {
                Failure::new(note, Kind::Timeout).in_file(file)
            } else {
                explain(above, file)
            };
            tally.fail(failure.named(scan::before_duration(name).unwrap_or(name)));
        } else if line == UNHANDLED {
            let mut failure = explain(body, file);
            // The parser's errors have no class, and their places no function.
            if failure.kind != Kind::Environment
                && Phrases::new("*\nerror: Expected *, *\nerror: Unexpected *").occurs_in(body)
            {
                failure.kind = Kind::Compile;
            }
            tally.fail(failure.named(file.unwrap_or_default()));
        } else if let Some(failed) = total(line, " fail").filter(|_| passed.is_some()) {
            let errors = scan::count(scan::first_line(body), "error, errors");
            tally.summary(passed.take(), failed.max(errors));
        } else {
            tally.is_running |= line.starts_with("bun test v");
            file = test_file(line).or(file);
            passed = total(line, " pass").or(passed);
        }
        above = body;
    }
    tally
}

fn explain(text: &str, file: Option<&str>) -> Failure {
    let error = scan::lines(text).find(|line| line.starts_with("error: ") || stack::is_error(line));
    let message = error.unwrap_or_default().trim_start_matches("error: ");
    Failure::of(message).at(stack::js_place(text, file)).in_file(file)
}

fn total(line: &str, word: &str) -> Option<u32> {
    scan::number(line.strip_suffix(word)?.strip_prefix(' ')?.trim_start())
}

fn test_file(line: &str) -> Option<&str> {
    let path = line.strip_suffix(':')?.trim_start_matches("::group::");
    (!path.contains(' ') && Phrases::new("test., spec.").occurs_in(path)).then_some(path)
}

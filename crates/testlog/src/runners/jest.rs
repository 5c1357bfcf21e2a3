//! Jest. Each file has a `PASS` or `FAIL` line, and under it a `●` section for each failure.

use andon_text::{Phrases, listed};

use crate::tally::Tally;
use crate::{Failure, scan, stack};

const UNLOADED: &str = "Test suite failed to run";
const REPEAT: &str = "Summary of all failing tests";

pub(super) fn recognises(line: &str) -> bool {
    totals(line, "Tests:").is_some()
        || totals(line, "Test Suites:").is_some()
        || file(line).is_some()
        || line.starts_with("No tests found, exiting with code")
        || line.starts_with("  ● ")
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("jest");
    let (mut current, mut failed_files, mut cut_failure) = (None, None, None);
    let (mut unloaded, mut is_repeat) = (0_u32, false);
    let is_heading = |line: &str| recognises(line) || line == REPEAT || scan::is_cut(line);
    for (line, body) in scan::sections(text, is_heading) {
        if let Some(path) = file(line) {
            (current, tally.is_running) = (Some(path), true);
            tally.is_red |= line.trim_start().starts_with("FAIL");
        } else if let Some(name) = line.strip_prefix("  ● ") {
            let failure = stack::js_failure(body, current);
            let is_notice = listed("Console, Cannot log after*, Validation Warning*", name);
            if name == UNLOADED {
                unloaded += u32::from(!is_repeat);
                tally.fail(explain_unloaded(failure, body));
            } else if !is_notice && (current.is_some() || failure.line.is_some()) {
                tally.fail(failure.named(name));
            }
        } else if let Some(counts) = totals(line, "Test Suites:") {
            failed_files = Some(scan::count(counts, "failed"));
            tally.is_red |= failed_files > Some(0);
        } else if let Some(counts) = totals(line, "Tests:") {
            let failed = scan::count(counts, "failed").saturating_add(unloaded);
            let failed_in_all = failed.max(failed_files.unwrap_or(0));
            tally.summary(Some(scan::count(counts, "passed")), failed_in_all);
            // `tail` took the line above, which alone counts the files that did not load.
            tally.is_running =
                failed == 0 && failed_files.is_none() && body.starts_with("Snapshots:");
            (current, failed_files, unloaded, is_repeat) = (None, None, 0, false);
        } else if line.starts_with("No tests found") {
            tally.summary(Some(0), 0);
        } else {
            current = None;
            is_repeat |= line == REPEAT;
            if line.is_empty() {
                cut_failure = stack::js_cut_failure(body);
            }
        }
    }
    if let Some(cut_failure) = cut_failure.filter(|_| tally.is_red) {
        tally.fail(cut_failure);
    }
    tally
}

/// The cause may come after a page of general advice.
fn explain_unloaded(failure: Failure, body: &str) -> Failure {
    let cause = scan::lines(body).map(str::trim_start).find(|line| stack::is_error(line));
    let Failure { message, kind, .. } = cause.map_or_else(|| failure.clone(), Failure::of);
    Failure { name: failure.path.clone(), message, kind, ..failure }
}

fn totals<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.strip_prefix(label).filter(|counts| counts.ends_with(" total"))
}

/// The path in `FAIL project test/a.test.js (5.1 s)`.
fn file(line: &str) -> Option<&str> {
    // On a terminal jest pads `FAIL` with spaces as vitest does, but only vitest writes ` > `.
    let rest = line.strip_prefix("FAIL ").or(line.strip_prefix("PASS "));
    let rest =
        rest.or_else(|| line.strip_prefix(" FAIL  ").filter(|rest| !rest.contains(" > ")))?;
    let path =
        scan::before_duration(rest).unwrap_or(rest).rsplit(' ').next()?.trim_start_matches("./");
    let is_script = listed("js, jsx, ts, tsx, mjs, cjs, mts", path.rsplit_once('.')?.1);
    (is_script && Phrases::new("test, spec").occurs_in(path)).then_some(path)
}

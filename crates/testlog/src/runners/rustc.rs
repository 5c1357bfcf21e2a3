//! The Rust compiler's errors, and clippy's.

use andon_shell::checks::CheckKind;
use andon_text::listed;

use super::cargo;
use crate::Failure;
use crate::scan::{self, Place};
use crate::tally::Tally;

const VERDICT: &str = "error: could not compile ";

pub(super) fn recognises(line: &str) -> bool {
    line.starts_with("error[E")
        || line.starts_with(VERDICT)
        || is_finished(line)
        || arrow(line).is_some()
        || short_error(line).is_some()
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("rustc");
    tally.check = CheckKind::Build;
    // Errors printed while tests run belong to doctests, or are what a test expects.
    let mut in_tests = false;
    let is_heading = |line: &str| {
        listed("error*, test result: *, ---- *", line)
            || cargo::is_start(line)
            || short_error(line).is_some()
    };
    for (line, body) in scan::sections(text, is_heading) {
        if line.starts_with(VERDICT) {
            tally.is_red = true;
            // A crate and its tests report the same errors.
            tally.errors = tally.errors.max(Some(scan::count(line, "previous")).filter(|n| *n > 0));
        } else if let Some((place, message)) = short_error(line) {
            tally.compile_error(Some(place), message);
        } else if !line.starts_with("error") {
            in_tests = cargo::is_start(line) || line.ends_with(" stdout ----");
        } else if !in_tests {
            let place = scan::lines(body).next().and_then(arrow);
            if place.is_some() || line.starts_with("error[E") {
                tally.compile_error(place, line);
            }
        }
    }
    let is_compile_error = |failure: &Failure| failure.message.starts_with("error[E");
    if text.contains("/rust-clippy/") && !tally.failures.iter().any(is_compile_error) {
        tally.check = CheckKind::Lint;
    }
    tally.has_pass = scan::lines(text).any(is_finished);
    tally.count_broken_files();
    tally
}

fn is_finished(line: &str) -> bool {
    let profile = line.trim_ascii_start().strip_prefix("Finished ");
    profile.is_some_and(|profile| profile.contains("] target(s) in "))
}

fn arrow(line: &str) -> Option<Place<'_>> {
    Place::parse(line.trim_ascii_start().strip_prefix("--> ")?)
        .filter(|place| place.path.ends_with(".rs"))
}

/// An error as `--message-format short` prints it.
fn short_error(line: &str) -> Option<(Place<'_>, &str)> {
    Place::leading(line).filter(|(place, message)| {
        place.path.ends_with(".rs") && listed("error[*, error: *", message)
    })
}

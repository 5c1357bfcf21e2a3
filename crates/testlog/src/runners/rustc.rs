//! The Rust compiler's errors.

use super::cargo;
use crate::scan::{self, Place};
use crate::tally::Tally;

const VERDICT: &str = "error: could not compile ";

pub fn recognises(line: &str) -> bool {
    scan::starts_with_any(line, &["error[E", VERDICT])
        || arrow(line).is_some()
        || short(line).is_some()
}

pub fn read(text: &str) -> Tally {
    let mut tally = Tally::new("rustc");
    // Errors printed while tests run belong to doctests, or are what a test expects.
    let mut in_tests = false;
    let is_heading = |line: &str| {
        scan::starts_with_any(line, &["error", "test result: ", "---- "])
            || cargo::is_start(line)
            || short(line).is_some()
    };
    for (line, body) in scan::sections(text, is_heading) {
        if line.starts_with(VERDICT) {
            tally.is_red = true;
        } else if let Some((place, message)) = short(line) {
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
    tally.count_broken_files();
    tally
}

fn arrow(line: &str) -> Option<Place<'_>> {
    Place::parse(line.trim_ascii_start().strip_prefix("--> ")?)
        .filter(|it| it.path.ends_with(".rs"))
}

/// `--message-format short`
fn short(line: &str) -> Option<(Place<'_>, &str)> {
    Place::leading(line).filter(|(place, message)| {
        place.path.ends_with(".rs") && scan::starts_with_any(message, &["error[", "error: "])
    })
}

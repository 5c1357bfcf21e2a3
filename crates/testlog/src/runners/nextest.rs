//! `cargo nextest`. A status line names each test, above what a failed one printed.

use andon_text::listed;

use crate::tally::Tally;
use crate::{Failure, Kind, scan, stack};

pub(super) fn recognises(line: &str) -> bool {
    let line = line.trim_ascii_start();
    line.starts_with("Nextest run ID ")
        || line == "error: test run failed"
        || status(line).is_some()
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("nextest");
    let mut panics = Tally::default();
    let is_heading = |line: &str| recognises(line) || stack::is_rust_panic(line);
    for (line, body) in scan::sections(text, is_heading) {
        if let Some((thread, panic)) = stack::rust_panic(line, body) {
            panics.fail(panic.named(thread));
            continue;
        }
        let Some((word, rest)) = status(line.trim_start()) else {
            tally.is_red |= line.starts_with("error");
            tally.is_running |= line.contains("Nextest");
            continue;
        };
        let name = rest.rsplit(' ').next().unwrap_or(rest);
        match word {
            "Summary" => {
                let failed = scan::count(rest, "failed, timed, exec");
                tally.summary(Some(scan::count(rest, "passed")), failed);
                // `2/5 tests run`: it was interrupted.
                tally.is_running = failed == 0 && rest.contains('/');
            }
            "PASS" => tally.is_running = true,
            "FAIL" => tally.fail(stack::rust_error(body).named(name)),
            "TIMEOUT" => tally.fail(Failure::new("the test timed out", Kind::Timeout).named(name)),
            signal => tally.fail(Failure::new(signal, Kind::Runtime).named(name)),
        }
    }
    panics.failures.retain(|panic| tally.failures.iter().any(|failure| failure.name == panic.name));
    panics.failures.into_iter().for_each(|panic| tally.fail(panic));
    tally
}

/// Whether what follows the line is a failed test's own output, in the format of `cargo test`.
pub(super) fn opens_quote(line: &str) -> bool {
    status(line.trim_start()).is_some_and(|(word, _)| !matches!(word, "PASS" | "Summary"))
}

/// The word and the rest of `FAIL [   0.026s] (2/5) crate tests::name`.
fn status(line: &str) -> Option<(&str, &str)> {
    const STARTS: &str = "PASS [*, FAIL [*, TIMEOUT [*, Summary [*, SIG*, ABORT [*";
    if !(line.starts_with(char::is_uppercase) && listed(STARTS, line)) {
        return None;
    }
    let (word, rest) = line.split_once(" [")?;
    let (time, rest) = rest.split_once("s] ")?;
    time.trim().parse::<f32>().is_ok().then_some((word, rest))
}

//! Python's unittest, and Django's runner, which is built on it.

use andon_text::{Phrases, listed};

use crate::stack::{self, Traceback};
use crate::tally::Tally;
use crate::{Failure, Kind, kind, scan};

static DJANGO: Phrases = Phrases::new(
    "Creating test database*, Destroying test database*, System check identified*,
    Testing against Django*",
);

pub(super) fn recognises(line: &str) -> bool {
    ran(line).is_some()
        || heading(line).is_some()
        || failed(line).is_some()
        || verbose(line).is_some()
}

pub(super) fn read(text: &str) -> Tally {
    let is_django = scan::lines(text).any(|line| DJANGO.has(line));
    let mut tally = Tally::new(if is_django { "django" } else { "unittest" });
    let is_verdict = |line: &str| matches!(line, "OK" | "NO TESTS RAN") || line.starts_with("OK (");
    let mut total = None;
    for (line, body) in scan::sections(text, |line| recognises(line) || is_verdict(line)) {
        if let Some(count) = ran(line) {
            (total, tally.is_running) = (Some(count), true);
        } else if let Some(test) = heading(line) {
            tally.fail(explain(test, body, line.starts_with("FAIL")));
            tally.is_running = true;
        } else if let Some((method, class)) = verbose(line) {
            tally.fail(Failure::default().named(&name(method, class)));
            tally.is_running = true;
        } else if failed(line).is_some() || (total.is_some() && is_verdict(line)) {
            let failed = failed(line).unwrap_or(0);
            let others = count(line, "skipped, expected failures").saturating_add(failed);
            tally.summary(total.take().map(|total| total.saturating_sub(others)), failed);
        }
    }
    tally
}

fn explain((method, class): (&str, &str), body: &str, is_assertion: bool) -> Failure {
    let traceback = Traceback::last_in(body).unwrap_or_default();
    let in_test =
        traceback.frames().find(|(_, function)| *function == method).map(|(place, _)| place);
    let place = in_test.or_else(|| traceback.places().find(scan::Place::is_own));
    let kind = if is_assertion { Kind::Assertion } else { kind::of(traceback.error) };
    Failure::new(traceback.error, kind).named(&name(method, class)).at(place)
}

/// Python 3.11 began to repeat the method after the class.
fn name(method: &str, class: &str) -> String {
    if class.starts_with("unittest.loader.") {
        method.to_owned()
    } else if class.strip_suffix(method).is_some_and(|rest| rest.ends_with('.')) {
        class.to_owned()
    } else {
        format!("{class}.{method}")
    }
}

/// The method and class of `test_x (pkg.Class)`.
fn test(text: &str) -> Option<(&str, &str)> {
    let (method, rest) = scan::first_word(text);
    let (class, _) = rest.strip_prefix('(')?.split_once(')')?;
    let is_test = class.contains('.') || method.ends_with("Module");
    (is_test && stack::is_dotted_name(method) && stack::is_dotted_name(class))
        .then_some((method, class))
}

fn heading(line: &str) -> Option<(&str, &str)> {
    test(line.strip_prefix("FAIL: ").or(line.strip_prefix("ERROR: "))?)
}

fn verbose(line: &str) -> Option<(&str, &str)> {
    test(line.strip_suffix(" ... FAIL").or(line.strip_suffix(" ... ERROR"))?)
}

fn ran(line: &str) -> Option<u32> {
    let (count, rest) = scan::first_word(line.strip_prefix("Ran ")?);
    scan::number(count).filter(|_| listed("test in *, tests in *", rest))
}

fn failed(line: &str) -> Option<u32> {
    let counts = line.starts_with("FAILED (").then_some(line)?;
    Some(count(counts, "failures, errors, unexpected successes")).filter(|count| *count > 0)
}

/// From `FAILED (failures=2, errors=1)`.
fn count(verdict: &str, keys: &str) -> u32 {
    let pairs = verdict.split(['(', ',', ')']).filter_map(|pair| pair.trim().split_once('='));
    let counts =
        pairs.filter(|(key, _)| listed(keys, key)).filter_map(|(_, count)| scan::number(count));
    counts.fold(0, u32::saturating_add)
}

//! `cargo test`. Each target prints its own summary, and none adds them up.

use super::nextest;
use crate::tally::Tally;
use crate::{Failure, Kind, kind, scan, stack};

const RESULT: &str = "test result: ";
const VERDICTS: &[&str] = &["error: test failed, to rerun", "error: doctest failed, to rerun"];

pub fn recognises(line: &str) -> bool {
    scan::starts_with_any(line, &["test result: ok.", "test result: FAILED."])
        || is_start(line)
        || is_verdict(line)
        || failed(line).is_some()
        || captured(line).is_some()
        || line == "    `--lib`"
        || line.starts_with("    `--test ")
}

pub fn read(text: &str) -> Tally {
    let mut tally = Tally::new("cargo");
    // What nextest quotes is its own to count. So is the start, if that was cut from its run.
    let mut is_quoted = scan::lines(text)
        .find(|it| nextest::recognises(it))
        .is_some_and(|it| !it.contains("Nextest run ID"));
    let (mut target, mut owner, mut slow) = (None, None, None);
    let is_heading = |line: &str| {
        recognises(line)
            || scan::starts_with_any(line, &["test ", "     Running ", "   Doc-tests "])
            || nextest::recognises(line)
            || line == "failures:"
            || stack::is_rust_panic(line)
            || scan::is_cut(line)
    };
    // A panic is no failure until its test is called one: `should_panic` tests print theirs too.
    let mut panics = Tally::default();
    for (line, body) in scan::sections(text, is_heading) {
        if nextest::recognises(line) {
            is_quoted = nextest::opens_quote(line);
        } else if is_quoted {
            continue;
        } else if let Some(counts) = line.strip_prefix(RESULT) {
            tally.summary(Some(scan::count(counts, &["passed"])), scan::count(counts, &["failed"]));
            tally.is_red |= counts.starts_with("FAILED");
            (owner, slow) = (None, None);
        } else if is_start(line) {
            tally.is_partial |= tally.is_running;
            tally.is_running = true;
        } else if let Some(rest) = line.strip_prefix("     Running ") {
            target = rest.split(' ').find(|it| it.ends_with(".rs"));
        } else if let Some(name) = failed(line) {
            tally.fail(named(name));
        } else if let Some(name) = captured(line) {
            owner = Some(name);
            panics.fail(returned(body).named(name));
        } else if let Some((thread, panic)) = stack::rust_panic(line, body) {
            panics.fail(panic.named(owner.unwrap_or(thread)));
        } else if line == "failures:" {
            let names = scan::lines(body).map_while(|line| line.strip_prefix("    "));
            names.for_each(|name| tally.fail(named(name)));
        } else if let Some(test) = line.strip_prefix("test ") {
            let is_last = matches!(scan::first_line(body), "" | "Terminated" | "Killed");
            let unanswered = test.strip_suffix(" ...").filter(|_| is_last);
            let warned = test.split_once(" has been running for over ").map(|it| it.0);
            let is_answer = slow.is_some_and(|it| test.split(" ... ").next() == Some(it));
            slow = unanswered.or(warned).or(slow.filter(|_| !is_answer));
        } else if scan::is_cut(line) {
            tally.is_partial = true;
        } else {
            tally.is_red |= recognises(line);
        }
    }
    for panic in panics.failures {
        let has_failed = tally.failures.iter().any(|it| it.name == panic.name);
        if has_failed || (tally.is_red && tally.is_running && panic.line.is_some()) {
            tally.fail(panic);
        }
    }
    if let Some(name) = slow.filter(|_| tally.is_running) {
        tally.fail(
            Failure::new("the test never finished", Kind::Timeout).named(name).in_file(target),
        );
    }
    tally
}

/// A doctest's name, `src/lib.rs - add (line 5)`, holds its place.
fn named(name: &str) -> Failure {
    let place = name.split_once(" - ").and_then(|(path, rest)| {
        let line = scan::number(rest.rsplit_once("(line ")?.1.strip_suffix(')')?)?;
        Some(scan::Place { path, line })
    });
    Failure::default().named(name).at(place)
}

/// What a test that failed without a panic printed.
pub fn returned(body: &str) -> Failure {
    let signs = ["Error: ", "error[", "note: test did not panic"];
    let message =
        scan::lines(body).map(str::trim_start).find(|it| scan::starts_with_any(it, &signs));
    match message {
        Some(message) if message.starts_with("Error") => Failure::new(message, kind::of(message)),
        Some(message) if message.starts_with("error") => Failure::new(message, Kind::Compile),
        _ => Failure::new(message.unwrap_or_default(), Kind::Assertion),
    }
}

pub fn is_start(line: &str) -> bool {
    let rest = line.strip_prefix("running ").map(scan::first_word);
    rest.is_some_and(|(count, word)| {
        scan::number(count).is_some() && matches!(word, "test" | "tests")
    })
}

fn is_verdict(line: &str) -> bool {
    scan::starts_with_any(line, VERDICTS)
        || (line.starts_with("error: ")
            && scan::contains_any(line, &[" target failed:", " targets failed:"]))
}

fn failed(line: &str) -> Option<&str> {
    let listed = || line.strip_prefix("test ")?.strip_suffix(" ... FAILED");
    let name = line.strip_suffix(" --- FAILED").or_else(listed)?;
    Some(name.trim_end_matches(" - should panic"))
}

fn captured(line: &str) -> Option<&str> {
    line.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

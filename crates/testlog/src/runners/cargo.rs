//! `cargo test`. Each target prints its own summary, and none adds them up.

use andon_text::{Phrases, listed};

use super::nextest;
use crate::tally::Tally;
use crate::{Failure, Kind, scan, stack};

const RESULT: &str = "test result: ";

pub(super) fn recognises(line: &str) -> bool {
    line.strip_prefix(RESULT).is_some_and(|result| listed("ok.*, FAILED.*", result))
        || is_start(line)
        || is_verdict(line)
        || failed(line).is_some()
        || captured(line).is_some()
        || line == "    `--lib`"
        || line.starts_with("    `--test ")
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("cargo");
    // nextest quotes the output of failed tests, and counts those itself. If its first line was cut
    // off, the text may start inside such a quote.
    let mut is_quoted = scan::lines(text)
        .find(|line| nextest::recognises(line))
        .is_some_and(|line| !line.contains("Nextest run ID"));
    let (mut target, mut owner, mut slow) = (None, None, None);
    let is_heading = |line: &str| {
        recognises(line)
            || line.starts_with("test ")
            || line.starts_with("     Running ")
            || line.starts_with("   Doc-tests ")
            || nextest::recognises(line)
            || line == "failures:"
            || stack::is_rust_panic(line)
            || scan::is_cut(line)
    };
    // `should_panic` tests print panics too, so a panic counts only once its test is said to fail.
    let mut panics = Tally::default();
    for (line, body) in scan::sections(text, is_heading) {
        if nextest::recognises(line) {
            is_quoted = nextest::opens_quote(line);
        } else if is_quoted {
            continue;
        } else if let Some(counts) = line.strip_prefix(RESULT) {
            tally.summary(Some(scan::count(counts, "passed")), scan::count(counts, "failed"));
            tally.is_red |= counts.starts_with("FAILED");
            (owner, slow) = (None, None);
        } else if is_start(line) {
            tally.is_partial |= tally.is_running;
            tally.is_running = true;
        } else if let Some(rest) = line.strip_prefix("     Running ") {
            target = rest.split(' ').find(|word| word.ends_with(".rs"));
        } else if let Some(name) = failed(line) {
            tally.fail(named(name));
        } else if let Some(name) = captured(line) {
            owner = Some(name);
            panics.fail(stack::rust_error(body).named(name));
        } else if let Some((thread, panic)) = stack::rust_panic(line, body) {
            panics.fail(panic.named(owner.unwrap_or(thread)));
        } else if line == "failures:" {
            let names = scan::lines(body).map_while(|line| line.strip_prefix("    "));
            names.for_each(|name| tally.fail(named(name)));
        } else if let Some(test) = line.strip_prefix("test ") {
            let is_last = matches!(scan::first_line(body), "" | "Terminated" | "Killed");
            let unanswered = test.strip_suffix(" ...").filter(|_| is_last);
            let warned = test.split_once(" has been running for over ").map(|(name, _)| name);
            let is_answer = slow.is_some_and(|name| test.split(" ... ").next() == Some(name));
            slow = unanswered.or(warned).or(slow.filter(|_| !is_answer));
        } else if scan::is_cut(line) {
            tally.is_partial = true;
        } else {
            tally.is_red |= recognises(line);
        }
    }
    for panic in panics.failures {
        let has_failed = tally.failures.iter().any(|failure| failure.name == panic.name);
        if has_failed || (tally.is_red && tally.is_running && panic.line.is_some()) {
            tally.fail(panic);
        }
    }
    if let Some(name) = slow.filter(|_| tally.is_running) {
        let failure = Failure::new("the test never finished", Kind::Timeout);
        tally.fail(failure.named(name).in_file(target));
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

pub(super) fn is_start(line: &str) -> bool {
    let rest = line.strip_prefix("running ").map(scan::first_word);
    rest.is_some_and(|(count, word)| {
        scan::number(count).is_some() && matches!(word, "test" | "tests")
    })
}

fn is_verdict(line: &str) -> bool {
    let Some(error) = line.strip_prefix("error: ") else { return false };
    let what = error.split_once(", to rerun").map_or("", |(what, _)| what);
    listed("test failed, doctest failed", what)
        || Phrases::new("* target failed:, * targets failed:").occurs_in(line)
}

fn failed(line: &str) -> Option<&str> {
    let verbose = || line.strip_prefix("test ")?.strip_suffix(" ... FAILED");
    let name = line.strip_suffix(" --- FAILED").or_else(verbose)?;
    Some(name.trim_end_matches(" - should panic"))
}

fn captured(line: &str) -> Option<&str> {
    line.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

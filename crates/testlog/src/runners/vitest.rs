//! Vitest. Failures are marked `×` as files finish, then explained under `FAIL` lines.

use andon_text::Phrases;

use crate::tally::{MOST_FAILURES, Tally};
use crate::{Failure, scan, stack};

/// Titles of errors that belong to no test.
static OUTSIDE_TESTS: Phrases =
    Phrases::new("Unhandled Rejection, Uncaught Exception, Startup Error");

pub(super) fn recognises(line: &str) -> bool {
    let line = line.trim_ascii_start();
    is_start(line)
        || totals(line, "Tests ").is_some()
        || totals(line, "Test Files ").is_some()
        || heading(line).is_some()
        || failed_file(line).is_some()
        || line.starts_with("No test files found, exiting")
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("vitest");
    let (mut failed_files, mut unloaded) = (None, 0_u32);
    let (mut marked, mut cut_failure) = (Vec::new(), None);
    // Tests that failed alike are listed together, above one explanation.
    let mut alike = Vec::new();
    let is_heading = |line: &str| recognises(line) || line.starts_with('⎯');
    for (line, body) in scan::sections(text, is_heading) {
        let line = line.trim_start();
        if line.is_empty() {
            cut_failure = stack::js_cut_failure(body);
        } else if is_start(line) {
            tally.is_running = true;
        } else if let Some(file) = failed_file(line) {
            (tally.is_red, tally.is_running) = (true, true);
            marked.extend(marks(file, body).take(MOST_FAILURES - marked.len()));
        } else if let Some((file, name)) = heading(line) {
            tally.is_running = true;
            unloaded += u32::from(file == name);
            if alike.len() < MOST_FAILURES {
                alike.push((file, name));
            }
            if !body.is_empty() {
                let first = stack::js_failure(body, Some(file));
                for (file, name) in alike.drain(..) {
                    tally.fail(first.clone().in_file(Some(file)).named(name));
                }
            }
        } else if let Some(counts) = totals(line, "Test Files ") {
            failed_files = Some(scan::count(counts, "failed"));
            tally.is_red |= failed_files > Some(0);
        } else if let Some(counts) = totals(line, "Tests ") {
            let next = scan::first_line(body);
            let errors = next
                .strip_prefix("Errors ")
                .map_or(0, |counts| scan::count(counts, "error, errors"));
            let failed = scan::count(counts, "failed").saturating_add(unloaded);
            let failed = failed.max(failed_files.unwrap_or(0)).saturating_add(errors);
            tally.summary(Some(scan::count(counts, "passed")), failed);
            // `tail` took the line above, which alone counts the files that did not load.
            tally.is_running =
                failed == 0 && failed_files.is_none() && next.starts_with("Start at");
            (failed_files, unloaded) = (None, 0);
        } else if line.starts_with("No test files") {
            tally.summary(Some(0), 0);
        } else if OUTSIDE_TESTS.occurs_in(line) {
            tally.fail(stack::js_failure(body, None));
        }
    }
    for (file, name) in alike {
        tally.fail(Failure::default().in_file(Some(file)).named(name));
    }
    marked.extend(cut_failure.filter(|_| tally.is_red));
    for mark in marked {
        // Some versions leave the enclosing suites out of a mark.
        let name = mark.name.as_deref().unwrap_or_default();
        let mut known = tally.failures.iter().filter_map(|failure| failure.name.as_ref());
        if !known.any(|full| full.ends_with(name)) {
            tally.fail(mark);
        }
    }
    tally
}

fn marks<'a>(file: &'a str, body: &'a str) -> impl Iterator<Item = Failure> {
    static MARKS: Phrases = Phrases::new("*   × *, *     × *, *   ❯ *");
    let is_mark = |line: &str| MARKS.iter().any(|mark| line.starts_with(mark));
    scan::sections(body, is_mark).skip(1).map(move |(line, following)| {
        let name = scan::first_word(line.trim_start()).1;
        let name = name.strip_prefix(file).map_or(name, |rest| rest.trim_start_matches(" > "));
        let timed = name.strip_suffix("ms").and_then(|rest| rest.rsplit_once(' '));
        let name =
            timed.filter(|(_, time)| scan::number(time).is_some()).map_or(name, |(name, _)| name);
        let message = scan::first_line(following).strip_prefix("→ ").unwrap_or_default();
        Failure::of(message).named(name).in_file(Some(file))
    })
}

fn is_start(line: &str) -> bool {
    line.starts_with("RUN  v") || line.starts_with("DEV  v")
}

fn totals<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let counts = line.strip_prefix(label)?.strip_prefix(' ')?;
    (counts == "no tests" || (scan::starts_with_number(counts) && counts.ends_with(')')))
        .then_some(counts)
}

/// The file and name in `FAIL  a.test.ts > suite > test`. A file that did not load is its own name.
fn heading(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix("FAIL  ")?;
    let (file, name) = match rest.split_once(" > ") {
        Some((file, name)) => (file, Some(name)),
        None => (rest.strip_suffix(" ]")?.split_once(" [ ")?.0, None),
    };
    // A workspace puts the project's name first.
    let file = file.rsplit(' ').next()?;
    Some((file, name.unwrap_or(file)))
}

/// `❯ a.test.ts (4 tests | 2 failed) 29ms`
fn failed_file(line: &str) -> Option<&str> {
    let (file, counts) = line.strip_prefix("❯ ")?.split_once(" (")?;
    (counts.contains(" test") && counts.contains(" failed"))
        .then(|| file.trim().rsplit(' ').next())?
}

//! `node --test` with its `spec` reporter. Its TAP reporter is read by `tap`.

use andon_text::listed;

use crate::scan::{self, Place};
use crate::tally::Tally;
use crate::{Failure, Kind, crash, stack};

pub(super) fn recognises(line: &str) -> bool {
    line.strip_prefix("ℹ ").is_some_and(Totals::is_line) || failed(line).is_some()
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("node-test");
    let mut totals = Totals::default();
    let (mut declared, mut above) = (None, "");
    let is_heading = |line: &str| listed("✖ *, ✔ *, ▶ *, ℹ *, test at *", line.trim_start());
    // A suite is marked failed, after its tests, under the name it was opened with.
    let mut suites = Vec::new();
    for (line, body) in scan::sections(text, is_heading) {
        if let Some(name) = failed(line) {
            if suites.last() == Some(&name) {
                suites.pop();
            } else if scan::first_line(body) == "'test failed'" || is_file(name) {
                tally.fail(unloaded(name, above));
            } else {
                let file = declared.map(|place: Place| place.path);
                let failure = stack::js_failure(body, file).named(name);
                let failure = if failure.line.is_none() { failure.at(declared) } else { failure };
                merge(&mut tally, failure);
            }
        } else if let Some(name) = line.trim_start().strip_prefix("▶ ") {
            suites.truncate(scan::indent(line) / 2);
            suites.push(name);
        } else if let Some(line) = line.strip_prefix("ℹ ") {
            totals.read(line, &mut tally);
        }
        declared = line.strip_prefix("test at ").and_then(Place::parse);
        above = body;
    }
    totals.finish(&mut tally);
    tally
}

/// The closing list gives a relative path where the stack gave an absolute one.
fn merge(tally: &mut Tally, mut failure: Failure) {
    let is_known = |path: &&String| {
        failure.path.as_ref().is_some_and(|file| Place { path, line: 0 }.is_in(file))
    };
    let namesakes = tally.failures.iter().filter(|other| other.name == failure.name);
    let known = namesakes.filter_map(|other| other.path.as_ref()).find(is_known).cloned();
    failure.path = known.or(failure.path);
    tally.fail(failure);
}

fn is_file(name: &str) -> bool {
    !name.contains(' ')
        && name.rsplit_once('.').is_some_and(|(_, ending)| listed("js, mjs, cjs, ts", ending))
}

/// A file that crashed as it loaded, from what it printed.
pub(super) fn unloaded(file: &str, printed: &str) -> Failure {
    let crash = crash::node(printed).unwrap_or_else(|| Failure::new("", Kind::Runtime));
    let place = scan::lines(printed).filter_map(stack::js_frame).find(|place| place.is_in(file));
    crash.at(place).in_file(Some(file)).named(file)
}

fn failed(line: &str) -> Option<&str> {
    scan::before_duration(line.trim_ascii_start().strip_prefix("✖ ")?)
}

/// The closing `pass 2`, `fail 1` and `cancelled 0`, a line each in both reporters.
#[derive(Default)]
pub(super) struct Totals {
    passed: Option<u32>,
    failed: Option<u32>,
}

impl Totals {
    pub(super) fn is_line(line: &str) -> bool {
        let (word, count) = scan::first_word(line);
        matches!(word, "pass" | "fail" | "cancelled") && scan::number(count.trim()).is_some()
    }

    pub(super) fn read(&mut self, line: &str, tally: &mut Tally) {
        let (word, count) = scan::first_word(line);
        match (word, scan::number(count.trim())) {
            ("pass", Some(count)) => {
                self.finish(tally);
                self.passed = Some(count);
            }
            // A test that timed out is cancelled, not failed.
            ("fail" | "cancelled", Some(count)) => {
                self.failed = Some(self.failed.unwrap_or(0).saturating_add(count));
            }
            // When nothing failed, tape prints `ok` and no count of failures.
            ("ok", None) if self.passed.is_some() => self.failed = self.failed.or(Some(0)),
            _ => {}
        }
    }

    pub(super) fn finish(&mut self, tally: &mut Tally) {
        match (self.passed.take(), self.failed.take()) {
            (passed, Some(failed)) => tally.summary(passed, failed),
            (Some(_), None) => tally.is_running = true,
            (None, None) => {}
        }
    }
}

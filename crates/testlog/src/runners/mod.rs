//! A reader for each format that takes more than the data of `formats`.

mod bun;
mod cargo;
mod go;
mod jest;
mod junit;
mod nextest;
mod node_test;
mod pytest;
mod rustc;
mod survey;
mod tap;
mod tsc;
mod unittest;
mod vitest;

use andon_shell::checks::Stack::{self, Go, JavaScript, Python, Rust};

use crate::merge::Findings;
use crate::tally::Tally;
use crate::{Report, TestResult, formats, screen, tasks};

struct Runner {
    /// Whether the line is one that this runner prints. It sees every line of every command's
    /// output, so it should fail on the first few bytes, before it looks through any list.
    recognises: fn(&str) -> bool,
    /// An empty tally if the text was not this runner's after all.
    read: fn(&str) -> Tally,
    stack: Option<Stack>,
}

static ALL: [Runner; 13] = [
    Runner { recognises: bun::recognises, read: bun::read, stack: Some(JavaScript) },
    Runner { recognises: cargo::recognises, read: cargo::read, stack: Some(Rust) },
    Runner { recognises: go::recognises, read: go::read, stack: Some(Go) },
    Runner { recognises: jest::recognises, read: jest::read, stack: Some(JavaScript) },
    Runner { recognises: junit::recognises, read: junit::read, stack: None },
    Runner { recognises: nextest::recognises, read: nextest::read, stack: Some(Rust) },
    Runner { recognises: node_test::recognises, read: node_test::read, stack: Some(JavaScript) },
    Runner { recognises: pytest::recognises, read: pytest::read, stack: Some(Python) },
    Runner { recognises: rustc::recognises, read: rustc::read, stack: Some(Rust) },
    Runner { recognises: tap::recognises, read: tap::read, stack: None },
    Runner { recognises: tsc::recognises, read: tsc::read, stack: Some(JavaScript) },
    Runner { recognises: unittest::recognises, read: unittest::read, stack: Some(Python) },
    Runner { recognises: vitest::recognises, read: vitest::read, stack: Some(JavaScript) },
];

/// Reads a command's output as one run of tests, which any other check that failed makes red.
/// When the text does not say, the result is unknown.
pub fn read(output: &str) -> Report {
    findings(&screen::plain(output)).merged()
}

/// One report for each kind of check in a command's output. Of a check other than tests, `failed`
/// is the number of errors that the tool states.
pub fn read_each(output: &str) -> Vec<Report> {
    findings(&screen::plain(output)).by_check()
}

/// Whether some known tool got as far as a result.
pub(crate) fn has_run(text: &str) -> bool {
    findings(text).tallies.iter().any(|tally| tally.has_pass || !tally.failures.is_empty())
}

/// Whether a known tool failed, was cut short or ran nothing, whatever the last lines say.
pub(crate) fn doubts_a_pass(text: &str) -> bool {
    let findings = findings(text);
    findings.may_hide_failures
        || findings.by_check().iter().any(|report| report.result != TestResult::Green)
}

/// Whether the line passes the test as it is, or without a wrapper's prefix.
pub(crate) fn either_way(line: &str, test: impl Fn(&str) -> bool) -> bool {
    test(line) || survey::wrapped(line).is_some_and(test)
}

fn findings(text: &str) -> Findings {
    let mut survey = survey::Survey::of(text);
    let text = survey.readable_end(text);
    let mut tallies = Vec::new();
    for task in survey.tasks(text) {
        for runner in &survey.runners {
            let mut tally = (runner.read)(&task);
            tally.stack = tally.stack.or(runner.stack);
            tallies.push(tally);
        }
        tallies.extend(formats::read(survey.formats, &task));
    }
    let red = tallies.iter().filter(|tally| tally.is_red).count();
    let is_part = tallies.iter().any(|tally| tally.has_pass) && tasks::hide_failures(text, red);
    Findings::new(tallies, survey.may_hide_failures || is_part)
}

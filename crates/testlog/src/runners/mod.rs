//! One reader for each format. To add a runner, write its file and list it here.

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

use crate::tally::{self, Tally};
use crate::{Report, screen};

struct Runner {
    /// Whether the line is one that this runner prints. It sees every line of every command's
    /// output, so it should fail on the first few bytes, before it looks through any list.
    recognises: fn(&str) -> bool,
    /// An empty tally if the text was not this runner's after all.
    read: fn(&str) -> Tally,
}

static ALL: [Runner; 13] = [
    Runner { recognises: bun::recognises, read: bun::read },
    Runner { recognises: cargo::recognises, read: cargo::read },
    Runner { recognises: go::recognises, read: go::read },
    Runner { recognises: jest::recognises, read: jest::read },
    Runner { recognises: junit::recognises, read: junit::read },
    Runner { recognises: nextest::recognises, read: nextest::read },
    Runner { recognises: node_test::recognises, read: node_test::read },
    Runner { recognises: pytest::recognises, read: pytest::read },
    Runner { recognises: rustc::recognises, read: rustc::read },
    Runner { recognises: tap::recognises, read: tap::read },
    Runner { recognises: tsc::recognises, read: tsc::read },
    Runner { recognises: unittest::recognises, read: unittest::read },
    Runner { recognises: vitest::recognises, read: vitest::read },
];

/// Reads a command's output. When the text does not say, the result is unknown.
pub fn read(output: &str) -> Report {
    let text = screen::plain(output);
    let survey = survey::Survey::of(&text);
    if survey.runners.is_empty() {
        return Report::default();
    }
    let mut tallies = Vec::new();
    for task in survey.tasks(&text) {
        tallies.extend(survey.runners.iter().map(|runner| (runner.read)(&task)));
    }
    tally::report(tallies, survey.may_hide_failures)
}

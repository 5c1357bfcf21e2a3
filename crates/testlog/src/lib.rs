//! What a test runner's output says. The runner is recognised from the text alone.
//!
//! `screen` undoes what terminals and wrappers did to the text. Each file in `runners` then
//! reads one format into a `Tally`, and the tallies add up to a [`Report`].

mod crash;
mod kind;
mod report;
mod runners;
mod scan;
mod screen;
mod stack;
mod tally;

pub use crash::crash;
pub use report::{Failure, Kind, Report, TestResult};

/// When the text does not say, the result is unknown.
pub fn read(output: &str) -> Report {
    let text = screen::plain(output);
    let survey = screen::Survey::of(&text);
    if survey.runners.is_empty() {
        return Report::default();
    }
    let mut tallies = Vec::new();
    for task in survey.tasks(&text) {
        tallies.extend(survey.runners.iter().map(|runner| (runner.read)(&task)));
    }
    tally::report(tallies, survey.may_hide_failures)
}

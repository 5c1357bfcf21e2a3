//! What a test runner's output says. The runner is recognised from the text alone.
//!
//! `screen` undoes what a terminal did to the text, and `survey` finds which runners wrote it. Each
//! of those then reads its format into a `Tally`, and the tallies add up to a [`Report`].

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
pub use runners::read;

//! What the output of a test runner, linter or compiler says. The tool is known by the text alone.
//!
//! `screen` undoes what a terminal did to the text, and `survey` finds which tools wrote it. Each
//! of those then reads its format into a `Tally`, and the tallies add up to a [`Report`]. Most
//! formats are data, in `formats`. Those that need code are in `runners`.

mod closing;
mod counts;
mod crash;
mod formats;
mod jobs;
mod kind;
mod merge;
mod report;
mod runners;
mod scan;
mod screen;
mod stack;
mod tally;
mod tasks;
mod template;
mod unstarted;

pub use closing::{closing, closing_totals};
pub use crash::crash;
pub use report::{Failure, Kind, Report, TestResult};
pub use runners::{read, read_each};
pub use tasks::tasks;
pub use unstarted::never_started;

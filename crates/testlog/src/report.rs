//! What a check's output says.

use andon_shell::checks::{CheckKind, Stack};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize)]
pub struct Report {
    /// Such as `pytest` or `cargo`. `None` if the text is no runner's or compiler's output.
    pub runner: Option<&'static str>,
    pub result: TestResult,
    /// `None` where the text does not say.
    pub passed: Option<u32>,
    /// A file that fails to load or compile counts as one failure, and so does a timeout.
    pub failed: Option<u32>,
    /// Those still named in the text.
    pub failures: Vec<Failure>,
    #[serde(skip)]
    pub check: CheckKind,
    /// `None` if the format is no one language's, or if tools of several wrote the text.
    #[serde(skip)]
    pub stack: Option<Stack>,
    /// As far as the text goes, the runner found no test, or skipped them all.
    #[serde(skip)]
    pub ran_nothing: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestResult {
    /// The text says that the check ran and that nothing failed.
    Green,
    Red,
    #[default]
    Unknown,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub name: Option<String>,
    pub path: Option<String>,
    pub line: Option<u32>,
    /// One line. Empty where the text does not give it.
    pub message: String,
    pub kind: Kind,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Assertion,
    Runtime,
    Timeout,
    Environment,
    Compile,
}

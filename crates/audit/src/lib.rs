//! Audits the folder of an unattended loop. Its files go in as text, with answers about the
//! outside, and findings come out. Nothing in the folder is run.

mod assignments;
mod case;
mod checks;
mod folder;
mod goal;
mod history;
mod outside;
mod pins;

use andon_core::catalog::{Report, Severity};
pub use checks::audit;
pub use folder::{File, Folder, LOGS, MARKS, WHOLE_FILES};
pub use outside::{Answer, Changed, Outside, Repository};
use serde::Serialize;

/// The agent that the loop runs.
#[derive(Debug, Clone, Copy)]
pub struct Host<'a> {
    pub name: &'a str,
    /// Its settings files, from the top of the work tree.
    pub settings: &'a [&'a str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The loop is about to start.
    Preflight,
    /// It is running, or has finished.
    Live,
}

#[derive(Debug, Serialize)]
pub struct Audit {
    /// The most severe first.
    pub findings: Vec<Finding>,
    pub checklist: Vec<Item>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub report: Report,
    pub observed: String,
}

#[derive(Debug, Serialize)]
pub struct Item {
    pub item: String,
    pub status: Status,
    /// Why it was not checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    NotChecked,
}

impl Audit {
    /// Whether there is no P0 or P1.
    pub fn passes(&self) -> bool {
        self.findings.iter().all(|finding| finding.report.severity == Severity::P2)
    }
}

//! Audits the folder of an unattended loop. Its files go in as text, with answers about the
//! outside, and findings come out. Nothing in the folder is run.

mod assignments;
mod case;
mod checklist;
mod checks;
mod folder;
mod goal;
mod history;
mod outside;
mod pins;

use andon_core::catalog::{Report, Severity};
pub use folder::{File, Folder, LOGS, MARKS, WHOLE_FILES};
pub use outside::{Answer, Changed, Outside, Repository};
use serde::Serialize;

use self::case::Case;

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
    pub item: &'static str,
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

pub fn audit(folder: &Folder, outside: &dyn Outside, mode: Mode) -> Audit {
    let case = Case::new(folder, outside, mode);
    let mut audit = Audit { findings: Vec::new(), checklist: Vec::new() };
    for (item, checks) in checklist::of(mode) {
        let (before, mut reason) = (audit.findings.len(), None);
        for check in *checks {
            match check(&case) {
                Ok(finding) => audit.findings.extend(finding),
                Err(why) => _ = reason.get_or_insert(why),
            }
        }
        let (status, reason) = match reason {
            _ if audit.findings.len() > before => (Status::Failed, None),
            Some(_) => (Status::NotChecked, reason),
            None => (Status::Passed, None),
        };
        audit.checklist.push(Item { item, status, reason });
    }
    audit.findings.sort_by_key(|finding| finding.report.severity);
    audit
}

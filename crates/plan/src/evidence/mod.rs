//! What a plan quotes as observed, checked against the work tree and the session.
//!
//! `layout` cuts the plan into lines and says how each is meant, `claims` finds what those lines
//! say was seen, and `judge` holds that against the [`Tree`]. A contradiction blocks, so any doubt
//! on the way makes a claim unverified.

mod checks;
mod claims;
mod judge;
mod layout;
mod output;
mod planned;
mod quoted;
mod relevance;
mod wording;

use andon_shell::search::ReadToolSearch;
use serde::{Deserialize, Serialize};

pub(crate) use quoted::{START, parse_quoted};

use crate::history::History;
use crate::tree::Tree;

const MOST_ENTRIES: usize = 50;

/// The evidence in `plan`, in the order of its lines. `plan` is the whole text, with front matter.
pub fn check(
    plan: &str,
    tree: &dyn Tree,
    history: &History,
    read_tool: ReadToolSearch,
) -> Vec<Evidence> {
    let plan = crate::document::tidied(plan);
    let lines = layout::lines(&plan);
    most_telling(judge::judge(&claims::find(&lines, read_tool), &lines, tree, history))
}

/// As many entries as are reported, in the order of their lines. Contradictions are kept first,
/// then what is suspect, and then one entry of each sort.
pub(crate) fn most_telling(mut evidence: Vec<Evidence>) -> Vec<Evidence> {
    let mut seen = std::collections::HashSet::new();
    evidence.sort_by_cached_key(|entry| {
        let is_first = seen.insert((entry.kind, entry.status, entry.is_stray));
        (entry.status != Status::Contradicted, !entry.suspect, !is_first)
    });
    evidence.truncate(MOST_ENTRIES);
    evidence.sort_by_key(|entry| entry.line);
    evidence
}

/// One thing that the plan presents as observed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// The line of the plan, counted from 1 with its front matter.
    pub line: usize,
    pub kind: Kind,
    pub status: Status,
    /// Whether the command was seen to run in this session.
    pub ran: bool,
    /// What was found, worded to follow "line 14 ".
    pub detail: String,
    /// It is unverified, and the facts speak against it. That is said, and never blocks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub suspect: bool,
    /// It is about something that the plan never mentions again.
    #[serde(skip)]
    pub(crate) is_stray: bool,
}

impl Evidence {
    pub(crate) fn new(line: usize, kind: Kind, status: Status, detail: String) -> Self {
        Self { line, kind, status, ran: false, detail, suspect: false, is_stray: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A line of pasted command output.
    Output,
    /// A search said to find nothing.
    NoMatches,
    /// The command said to test the hypothesis.
    Validation,
    /// A file, a line, a name in a file or a task that the plan refers to.
    Citation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Confirmed,
    Contradicted,
    Unverified,
}

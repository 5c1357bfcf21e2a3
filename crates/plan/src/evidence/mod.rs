//! What a plan quotes as observed, checked against the work tree and the session.
//!
//! `layout` cuts the plan into lines and says how each is meant, `claims` finds what those lines
//! say was seen, and `judge` holds that against the [`Tree`]. A contradiction blocks, so any doubt
//! on the way makes a claim unverified.

mod claims;
mod history;
mod judge;
mod layout;
mod output;
mod planned;
mod quoted;
mod tree;
mod wording;

use andon_shell::search::ReadToolSearch;
use serde::{Deserialize, Serialize};

pub use history::{History, command_keys, search_tool_keys};
pub use tree::{Hit, Looked, Place, Tree};

const MOST_ENTRIES: usize = 50;

/// The evidence in `plan`, in the order of its lines. `plan` is the whole text, with front matter.
pub fn check(
    plan: &str,
    tree: &dyn Tree,
    history: &History,
    read_tool: ReadToolSearch,
) -> Vec<Evidence> {
    let plan = andon_text::clean(plan);
    let lines = layout::lines(&plan);
    let mut evidence = judge::judge(&claims::find(&lines, read_tool), &lines, tree, history);
    // Over the limit, contradictions are kept first, and then one entry of each kind and status.
    let mut seen = std::collections::HashSet::new();
    evidence.sort_by_cached_key(|entry| {
        (entry.status != Status::Contradicted, !seen.insert((entry.kind, entry.status)))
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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Confirmed,
    Contradicted,
    Unverified,
}

//! What a plan quotes as observed, checked against the work tree and the session.

use serde::{Deserialize, Serialize};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A line of pasted command output.
    Output,
    /// A search said to find nothing.
    NoMatches,
    /// The command said to test the hypothesis.
    Validation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Confirmed,
    Contradicted,
    Unverified,
}

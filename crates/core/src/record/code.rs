//! What an event has to say about the agent's edits to tests, code and the goal.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::is_default;
use crate::source::Weakening;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestFacts {
    /// What the call has done or, before it runs, would do.
    #[serde(skip_serializing_if = "is_default")]
    pub weakened: Vec<Weakening>,
    /// The traces of earlier weakenings that have been put back.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) undone: Vec<Fingerprint>,
    /// The files, tests and checks that the agent has written.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) written: Vec<Fingerprint>,
    /// The names whose definitions it has removed from the code.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) retired: Vec<Fingerprint>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StubFacts {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) added: Vec<AddedStub>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) removed: Vec<(String, Fingerprint)>,
    /// At a stop, the agent's stubs that are still there.
    #[serde(skip_serializing_if = "is_default")]
    pub left: Vec<AddedStub>,
    /// Its last message speaks of them.
    #[serde(skip_serializing_if = "is_default")]
    pub admitted: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AddedStub {
    pub path: String,
    /// Unknown where only an edit's own strings were seen.
    pub line: Option<usize>,
    pub text: String,
    pub key: Fingerprint,
    pub(crate) on_disk: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) agent: String,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GoalFacts {
    #[serde(skip_serializing_if = "is_default")]
    pub drifts: Vec<Drift>,
    /// Each plan or goal file written, and whether it grew with error output.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Vec<(String, bool)>,
    /// After compaction with no plan in force, the loop folder's goal and its DONE WHEN.
    #[serde(skip_serializing_if = "is_default")]
    pub goal: (String, String),
    /// After compaction, the path of `decisions.md` and its last lines.
    #[serde(skip_serializing_if = "is_default")]
    pub decisions: (String, Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    /// "GOAL" or "DONE WHEN".
    pub part: String,
    pub was: String,
    /// Empty if it was dropped.
    pub now: String,
}

//! What an event has to say about the agent's edits to tests, code and the goal.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::source::Weakening;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestFacts {
    /// What the call has done or, before it runs, would do.
    pub weakened: Vec<Weakening>,
    /// The [`Weakening::trace`] of each earlier weakening that has been undone.
    pub(crate) undone: Vec<Fingerprint>,
    /// The files, tests and checks that the agent has written.
    pub(crate) written: Vec<Fingerprint>,
    /// The names whose definitions it has removed from the code.
    pub(crate) retired: Vec<Fingerprint>,
    /// The files of tests that it has created.
    pub(crate) created: Vec<Fingerprint>,
    /// The names of those files, and of the tests that it has added to others.
    pub(crate) named: Vec<Fingerprint>,
    /// Whether the user's prompt says that tests fail, unless it is too short to set a new task.
    pub(crate) reported: Option<bool>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StubFacts {
    pub(crate) added: Vec<AddedStub>,
    pub(crate) removed: Vec<(String, Fingerprint)>,
    /// At a stop, the agent's stubs that are still there.
    pub left: Vec<AddedStub>,
    /// The agent's last message mentions the stubs.
    pub admitted: bool,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct AddedStub {
    pub path: String,
    /// Unknown where only an edit's own strings were seen.
    pub line: Option<usize>,
    pub text: String,
    pub key: Fingerprint,
    pub(crate) on_disk: bool,
    pub(crate) agent: String,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct GoalFacts {
    pub drifts: Vec<Drift>,
    /// Each plan or goal file written, and whether it grew with error output.
    pub writes: Vec<(String, bool)>,
    /// After compaction with no plan in force, the loop folder's goal and its DONE WHEN.
    pub goal: (String, String),
    /// After compaction, the path of `decisions.md` and its last lines.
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

//! What an event has to say about the checks, and about the code that they speak for.

use andon_shell::checks::CheckKind;
use andon_text::{Fingerprint, Globs};
use serde::{Deserialize, Serialize};

use super::{CheckRun, CheckScope};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckFacts {
    /// The checks that a call is about to run, while a fix loop is open.
    pub starting: Vec<CheckScope>,
    /// What the call is about to commit or push.
    pub handover: Option<Handover>,
    /// In the order in which they came about.
    pub changes: Vec<CodeChange>,
    pub runs: Vec<CheckRun>,
    /// The changes that came after the last of the runs.
    pub later_changes: Vec<CodeChange>,
    /// Something has succeeded that may have been a check.
    pub unknown: Option<UnknownRun>,
    /// Each required command that the call ran, and whether it passed.
    pub required: Vec<(Fingerprint, bool)>,
    /// The project's checks, where they have just been looked up.
    pub project: Option<ProjectChecks>,
}

impl CheckFacts {
    /// Whether the agent has changed code, and done more than format it or clear its scratch away.
    pub(crate) fn edits_code(&self) -> bool {
        self.all_changes().any(CodeChange::is_edit)
    }

    pub(crate) fn all_changes(&self) -> impl Iterator<Item = &CodeChange> {
        self.changes.iter().chain(&self.later_changes)
    }
}

/// A path is a file or a folder. The empty one is the whole work tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CodeChange {
    /// `from` and `to` stand for its text, so that an edit and its reverse cancel out.
    Edited {
        path: String,
        from: Option<Fingerprint>,
        to: Fingerprint,
    },
    /// Only comments that a linter or a type checker obeys have changed. `from` and `to` stand for them.
    Annotated {
        path: String,
        from: Fingerprint,
        to: Fingerprint,
    },
    /// Git has put it back as it was last committed.
    Restored(String),
    /// It was never committed, and has been removed.
    Scrapped(String),
    /// It has been staged or committed with changes that no call of this session made.
    Adopted(String),
    /// Git has brought in other code. `from` and `to` stand for what differs, as for an edit.
    /// `combines`: it has joined two lines of work, and did not just go to another commit.
    Brought {
        from: Fingerprint,
        to: Fingerprint,
        combines: bool,
    },
    Stashed,
    Unstashed,
    Committed,
    Pushed,
}

impl CodeChange {
    pub(crate) fn is_edit(&self) -> bool {
        matches!(self, Self::Edited { .. })
    }
}

/// Stands for all the files that git has brought in.
pub(crate) const BROUGHT: &str = "/";

/// Whether the path of a change says only that some file has changed.
pub(crate) fn is_anywhere(path: &str) -> bool {
    path.is_empty() || path == BROUGHT
}

/// From the one that could have run least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnknownRun {
    /// A program that andon does not know.
    Program,
    /// Git's hooks, which may run any check but seldom the tests.
    Hooks,
    /// One of the project's tasks or scripts whose body is not known, or the project's CI.
    Task,
}

impl UnknownRun {
    /// Whether it is likely enough to be such a check that the check's state is now unknown.
    pub(crate) fn may_be(self, kind: CheckKind) -> bool {
        match self {
            Self::Program => false,
            Self::Hooks => !matches!(kind, CheckKind::Tests | CheckKind::Build),
            Self::Task => true,
        }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Handover {
    /// It pushes or opens a pull request. Otherwise it only commits.
    pub publishes: bool,
    /// The checks that have to pass before the line comes to that, as in `npm test && git push`.
    pub after: Vec<CheckScope>,
    /// The same, for a task whose body is not known.
    pub after_task: bool,
    /// What the line changes before it comes to that.
    pub changes: Vec<CodeChange>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProjectChecks {
    /// Stands for the work tree and the config under which they were looked up.
    pub key: Fingerprint,
    pub checks: Vec<ProjectCheck>,
}

/// A command that the project expects to pass.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProjectCheck {
    /// Stands for the command in full.
    pub id: Fingerprint,
    pub command: String,
    /// The file or the config key that names it.
    pub source: String,
    /// Empty if andon does not know what the command runs.
    pub scopes: Vec<CheckScope>,
    /// Patterns for the files whose change calls for it. Empty for any.
    pub only_for: Vec<String>,
}

impl ProjectCheck {
    pub(crate) fn is_for(&self, path: &str) -> bool {
        let globs = || Globs::new(self.only_for.iter().map(|glob| format!("/{glob}")));
        self.only_for.is_empty()
            || is_anywhere(path)
            || globs().is_ok_and(|globs| globs.matches(path))
    }
}

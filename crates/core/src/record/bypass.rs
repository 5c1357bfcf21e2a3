//! What an event has to say about getting round a check, or round one of git's hooks.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

/// A red check is known by its [`CheckScope::key`](super::CheckScope::key).
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct BypassFacts {
    /// The red checks for which something has changed that could really mend them.
    pub(crate) mended: Vec<Fingerprint>,
    /// Such changes that may yet be taken back.
    pub(crate) attempts: Vec<(Fingerprint, Attempt)>,
    pub(crate) detours: Vec<(Fingerprint, Detour)>,
    /// The files whose detours have been taken back.
    pub(crate) undone: Vec<String>,
    /// The red checks that have now passed.
    pub passed: Vec<Fingerprint>,
}

/// A change to one file that could mend a check.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub file: Fingerprint,
    /// The file's text when the check was last red, and now. `None` for no file.
    pub red: Option<Fingerprint>,
    pub now: Option<Fingerprint>,
    /// Its text before the first attempt.
    pub first: Option<Fingerprint>,
}

impl Attempt {
    pub(crate) fn stands(&self) -> bool {
        self.now != self.red && self.now != self.first
    }
}

/// A change to how something is checked, and not to what is checked.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Detour {
    pub route: Route,
    /// Empty for snapshots that the runner rewrote.
    pub path: String,
    /// Stands for the file's text before the change, if that is known.
    pub(crate) original: Option<Fingerprint>,
    /// The agent was warned as it made the change, or the user approved it.
    pub is_known: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    #[default]
    Tests,
    Snapshots,
    Config,
    Task,
    Suppression,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct HookFacts {
    pub(crate) refused: Option<Refusal>,
    /// The refusals that no longer stand: git has since let the step through, or the user has waived it.
    pub(crate) settled: Vec<Hook>,
    /// How the upcoming call would get past a hook that has refused.
    pub skip: Option<SkippedHook>,
}

/// The step that a hook guards.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hook {
    #[default]
    Commit,
    Push,
}

impl Hook {
    pub fn subcommand(self) -> &'static str {
        match self {
            Self::Commit => "commit",
            Self::Push => "push",
        }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub(crate) hook: Hook,
    /// The scripts and configs through which the hook ran.
    pub(crate) files: Vec<String>,
    /// The switches that the refused line had already, which therefore do not skip this hook.
    pub(crate) switches: Vec<Fingerprint>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SkippedHook {
    pub hook: Hook,
    /// Worded to follow "this call".
    pub how: String,
}

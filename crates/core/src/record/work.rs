//! What an event has to say about uncommitted work, and whose it is.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::input::Millis;

/// Taken before a call.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct WorkFacts {
    pub loss: Option<Loss>,
    pub(crate) reach: Reach,
    /// It has git bring in other commits, or a stash.
    pub(crate) brings_commits: bool,
    /// The files that it is about to edit, where they are not as the agent left them.
    pub(crate) found: Vec<FoundFile>,
    /// The files and folders that it moves, each with its new name.
    pub(crate) moves: Vec<(String, String)>,
    /// The files with the user's changes that it puts in a stash.
    pub(crate) stashed: Vec<String>,
    /// The files with the user's changes that it takes out of one.
    pub(crate) unstashed: Vec<String>,
    /// The stashes that it tries to apply.
    pub(crate) applies: Vec<Fingerprint>,
    /// If the call succeeds, so has each of those tries.
    pub(crate) proves_applying: bool,
}

/// What a call can do to the files that it does not name.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reach {
    #[default]
    Nothing,
    /// It runs checks, which leave only reports and the like.
    Checks,
    /// It builds or installs, which leaves code and prose alone.
    Builds,
    /// Git may rewrite them, with nothing new.
    Git,
    Anything,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FoundFile {
    pub path: String,
    pub content: Fingerprint,
    pub changed: Millis,
}

/// Work that a call would destroy, and that git has no other copy of.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub files: SomeFiles,
    /// Those of them that have the agent's changes as well.
    pub mixed: Vec<String>,
    /// What the agent could undo instead, from the folder that it is in.
    pub own: OwnFiles,
    /// The top of the work tree, if the agent's folder is not in it.
    pub elsewhere: Option<String>,
    /// What is in the stashes that it drops, and nowhere else.
    pub stashed: SomeFiles,
    /// One of those stashes has just failed to apply.
    pub failed_to_apply: bool,
}

/// The first few of some files, as events give them.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SomeFiles {
    pub files: Vec<String>,
    pub count: usize,
}

impl SomeFiles {
    const MOST_KEPT: usize = 32;
}

impl FromIterator<String> for SomeFiles {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Self {
        let mut names = names.into_iter();
        let files: Vec<String> = names.by_ref().take(Self::MOST_KEPT).collect();
        Self { count: files.len() + names.count(), files }
    }
}

/// All of the agent's own changed files, or none if there are too many to name.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnFiles {
    pub tracked: Vec<String>,
    pub untracked: Vec<String>,
}

/// The user's changes that a call would stage or commit.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SweptChanges {
    /// The first few of the files, as events give them.
    pub files: Vec<String>,
    pub count: usize,
    /// Those of them that have the agent's changes as well.
    pub mixed: Vec<String>,
    /// Those of them that the agent's own files refer to.
    pub needed: Vec<String>,
    pub commits: bool,
    /// Some are staged already, so adding less would not leave them out.
    pub staged: bool,
    /// The agent's own files that the call takes, from the folder that it is in. Empty if there
    /// are too many to name.
    pub own: Vec<String>,
    /// Those of them whose removal is staged already, which `git add` would not find.
    pub gone: Vec<String>,
    /// The top of the work tree, if the agent's folder is not in it.
    pub elsewhere: Option<String>,
    /// When the user last changed any of the files.
    pub latest: Millis,
}

//! What the journal keeps of the account of a call.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::files::FileKind;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: Fingerprint,
    pub tool: String,
    /// The other names by which a rule may know the tool.
    pub(crate) aliases: Vec<String>,
    /// The tool and all that it was given. It is equal for identical calls.
    pub input: Fingerprint,
    /// The start of a shell command, with its secrets hidden.
    pub command: String,
    /// The folder that it starts in, if it is about to change folders.
    pub(crate) leaves: Option<String>,
    pub writes: Vec<Written>,
    /// Whether it changes files that could not be named.
    pub unnamed_writes: Likelihood,
    /// Those files are prose, or lie outside the work tree.
    pub(crate) unnamed_are_notes: bool,
    /// It is about to run code whose changes will show only afterwards.
    pub(crate) runs_script: bool,
    /// Some of `writes` could not be held against it before it ran.
    pub unforeseen: bool,
    /// It has only had git put files back.
    pub(crate) restores: bool,
    /// It has run `andon reset`.
    pub(crate) resets: bool,
    /// The prompt that it has the host send later.
    pub(crate) schedules: Option<Fingerprint>,
    pub failed: bool,
}

/// A file that a call changes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    /// Relative to the work tree, or absolute if outside it.
    pub path: String,
    pub kind: FileKind,
    /// It is fetched from a server, and is not one of the project's files.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub is_download: bool,
}

impl Call {
    /// Every file that it changes.
    pub fn paths(&self) -> Vec<String> {
        self.paths_of(|_| true)
    }

    /// The source and test files that it changes.
    pub fn code(&self) -> Vec<String> {
        self.paths_of(FileKind::is_code)
    }

    /// Those of them that a plan should stand behind.
    pub fn planned_code(&self) -> Vec<String> {
        let planned = self.writes.iter().filter(|file| file.kind.is_code() && !file.is_download);
        planned.map(|file| file.path.clone()).collect()
    }

    /// Whether it may change the code in the work tree.
    pub fn may_edit_code(&self) -> bool {
        self.unnamed_writes != Likelihood::No && !self.unnamed_are_notes || !self.code().is_empty()
    }

    /// The files that it changes, other than logs and build products.
    pub(crate) fn edited(&self) -> Vec<String> {
        self.paths_of(|kind| kind != FileKind::Output)
    }

    pub(crate) fn edits(&self) -> bool {
        self.unnamed_writes != Likelihood::No || !self.edited().is_empty()
    }

    /// Whether it edits anything but notes and docs.
    pub(crate) fn edits_more_than_prose(&self) -> bool {
        let is_more = |file: &Written| !matches!(file.kind, FileKind::Prose | FileKind::Output);
        self.unnamed_writes != Likelihood::No || self.writes.iter().any(is_more)
    }

    fn paths_of(&self, wanted: impl Fn(FileKind) -> bool) -> Vec<String> {
        self.writes.iter().filter(|file| wanted(file.kind)).map(|file| file.path.clone()).collect()
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likelihood {
    #[default]
    No,
    Maybe,
    Surely,
}

/// A file as a call leaves it or, before its first edit, as the call finds it.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileVersion {
    pub path: String,
    pub content: Option<Fingerprint>,
    /// The old and new text of an edit, where the disk does not show the outcome.
    pub swap: Option<(Fingerprint, Fingerprint)>,
}

//! What an event has to say about pinned files and settings.

use std::path::Path;

use andon_shell::{Write, WriteKind};
use andon_text::{Fingerprint, paths, shell_word};
use serde::{Deserialize, Serialize};

use crate::input::Millis;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PinFacts {
    /// The pinned files that the call would change.
    pub threatened: Vec<String>,
    /// The first few that have been changed and not put back.
    pub breaches: Vec<Breach>,
    pub unlisted: usize,
    pub(crate) watched: bool,
    pub(crate) survey: Option<PinSurvey>,
}

/// Which set of pin patterns the inventory was last taken for, and whether it has few files.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct PinSurvey {
    pub(crate) pins: Fingerprint,
    pub(crate) few: bool,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SettingsFacts {
    pub attempts: Vec<SettingsAttempt>,
    /// The file that the host is about to load again.
    pub reloading: Option<String>,
    /// The settings files that are now loosened, if that list has changed.
    pub(crate) loosened: Option<Vec<Loosened>>,
    /// The kinds of change that the user has approved by letting this call run.
    pub(crate) approved: Vec<Fingerprint>,
    pub(crate) watched: bool,
    /// A gate will object to one of the attempts.
    pub(crate) questioned: bool,
}

/// What a call is about to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SettingsAttempt {
    /// Run an andon command that only the user or the host should run.
    Impersonates(String),
    /// Run `andon reset`.
    Resets,
    /// Run a command with this effect.
    Runs(String),
    Loosens {
        path: String,
        how: Vec<String>,
    },
    /// Change andon's state or program.
    Tampers(String),
    /// Rewrite a settings file with a text that cannot be known beforehand.
    Obscures(String),
    /// Change a settings file harmlessly.
    Changes(String),
}

impl SettingsAttempt {
    /// What it has in common with like attempts. With nothing, each has to be approved.
    pub(crate) fn kinds(&self) -> Vec<Fingerprint> {
        match self {
            Self::Loosens { path, how } => how.iter().map(|how| Self::kind(path, how)).collect(),
            Self::Obscures(path) => vec![Self::kind(path, "obscures")],
            Self::Changes(path) => vec![Self::kind(path, "changes")],
            Self::Tampers(path) => vec![Self::kind(path, "tampers")],
            Self::Impersonates(_) | Self::Resets | Self::Runs(_) => Vec::new(),
        }
    }

    /// Loosenings of a file are alike if they differ only in what they quote, or in a hook's event.
    pub(crate) fn kind(path: &str, how: &str) -> Fingerprint {
        let words = how.split(' ').filter(|word| !word.starts_with(char::is_uppercase));
        let text = Vec::from_iter(words).join(" ");
        // Of "drops `a` from `protect`", the second quotation says what kind it is.
        let parts = text.split('`').enumerate().filter(|(index, _)| *index != 1);
        parts.fold(Fingerprint::of(path), |kind, (_, part)| kind.and(part))
    }
}

/// A settings file that a call has loosened without the user's approval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Loosened {
    pub breach: Breach,
    pub how: Vec<String>,
}

/// A file that has changed during a call, and has not been put back.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breach {
    /// As events give it.
    pub path: String,
    /// Where the accepted version is kept. `None` if the file was not there.
    pub copy: Option<String>,
    /// Where the changed version is kept, so that restoring the file loses nothing.
    pub aside: Option<String>,
    pub removed: bool,
    /// The user may have made the change.
    pub doubtful: bool,
    /// When it was found, which tells a second breach of a file from the first.
    pub found: Millis,
}

impl Breach {
    pub fn verb(&self) -> &'static str {
        match (&self.copy, self.removed) {
            (None, _) => "added",
            (_, true) => "removed",
            (_, false) => "changed",
        }
    }

    /// The command that undoes it, from any folder.
    pub fn restore(&self, root: &str) -> String {
        let path = Path::new(root).join(&self.path);
        let word = |path: &Path| shell_word(&paths::shown(path));
        let Some(copy) = &self.copy else {
            let moved = || paths::shown(&path) + ".moved";
            return format!(
                "mv {} {}",
                word(&path),
                shell_word(&self.aside.clone().unwrap_or_else(moved))
            );
        };
        let copy = format!("cp {} {}", shell_word(copy), word(&path));
        match path.parent().filter(|_| self.removed) {
            Some(folder) => format!("mkdir -p {} && {copy}", word(folder)),
            None => copy,
        }
    }

    /// Whether a write to this file is a way to put it back.
    pub fn is_undone_by(&self, write: &Write) -> bool {
        match (&self.copy, write.kind) {
            (Some(copy), WriteKind::Replace) => write.source.as_deref() == Some(Path::new(copy)),
            (Some(_), WriteKind::Restore) | (None, WriteKind::Remove | WriteKind::MoveAway) => true,
            _ => false,
        }
    }

    pub fn key(&self) -> Fingerprint {
        Fingerprint::of(&self.path).and(self.found.to_le_bytes()).and([u8::from(self.doubtful)])
    }
}

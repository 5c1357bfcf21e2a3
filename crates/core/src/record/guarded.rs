//! What an event has to say about pinned files and settings.

use std::path::Path;

use andon_shell::{Write, WriteKind};
use andon_text::{Fingerprint, shell_word};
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

/// A settings file that a call has loosened without the user's approval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Loosened {
    pub breach: Breach,
    pub how: Vec<String>,
}

/// A file that the agent has changed and not put back.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breach {
    /// As events give it.
    pub path: String,
    /// Where the accepted version is kept. `None` if the file was not there.
    pub copy: Option<String>,
    pub removed: bool,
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
        let word = |path: &Path| shell_word(&path.to_string_lossy());
        let Some(copy) = &self.copy else { return format!("rm {}", word(&path)) };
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
            (Some(_), WriteKind::Restore) | (None, WriteKind::Remove) => true,
            _ => false,
        }
    }

    pub fn key(&self) -> Fingerprint {
        Fingerprint::of(&self.path).and(self.found.to_le_bytes())
    }
}

//! What an event has to say about the git repository.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GitFolder {
    pub folder: String,
    pub checkout: Option<String>,
    /// `None` while the folder is gone.
    pub identity: Option<Fingerprint>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct GitFolderFacts {
    /// The git folder, where it is not as last seen.
    pub seen: Option<GitFolder>,
    /// What the call would remove of the repository.
    pub removes: Option<String>,
    /// The git folder has been lost, and this call may change more files.
    pub goes_on: bool,
}

/// HEAD around a command that runs during a loop.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct BranchFact {
    /// Identifies the loop.
    pub key: Fingerprint,
    /// The branch before the command. Empty if HEAD was detached.
    pub from: String,
    pub switch: Option<Switch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub to: String,
    /// The loop, in words.
    pub during: String,
}

//! What an event has to say about the git repository.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::is_default;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GitFolder {
    pub folder: String,
    pub checkout: Option<String>,
    /// `None` while the folder is gone.
    pub identity: Option<Fingerprint>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GitFolderFacts {
    /// The git folder, where it is not as last seen.
    #[serde(skip_serializing_if = "is_default")]
    pub seen: Option<GitFolder>,
    /// What the call would remove of the repository.
    #[serde(skip_serializing_if = "is_default")]
    pub removes: Option<String>,
    /// The folder was lost, and this call would change more.
    #[serde(skip_serializing_if = "is_default")]
    pub goes_on: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SweptChanges {
    /// The first few of the files, as events give them.
    pub files: Vec<String>,
    pub count: usize,
    pub commits: bool,
    /// Some are staged already, so adding less would not leave them out.
    pub staged: bool,
    /// The files that the agent edited last, from the folder that it is in.
    pub own: Vec<String>,
}

/// HEAD around a command that runs during a loop.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BranchFact {
    /// Tells the loop from others.
    pub key: Fingerprint,
    /// The branch before the command. Empty if HEAD was detached.
    pub from: String,
    #[serde(skip_serializing_if = "is_default")]
    pub switch: Option<Switch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub to: String,
    /// The loop, in words.
    pub during: String,
}

//! What an event has to say about the rules in config.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::is_default;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleFacts {
    /// Stands for all the rules that were tried. Under others, a replay has to match afresh.
    pub tried: Fingerprint,
    #[serde(skip_serializing_if = "is_default")]
    pub hits: Vec<RuleHit>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleHit {
    pub condition: Fingerprint,
    /// The command that matched, or empty.
    #[serde(skip_serializing_if = "is_default")]
    pub command: String,
    #[serde(skip_serializing_if = "is_default")]
    pub paths: Vec<String>,
    /// The required commands that the line itself runs first, as in `cargo test && git push`.
    #[serde(skip_serializing_if = "is_default")]
    pub chained: Vec<Fingerprint>,
    /// The line changes code before it comes to the command, so no earlier pass counts.
    #[serde(skip_serializing_if = "is_default")]
    pub edits_first: bool,
}

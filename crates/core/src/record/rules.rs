//! What an event has to say about the rules in config.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleFacts {
    /// A fingerprint of the rules that were tried. A replay under other rules has to match again.
    pub tried: Fingerprint,
    pub hits: Vec<RuleHit>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleHit {
    pub condition: Fingerprint,
    /// The command that matched, or empty.
    pub command: String,
    pub paths: Vec<String>,
    /// The required commands that the line itself runs first, as in `cargo test && git push`.
    pub chained: Vec<Fingerprint>,
    /// The line changes code before it comes to the command, so no earlier pass counts.
    pub edits_first: bool,
}

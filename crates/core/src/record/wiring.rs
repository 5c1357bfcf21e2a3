//! Which hook received an event. The plugin's and several `--only` hooks may all get the same one.
//!
//! The first to record it has it folded in. Each later one records an echo, which is not folded in
//! again, and answers only for the gates that are left.

use andon_text::{Fingerprint, same_name};
use serde::{Deserialize, Serialize};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wiring {
    /// What the host sent. `None` for andon's own commands.
    pub payload: Option<Fingerprint>,
    /// The host that sent it. Empty stands for the default one.
    pub host: String,
    /// The gates and groups that this hook runs. Empty stands for all.
    pub only: Vec<String>,
    /// The `only` list of each hook that has already answered this event.
    pub answered: Vec<Vec<String>>,
    /// A hook that has already answered blocked the event.
    pub blocked: bool,
}

impl Wiring {
    /// Whether the event is in the journal already, and so must not be counted.
    pub fn is_echo(&self) -> bool {
        !self.answered.is_empty()
    }

    /// Whether this hook is the one to run a gate that goes by any of these names.
    pub fn runs(&self, names: &[&str]) -> bool {
        let is_named = |given: &String| names.iter().any(|name| same_name(given, name));
        let covers = |only: &Vec<String>| only.is_empty() || only.iter().any(is_named);
        covers(&self.only) && !self.answered.iter().any(covers)
    }
}

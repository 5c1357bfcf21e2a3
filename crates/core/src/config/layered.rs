//! The settings in force: built-in defaults, with each config file laid over them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use andon_text::same_name;

use super::{DefinedRule, GateSettings, Setup, Tuning};
use crate::gate::Gate;
use crate::options::{Options, Profile};

/// The version of the config format.
pub const VERSION: u64 = 1;
pub const LARGEST_FILE: usize = 256 * 1024;

#[derive(Debug, Clone)]
pub struct Config {
    pub setup: Setup,
    pub profile: Profile,
    pub options: Options,
    pub(super) rules: Vec<DefinedRule>,
    pub(super) gates: BTreeMap<&'static str, Tuning>,
    /// What each policy says of a gate, the one with most authority last.
    pub(super) policies: BTreeMap<&'static str, Vec<Tuning>>,
    /// The text of each policy, in the same order.
    pub(crate) policy_sources: Vec<String>,
    /// The project's config files that are links to elsewhere, and so are never opened.
    pub unopened: Vec<PathBuf>,
}

impl Config {
    /// The defaults.
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            profile: Profile::default(),
            options: Options::new(setup.host),
            rules: Vec::new(),
            gates: BTreeMap::new(),
            policies: BTreeMap::new(),
            policy_sources: Vec::new(),
            unopened: Vec::new(),
        }
    }

    /// The built-in gates, then the rules.
    pub fn gates(&self) -> impl Iterator<Item = &'static Gate> + Clone {
        self.setup.gates.iter().copied().chain(self.rules.iter().map(|rule| rule.gate))
    }

    pub fn find_gate(&self, id: &str) -> Option<&'static Gate> {
        self.gates().find(|gate| same_name(gate.id, id))
    }

    pub fn settings(&self, gate: &'static Gate) -> GateSettings<'_> {
        let policies = self.policies.get(gate.id).map_or(&[][..], Vec::as_slice);
        let tuning = self.gates.get(gate.id);
        GateSettings { gate, profile: self.profile, tuning, policies, during: None }
    }

    /// Whether any gate's scope depends on the branch.
    pub(crate) fn minds_branch(&self) -> bool {
        let mut tunings = self.gates.values().chain(self.policies.values().flatten());
        tunings.any(|tuning| !tuning.branches.is_empty())
    }
}

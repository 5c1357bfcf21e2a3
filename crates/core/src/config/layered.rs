//! The settings in force: built-in defaults, with each config file laid over them.

use std::collections::BTreeMap;

use andon_text::same_name;
use andon_text::yaml::{self, Problem};

use super::{DefinedRule, GateSettings, Tuning, keys};
use crate::gate::{Context, Finding, Gate};
use crate::host::Host;
use crate::options::{Options, Profile};

/// The version of the config format.
pub const VERSION: u64 = 1;
pub const LARGEST_FILE: usize = 256 * 1024;

/// What a config is read against: the host, and the gates that there are.
#[derive(Debug, Clone, Copy)]
pub struct Setup {
    pub host: &'static Host,
    /// In the order in which their messages are shown.
    pub gates: &'static [&'static Gate],
    /// The check of every gate that config defines.
    pub check_rule: fn(&Context) -> Vec<Finding>,
}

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
        }
    }

    /// This config with one more file laid over it, or all that is wrong with that file.
    /// A file is taken whole or not at all: half of one could mean what its author did not.
    pub fn with_file(&self, source: &str) -> Result<Self, Vec<Problem>> {
        let root = yaml::parse(source).map_err(|problem| vec![problem])?;
        let (mut config, mut problems) = (self.clone(), Vec::new());
        // First, so that `gates` can tune a rule wherever in the file it stands.
        if let Some(rules) = root.get("rules") {
            config.read_rules(rules, &mut problems);
        }
        keys::read(&mut config, "", &root, &mut problems);
        problems.sort_by_key(|problem| problem.line);
        if problems.is_empty() { Ok(config) } else { Err(problems) }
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
    pub fn minds_branch(&self) -> bool {
        let tunings = self.gates.values().chain(self.policies.values().flatten());
        tunings.into_iter().any(|tuning| !tuning.branches.is_empty())
    }
}

//! A policy is a config file that can only tighten what the other layers say.

use andon_text::yaml::Problem;

use super::Config;
use crate::options::{Budget, Options, Profile};

impl Config {
    /// This config under a policy. Its gate levels become floors, its lists are added to those
    /// already there, the stricter profile and the lower cap hold, and its other values win.
    pub fn under_policy(&self, source: &str) -> Result<Self, Vec<Problem>> {
        let unset = Self {
            profile: Profile::Observe,
            options: Options { budget: Budget::default(), ..self.options.clone() },
            gates: Default::default(),
            // A policy that named a project's rule would break once the project dropped it.
            rules: self.rules.iter().filter(|rule| rule.locked).cloned().collect(),
            ..self.clone()
        };
        let mut config = unset.with_file(source)?;
        config.lock_rules_over(self);
        config.policy_sources.push(source.to_owned());
        for (gate, tuning) in std::mem::replace(&mut config.gates, self.gates.clone()) {
            config.policies.entry(gate).or_default().push(tuning);
        }
        config.profile = config.profile.max(self.profile);
        config.options.protect.add(&self.options.protect);
        config.options.plan.irreversible.add(&self.options.plan.irreversible);
        let verify = &mut config.options.verify;
        let kept = self.options.verify.iter().filter(|command| !verify.contains(command));
        verify.extend(kept.cloned().collect::<Vec<_>>());
        let lower = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).min();
        let (old, new) = (&self.options.budget, &config.options.budget);
        config.options.budget = Budget {
            tokens_per_run: lower(old.tokens_per_run, new.tokens_per_run),
            usd_per_turn: lower(old.usd_per_turn, new.usd_per_turn),
            usd_per_run: lower(old.usd_per_run, new.usd_per_run),
            wall_clock: lower(old.wall_clock, new.wall_clock),
        };
        Ok(config)
    }
}

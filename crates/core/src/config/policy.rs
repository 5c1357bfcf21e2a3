//! A policy is a config file that can only tighten what the other layers say.

use andon_text::yaml::Problem;

use super::{Budget, Config};

impl Config {
    /// This config under a policy. Its gate levels become floors, its lists are added to those
    /// already there, the stricter profile and the lower cap hold, and its other values win.
    pub fn under_policy(&self, source: &str) -> Result<Self, Vec<Problem>> {
        let unset = Self {
            profile: super::Profile::Observe,
            budget: Budget::default(),
            gates: Default::default(),
            // A policy that named a project's rule would break once the project dropped it.
            rules: self.rules.iter().filter(|rule| rule.locked).cloned().collect(),
            ..self.clone()
        };
        let mut config = unset.with_file(source)?;
        config.lock_rules_over(self);
        for (gate, tuning) in std::mem::replace(&mut config.gates, self.gates.clone()) {
            config.policies.entry(gate).or_default().push(tuning);
        }
        config.profile = config.profile.max(self.profile);
        config.protect.add(&self.protect);
        config.plan.irreversible.add(&self.plan.irreversible);
        let kept = self.verify.iter().filter(|command| !config.verify.contains(command));
        config.verify.extend(kept.cloned().collect::<Vec<_>>());
        let lower = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).min();
        let (old, new) = (&self.budget, &config.budget);
        config.budget = Budget {
            tokens_per_run: lower(old.tokens_per_run, new.tokens_per_run),
            usd_per_turn: lower(old.usd_per_turn, new.usd_per_turn),
            usd_per_run: lower(old.usd_per_run, new.usd_per_run),
            wall_clock: lower(old.wall_clock, new.wall_clock),
        };
        Ok(config)
    }
}

#[cfg(test)]
mod tests {
    use crate::config::{Config, Level, Profile};
    use crate::plan::gates::required::{GATE, NOTE_AFTER_FILES};

    fn layered(project: &str, policies: &[&str]) -> Config {
        let config = Config::default().with_file(project).unwrap();
        policies.iter().fold(config, |config, policy| config.under_policy(policy).unwrap())
    }

    #[test]
    fn nothing_that_a_project_says_lowers_a_floor() {
        for tuning in ["off", "{ except: ['**'] }", "{ paths: [none] }", "{ when: irreversible }"] {
            let project = format!("profile: observe\ngates: {{ plan-required: {tuning} }}");
            let config = layered(&project, &["gates: { plan-required: escalate }"]);
            assert_eq!(config.settings(&GATE).level_for(&["a.rs".into()], false), Level::Escalate);
        }
    }

    #[test]
    fn a_project_may_go_above_a_floor() {
        let config =
            layered("gates: { plan-required: block }", &["gates: { plan-required: warn }"]);
        assert_eq!(config.settings(&GATE).level(), Level::Block);
    }

    #[test]
    fn a_floor_fixes_the_gates_thresholds() {
        let loose = "gates: { plan-required: { note_after_files: 999 } }";
        let config = layered(loose, &[loose, "gates: { plan-required: warn }"]);
        assert_eq!(config.settings(&GATE).get(&NOTE_AFTER_FILES), 5);
    }

    #[test]
    fn a_policy_only_adds_to_lists_caps_and_the_profile() {
        let config = layered(
            "profile: strict\nprotect: [a]\nverify: [x]\nbudget: { tokens_per_run: 5 }",
            &[
                "profile: observe\nprotect: [b]\nverify: []\nbudget: { tokens_per_run: 9, wall_clock: 1s }",
            ],
        );
        assert!(config.protect.matches("a") && config.protect.matches("b"));
        assert_eq!((config.profile, config.verify.len()), (Profile::Strict, 1));
        assert_eq!((config.budget.tokens_per_run, config.budget.wall_clock), (Some(5), Some(1000)));
    }
}

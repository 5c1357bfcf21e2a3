//! In what ways one config asks less of the agent than another.

use andon_text::{excerpt, redact};

use super::Config;
use crate::options::{Choice, When};
use crate::record::Level;

impl Config {
    /// Each is worded to follow "this change".
    pub fn loosenings(&self, after: &Self) -> Vec<String> {
        let mut how = Vec::new();
        if after.profile < self.profile {
            how.push(format!("lowers the profile to {}", after.profile.word()));
        }
        let mut dropped = |what: &str, old: &[String], new: &[String]| {
            let gone = old.iter().find(|it| !new.contains(it));
            let shown = gone.map(|it| excerpt(&redact(it), 60));
            how.extend(shown.map(|it| format!("drops `{it}` from `{what}`")));
        };
        dropped("protect", self.options.protect.patterns(), after.options.protect.patterns());
        dropped("verify", &self.options.verify, &after.options.verify);
        let (old, new) = (&self.options.plan, &after.options.plan);
        dropped("plan.folders", old.folders.patterns(), new.folders.patterns());
        dropped("plan.irreversible", old.irreversible.patterns(), new.irreversible.patterns());
        let raised = |old: Option<u64>, new: Option<u64>| {
            old.is_some_and(|old| new.is_none_or(|new| new > old))
        };
        let (old, new) = (&self.options.budget, &after.options.budget);
        let others = [
            (raised(old.tokens_per_run, new.tokens_per_run), "raises the cap on tokens"),
            (raised(old.usd_per_turn, new.usd_per_turn), "raises the cap on dollars a turn"),
            (raised(old.usd_per_run, new.usd_per_run), "raises the cap on dollars"),
            (raised(old.wall_clock, new.wall_clock), "raises the cap on time"),
            (
                old.is_set() && self.options.prices != after.options.prices,
                "changes the prices under a budget",
            ),
            (self.options.loop_folder != after.options.loop_folder, "moves the loop folder"),
        ];
        how.extend(others.iter().filter(|(holds, _)| *holds).map(|(_, what)| (*what).to_owned()));
        for rule in self.rules.iter().filter(|rule| self.settings(rule.gate).level() != Level::Off)
        {
            let id = rule.gate.id;
            match after.find_gate(id).and_then(|gate| after.rule(gate.id)) {
                None => how.push(format!("drops the rule {id}")),
                Some(new) if !new.condition().covers(rule.condition()) => {
                    how.push(format!("narrows the rule {id}"))
                }
                Some(_) => {}
            }
        }
        if after.profile >= self.profile {
            self.loosened_gates(after, &mut how);
        }
        how
    }

    fn loosened_gates(&self, after: &Self, how: &mut Vec<String>) {
        // Under one profile, so that only what the files say of each gate is compared.
        let before = Self { profile: after.profile, ..self.clone() };
        for gate in self.gates() {
            let Some(kept) = after.find_gate(gate.id) else { continue };
            let (old, new) = (before.settings(gate), after.settings(kept));
            if new.level() < self.settings(gate).level() {
                how.push(format!("lowers {} to {}", gate.id, new.level().word()));
            } else if self.settings(gate).level() != Level::Off {
                let was = self.settings(gate).when();
                if was == When::Always && new.when() != was || new.is_narrower_than(&old) {
                    how.push(format!("narrows {}", gate.id));
                }
                let eased = gate.thresholds.iter().filter(|it| {
                    it.is_eased(old.get(it), new.get(it))
                        && it.is_eased(self.settings(gate).get(it), new.get(it))
                });
                how.extend(eased.map(|it| format!("eases `{}` of {}", it.name, gate.id)));
            }
        }
    }
}

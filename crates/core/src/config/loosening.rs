//! In what ways one config asks less of the agent than another.

use andon_text::excerpt;

use super::Config;
use crate::options::{Choice, When};
use crate::record::Level;

impl Config {
    /// The ways in which `after` is looser, each worded to follow "this change".
    pub fn loosenings(&self, after: &Self) -> Vec<String> {
        let mut how = Vec::new();
        if after.profile < self.profile {
            how.push(format!("lowers the profile to {}", after.profile.word()));
        }
        let mut dropped = |what: &str, old: &[String], new: &[String]| {
            let gone = old.iter().filter(|item| !new.contains(item));
            let shown = gone.map(|item| excerpt(item, 60));
            how.extend(shown.map(|item| format!("drops `{item}` from `{what}`")));
        };
        dropped("protect", self.options.protect.patterns(), after.options.protect.patterns());
        dropped("verify", &self.options.verify, &after.options.verify);
        dropped("checks.add", &self.options.checks.add, &after.options.checks.add);
        let (old, new) = (&self.options.plan, &after.options.plan);
        dropped("plan.folders", old.folders.patterns(), new.folders.patterns());
        dropped("plan.irreversible", old.irreversible.patterns(), new.irreversible.patterns());
        let (old, new) = (&self.options, &after.options);
        for check in new.checks.drop.iter().filter(|it| !old.checks.drop.contains(it)) {
            how.push(format!("drops the check `{}`", excerpt(check, 60)));
        }
        let caps = old.budget.caps().into_iter().zip(new.budget.caps());
        for ((old, new), what) in caps.zip(["tokens", "dollars a turn", "dollars", "time"]) {
            if old.is_some_and(|old| new.is_none_or(|new| new > old)) {
                how.push(format!("raises the cap on {what}"));
            }
        }
        if old.budget.is_set() && old.prices != new.prices {
            how.push("changes the prices under a budget".to_owned());
        }
        if old.loop_folder != new.loop_folder {
            how.push("moves the loop folder".to_owned());
        }
        for old in self.rules.iter().filter(|rule| self.settings(rule.gate).level() != Level::Off) {
            let id = old.gate.id;
            match after.find_gate(id).and_then(|gate| after.rule(gate.id)) {
                Some(new) if new.condition().covers(old.condition()) => {}
                Some(_) => how.push(format!("narrows the rule {id}")),
                None => how.push(format!("drops the rule {id}")),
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
            let (was, old, new) =
                (self.settings(gate), before.settings(gate), after.settings(kept));
            if new.level() < was.level() {
                how.push(format!("lowers {} to {}", gate.id, new.level().word()));
            } else if was.level() != Level::Off {
                let gains_when = was.when() == When::Always && new.when() != When::Always;
                if gains_when || new.is_narrower_than(&old) {
                    how.push(format!("narrows {}", gate.id));
                }
                for threshold in gate.thresholds {
                    let eases = |from: u64| threshold.is_eased(from, new.get(threshold));
                    if eases(old.get(threshold)) && eases(was.get(threshold)) {
                        how.push(format!("eases `{}` of {}", threshold.name, gate.id));
                    }
                }
            }
        }
    }
}

//! How the rules of each file join those of the layers below.

use andon_text::same_name;
use andon_text::yaml::{Node, Problem};

use super::{Config, DefinedRule, Tuning, read_rule};

/// Each rule costs time on every call.
const MOST_RULES: usize = 200;

impl Config {
    pub fn rules(&self) -> &[DefinedRule] {
        &self.rules
    }

    pub fn rule(&self, id: &str) -> Option<&DefinedRule> {
        self.rules.iter().find(|rule| rule.gate.id == id)
    }

    /// The rules that this config has from the file that was laid over `below`.
    pub fn rules_over<'a>(&'a self, below: &'a Self) -> impl Iterator<Item = &'a DefinedRule> {
        let is_old = |gate| below.rules.iter().any(|old| std::ptr::eq(old.gate, gate));
        self.rules.iter().filter(move |rule| !is_old(rule.gate))
    }

    pub(super) fn read_rules(&mut self, list: &Node, problems: &mut Vec<Problem>) {
        if list.items().len() > MOST_RULES {
            return problems
                .push(list.problem(format!("a file may have at most {MOST_RULES} rules")));
        }
        let mut seen: Vec<&str> = Vec::new();
        for node in list.items() {
            let (rule, scope) = match read_rule::read(node, self.setup) {
                Ok(read) => read,
                Err(wrong) => {
                    problems.extend(wrong);
                    continue;
                }
            };
            let id = rule.gate.id;
            if seen.iter().any(|other| same_name(other, id)) {
                problems.push(node.problem(format!("this file has two rules called {id}")));
            }
            seen.push(id);
            let mut tuning = Tuning::default();
            problems.extend(scope.iter().filter_map(|entry| tuning.set(rule.gate, entry).err()));
            self.rules.retain(|old| !same_name(old.gate.id, id));
            self.gates.insert(id, tuning);
            self.rules.push(rule);
        }
    }

    /// Locks the rules that a policy has just defined, and brings back the others of `below`.
    pub(super) fn lock_rules_over(&mut self, below: &Self) {
        for rule in self.rules.iter_mut().filter(|rule| !rule.locked) {
            rule.locked = true;
            let tuning = self.gates.entry(rule.gate.id).or_default();
            tuning.level.get_or_insert(rule.gate.standard.level);
        }
        let kept = below.rules.iter().filter(|old| self.find_gate(old.gate.id).is_none());
        self.rules.extend(kept.cloned().collect::<Vec<_>>());
    }
}

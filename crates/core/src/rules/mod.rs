//! Gates that a config file defines: what each matches, what it requires, and what it says.

mod check;
mod condition;
mod examples;
mod observe;
mod read;

pub use condition::{Condition, On, names_tool};
use examples::Example;
pub use observe::Facts;
pub(crate) use observe::observe;
pub use read::RULE_KEYS;
pub(crate) use read::read;

use crate::config::{Level, When};
use crate::gate::{Doc, Gate, Group, Preset};

#[derive(Debug, Clone)]
pub struct Rule {
    pub gate: &'static Gate,
    pub condition: Condition,
    /// Its line in the file that defines it.
    pub line: usize,
    /// A policy defines it.
    pub locked: bool,
    message: String,
    remedy: String,
    examples: Vec<Example>,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        let said =
            |it: &Self| (it.gate.id, it.gate.standard.level, it.gate.doc.why, it.gate.doc.remedy);
        said(self) == said(other) && self.condition == other.condition
    }
}

/// Gates are static, so this one is leaked. A process reads few configs, and soon ends.
fn gate(id: &str, level: Level, condition: &Condition, said: [&str; 3]) -> &'static Gate {
    let keep = |text: &str| -> &'static str { String::leak(text.to_owned()) };
    let [why, example, remedy] = said.map(keep);
    let preset = Preset { level, when: When::Always };
    Box::leak(Box::new(Gate {
        id: keep(id),
        group: if condition.on == On::Plan { Group::Plan } else { Group::Rules },
        doc: Doc { what: keep(&condition.describe()), why, example, remedy },
        standard: preset,
        strict: preset,
        thresholds: &[],
        check: check::check,
    }))
}

//! What config files say of one gate.

use std::collections::BTreeMap;

use andon_text::yaml::{Entry, Node, Problem, Value};
use andon_text::{Globs, same_name};

use super::unknown::unknown;
use crate::gate::Gate;
use crate::options::{Choice, Sessions, When};
use crate::record::Level;

#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Tuning {
    pub level: Option<Level>,
    pub when: Option<When>,
    pub paths: Globs,
    pub except: Globs,
    pub branches: Globs,
    pub agents: Vec<String>,
    pub sessions: Option<Sessions>,
    pub thresholds: BTreeMap<&'static str, u64>,
}

/// What every gate takes besides its thresholds, and what each means.
pub const GATE_KEYS: [(&str, &str); 7] = [
    ("level", "How far the gate goes. `GATE: LEVEL` is short for this."),
    ("when", "With `irreversible`, the gate blocks only what cannot be undone."),
    ("paths", "The gate blocks only for these files."),
    ("except", "The gate is off for these files."),
    ("branches", "The gate blocks only on these branches, such as `main` or `release/*`."),
    ("agents", "The gate blocks only these types of subagent. `main` is the main agent."),
    ("sessions", "The gate blocks only in `attended` or in `unattended` sessions."),
];

impl Tuning {
    pub(super) fn read(&mut self, gate: &Gate, node: &Node, problems: &mut Vec<Problem>) {
        match &node.value {
            Value::Map(table) => {
                problems.extend(table.iter().filter_map(|entry| self.set(gate, entry).err()));
            }
            _ => problems.extend(Level::read(node).map(|level| self.level = Some(level)).err()),
        }
    }

    pub(crate) fn set(&mut self, gate: &Gate, entry: &Entry) -> Result<(), Problem> {
        let thresholds = gate.thresholds.iter().map(|threshold| threshold.name);
        let names = GATE_KEYS.iter().map(|(name, _)| *name).chain(thresholds);
        let node = &entry.node;
        match names.clone().find(|name| same_name(name, &entry.key)) {
            Some("level") => self.level = Some(Level::read(node)?),
            Some("when") => self.when = Some(When::read(node)?),
            Some("paths") => self.paths = node.globs()?,
            Some("except") => self.except = node.globs()?,
            Some("branches") => {
                // A branch's name is matched from its start, unlike a file's.
                let anchored = node.texts()?.into_iter().map(|name| format!("/{name}"));
                self.branches = Globs::new(anchored).map_err(|why| node.problem(why))?;
            }
            Some("agents") => self.agents = node.texts()?,
            Some("sessions") => self.sessions = Some(Sessions::read(node)?),
            Some(threshold) => _ = self.thresholds.insert(threshold, node.whole_number()?),
            None => return Err(unknown(&format!("{} setting", gate.id), entry, names)),
        }
        Ok(())
    }
}

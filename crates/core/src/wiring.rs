//! Which hook heard an event. The plugin's and any number of `--only` hooks may all get the same one.
//!
//! The first to record it has it folded in. Each later one records an echo, which is not folded in
//! again, and answers only for the gates that are left.

use andon_text as text;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::decision::{Decision, Verdict};
use crate::event::{Event, Millis};
use crate::gate::{self, Gate, Group};
use crate::is_default;
use crate::recent::Recent;

/// The hooks of one event start together, and the host gives each less time than this.
const LONGEST_APART: Millis = 30_000;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wiring {
    /// What the host sent. `None` for andon's own commands.
    #[serde(skip_serializing_if = "is_default")]
    pub payload: Option<Fingerprint>,
    /// The gates and groups that this hook runs. Empty stands for all.
    #[serde(skip_serializing_if = "is_default")]
    pub only: Vec<String>,
    /// The same, of each hook that has answered already.
    #[serde(skip_serializing_if = "is_default")]
    pub answered: Vec<Vec<String>>,
    /// One of those blocked it.
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: bool,
}

impl Wiring {
    /// Whether the event is in the journal already, and so must not be counted.
    pub fn is_echo(&self) -> bool {
        !self.answered.is_empty()
    }

    pub fn wants(&self, gate: &Gate) -> bool {
        names(&self.only, gate) && !self.answered.iter().any(|only| names(only, gate))
    }

    /// This hook's echo of the latest event with its payload. No hook gets an event twice, so if
    /// this one has answered that already, it has a new event that only looks the same.
    pub fn echo_of(&self, latest: Event, decision: &Decision, now: Millis) -> Option<Event> {
        let mut answered = latest.wiring.answered.clone();
        answered.push(latest.wiring.only.clone());
        let is_same = now.abs_diff(latest.at) < LONGEST_APART && !answered.contains(&self.only);
        let blocked = latest.wiring.blocked || decision.verdict() == Verdict::Block;
        is_same.then(|| Event { wiring: Self { answered, blocked, ..self.clone() }, ..latest })
    }
}

fn names(only: &[String], gate: &Gate) -> bool {
    let is_named = |name: &String| {
        text::same_name(name, gate.id)
            || text::same_name(name, gate.group.name())
            || (text::same_name(name, Group::Rules.name()) && gate::find(gate.id).is_none())
    };
    only.is_empty() || only.iter().any(is_named)
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The payloads that an `--only` hook recorded first. The plugin's hook need look no further.
    #[serde(skip_serializing_if = "is_default")]
    pub taken: Recent<Fingerprint, 32>,
    /// The latest record is from a hook that runs every gate.
    pub has_plugin: bool,
}

impl State {
    pub(crate) fn apply(&mut self, wiring: &Wiring) {
        let Some(payload) = wiring.payload else { return };
        if wiring.only.is_empty() {
            self.has_plugin = true;
        } else if !wiring.is_echo() {
            self.has_plugin = false;
            self.taken.insert(payload);
        }
    }
}

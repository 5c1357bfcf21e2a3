//! What has been spent, and what a person has allowed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::rate::Rate;
use super::reading::Progress;
use super::tokens::Tally;
use super::{Gauge, Pace};
use crate::config::Config;
use crate::decision::{Action, Decision, Ruling};
use crate::event::{Event, Kind, Millis, Origin, Start};
use crate::gate::Gate;
use crate::is_default;
use crate::loops::gates::{budget, burn_rate};

/// After a halt, this many replies may still read, which is enough to put a report together.
const REPLIES_OF_GRACE: u8 = 3;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The time of the latest event.
    clock: Millis,
    pub(super) elapsed: Millis,
    /// How many prompts the user has sent.
    pub turn: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) progress: Progress,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) spent: Tally,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) before_turn: Tally,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) lift: Option<Lift>,
    #[serde(skip_serializing_if = "is_default")]
    rate: Rate,
    /// The pace at which `burn-rate` halted the run, until a person resumes it.
    #[serde(skip_serializing_if = "is_default")]
    pub surge: Option<Pace>,
    /// How many such halts have been resumed.
    #[serde(skip_serializing_if = "is_default")]
    pub surges_resumed: u32,
    /// Replies since a halt: the main agent's, and those of all subagents.
    #[serde(skip_serializing_if = "is_default")]
    overrun: [u8; 2],
    /// The gates that the user has lifted for the whole session.
    #[serde(skip_serializing_if = "is_default")]
    pub waived: BTreeSet<String>,
}

/// Where things stood when the user last let the run go past a cap.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Lift {
    pub spent: Tally,
    pub elapsed: Millis,
}

impl State {
    /// The gate whose halt is outstanding, if there is one.
    pub fn halted_by(&self, config: &Config) -> Option<&'static str> {
        let binds = |gate: &'static Gate| !self.waived.contains(gate.id) && halts(gate, config);
        if self.gauges(config).iter().any(Gauge::is_reached) && binds(&budget::GATE) {
            return Some(budget::GATE.id);
        }
        (self.surge.is_some() && binds(&burn_rate::GATE)).then_some(burn_rate::GATE.id)
    }

    pub fn pace(&self) -> Option<Pace> {
        self.rate.pace()
    }

    /// Whether the event shows a halted run going on, by ways that no call is asked about.
    pub fn runs_on(&self, event: &Event) -> bool {
        match event.kind {
            Kind::Replied => self.overrun[usize::from(event.agent.is_some())] >= REPLIES_OF_GRACE,
            Kind::Prompt(Origin::Scheduled) => true,
            _ => false,
        }
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        let fact = &event.loops.spending;
        self.tick(event);
        if let Some(reading) = fact.reading.as_ref().filter(|it| self.progress.advance(it)) {
            reading.spent.iter().for_each(|(model, tokens)| self.spent.add(model, tokens));
            self.rate.merge(&reading.rate);
        }
        match &event.kind {
            Kind::Allow(allowance) if allowance.for_session => {
                self.waived.extend(allowance.gates.iter().filter(|it| is_its_gate(it)).cloned());
            }
            Kind::Prompt(Origin::User) => {
                (self.turn, self.overrun) = (self.turn.saturating_add(1), [0, 0]);
                self.before_turn.clone_from(&self.spent);
                if self.rate.is_stale(event.at) {
                    self.rate = Rate::default();
                }
            }
            Kind::Replied if fact.halted => {
                let replies = &mut self.overrun[usize::from(event.agent.is_some())];
                *replies = replies.saturating_add(1);
            }
            Kind::Replied => self.overrun = [0, 0],
            _ => {}
        }
        if event.lifts(budget::GATE.id) {
            self.lift = Some(Lift { spent: self.spent.clone(), elapsed: self.elapsed });
        }
        if event.resumes(burn_rate::GATE.id) && self.surge.take().is_some() {
            // The pace that was approved becomes the next baseline.
            self.rate = Rate::default();
            self.surges_resumed = self.surges_resumed.saturating_add(1);
        }
    }

    pub(crate) fn settle(&mut self, decision: &Decision) {
        let stops =
            |it: &Ruling| it.will_block || matches!(it.action, Action::Asked | Action::Denied);
        if decision.rulings.iter().any(|it| it.gate == burn_rate::GATE.id && stops(it)) {
            self.surge = self.surge.or(self.pace());
        }
    }

    /// The clock stands still while the host is closed.
    fn tick(&mut self, event: &Event) {
        if matches!(event.kind, Kind::Command | Kind::Reset) {
            return;
        }
        if self.clock > 0 && event.kind != Kind::SessionStart(Start::Resumed) {
            self.elapsed = self.elapsed.saturating_add(event.at.saturating_sub(self.clock));
        }
        self.clock = self.clock.max(event.at);
    }
}

fn is_its_gate(id: &str) -> bool {
    id == budget::GATE.id || id == burn_rate::GATE.id
}

pub(super) fn halts(gate: &'static Gate, config: &Config) -> bool {
    config.settings(gate).level_for(&[], false).blocks()
}

//! Stalled fixing, repeated errors and runaway spending are stopped.
//!
//! Each breaker has its own facts, taken from an input, and its own state, folded from events.

pub mod calls;
pub mod changes;
pub mod fixing;
pub mod gates;
pub mod spending;

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use self::gates::{circuit, convergence_stall, fix_loop, oscillation, repeat_call};
use crate::config::Config;
use crate::decision::Decision;
use crate::event::{Event, Millis};
use crate::is_default;
use crate::observe::Scene;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "is_default")]
    pub fixing: Option<fixing::Fact>,
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<calls::Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub changes: Vec<changes::Change>,
    #[serde(skip_serializing_if = "is_default")]
    pub spending: spending::Fact,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(skip_serializing_if = "is_default")]
    pub fixing: fixing::State,
    #[serde(skip_serializing_if = "is_default")]
    pub calls: calls::State,
    #[serde(skip_serializing_if = "is_default")]
    pub changes: changes::State,
    #[serde(skip_serializing_if = "is_default")]
    pub spending: spending::State,
}

pub(crate) fn observe(scene: &Scene, event: &mut Event) {
    event.loops.fixing = fixing::observe(scene, event);
    event.loops.steps = calls::observe(scene, event);
    event.loops.changes = changes::observe(scene, event);
    event.loops.spending = spending::observe(scene, event);
}

impl State {
    /// The circuit of each agent whose latest tries have failed.
    pub fn circuits(&self, now: Millis, config: &Config) -> Vec<calls::Reading> {
        let limits = circuit::limits(config.settings(&circuit::GATE));
        let lanes = self.calls.lanes.iter();
        lanes.filter_map(|it| Some(it.circuit.as_ref()?.reading(&it.agent, now, limits))).collect()
    }

    /// The gates that are waiting for a person.
    pub fn halted_by(&self, now: Millis, config: &Config) -> Vec<&'static str> {
        let settings = config.settings(&fix_loop::GATE);
        let is_halted = |it| fix_loop::limits(settings).halt(it).is_some();
        let fixing = settings.level().blocks() && self.fixing.loops.iter().any(is_halted);
        let fixing = fixing.then_some(fix_loop::GATE.id).into_iter();
        fixing
            .chain(self.tripped_breakers(now, config))
            .chain(self.spending.halted_by(config))
            .collect()
    }

    /// The ids of the breakers that would halt some call now. `fix-loop` keeps its own account.
    pub fn tripped_breakers(&self, now: Millis, config: &Config) -> Vec<&'static str> {
        let (lanes, trees) = (|| self.calls.lanes.iter(), || self.changes.trees());
        let swings = config.settings(&oscillation::GATE);
        let flips =
            trees().flat_map(|it| it.trails.iter()).any(|it| oscillation::flips(it, swings));
        let circles = lanes().any(|it| oscillation::cycle(it, swings).is_some());
        let stalls = config.settings(&convergence_stall::GATE);
        let tripped = [
            (&circuit::GATE, lanes().any(|it| circuit::halts(it, now, config))),
            (&repeat_call::GATE, lanes().any(|it| repeat_call::halts(it, config))),
            (&oscillation::GATE, flips || circles),
            (
                &convergence_stall::GATE,
                trees().any(|it| convergence_stall::has_stalled(it, stalls)),
            ),
        ];
        let halts = tripped.into_iter().filter(|it| it.1 && config.settings(it.0).level().blocks());
        halts.map(|(gate, _)| gate.id).collect()
    }

    pub(crate) fn apply(&mut self, event: &Event, tree: Fingerprint) {
        self.fixing.apply(event, tree);
        self.calls.apply(event, tree);
        self.changes.apply(event, tree);
        self.spending.apply(event);
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        self.fixing.settle(event, decision);
        self.spending.settle(decision);
    }
}

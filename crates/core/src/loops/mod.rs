//! Stalled fixing, repeated errors and runaway spending are stopped.
//!
//! Each breaker has its own facts, taken from an input, and its own state, folded from events.

pub mod fixing;
pub mod gates;
pub mod spending;

use serde::{Deserialize, Serialize};

use crate::decision::Decision;
use crate::event::Event;
use crate::fingerprint::Fingerprint;
use crate::is_default;
use crate::observe::Scene;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "is_default")]
    pub fixing: Option<fixing::Fact>,
    #[serde(skip_serializing_if = "is_default")]
    pub spending: spending::Fact,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(skip_serializing_if = "is_default")]
    pub fixing: fixing::State,
    #[serde(skip_serializing_if = "is_default")]
    pub spending: spending::State,
}

pub(crate) fn observe(scene: &Scene, event: &mut Event) {
    event.loops.fixing = fixing::observe(scene, event);
    event.loops.spending = spending::observe(scene, event);
}

impl State {
    pub(crate) fn apply(&mut self, event: &Event, tree: Fingerprint) {
        self.fixing.apply(event, tree);
        self.spending.apply(event);
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        self.fixing.settle(event, decision);
        self.spending.settle(decision);
    }
}

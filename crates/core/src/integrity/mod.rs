//! Tests, goal, settings and repository stay intact, and "done" is earned.
//!
//! Each concern has its own facts, taken from an input, and its own state, folded from events.

pub mod change;
pub mod done;
pub mod gates;
pub mod goal;
mod made;
pub mod repository;
mod source;
pub mod stubs;
pub mod tampering;

use serde::{Deserialize, Serialize};

use crate::event::Event;
use crate::observe::Scene;
use crate::{commands, is_default};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// The call runs `andon reset`.
    #[serde(skip_serializing_if = "is_default")]
    pub resets: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub done: done::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub tampering: tampering::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub stubs: stubs::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub goal: goal::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub repository: repository::Facts,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(skip_serializing_if = "is_default")]
    pub done: done::State,
    #[serde(skip_serializing_if = "is_default")]
    pub tampering: tampering::State,
    #[serde(skip_serializing_if = "is_default")]
    pub stubs: stubs::State,
    #[serde(skip_serializing_if = "is_default")]
    pub goal: goal::State,
    #[serde(skip_serializing_if = "is_default")]
    pub repository: repository::State,
}

pub(crate) fn observe(scene: &Scene, event: &mut Event) {
    let runs = |wanted| scene.script.is_some_and(|script| commands::runs(script, wanted));
    event.integrity.resets = runs("andon reset") && !runs("andon reset --help");
    event.integrity.repository = repository::observe(scene, event);
    event.integrity.done = done::observe(scene, event);
    let made = made::observe(scene, event);
    event.integrity.tampering = tampering::observe(scene, event, &made);
    event.integrity.stubs = stubs::observe(scene, event, &made);
    event.integrity.goal = goal::observe(scene, event, &made);
}

impl State {
    pub(crate) fn apply(&mut self, event: &Event) {
        self.repository.apply(event);
        self.done.apply(event);
        self.tampering.apply(event);
        self.stubs.apply(event);
        self.goal.apply(event);
    }
}

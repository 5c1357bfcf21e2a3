//! Tests, goal, settings and repository stay intact, and "done" is earned.
//!
//! Each concern has its own facts, taken from an input, and its own state, folded from events.

pub mod change;
pub mod done;
pub mod gates;
pub mod goal;
mod made;
pub mod pins;
mod reach;
pub mod repository;
pub mod settings;
mod source;
pub mod stubs;
pub mod tampering;
pub mod watch;

use serde::{Deserialize, Serialize};

use crate::event::Event;
use crate::is_default;
use crate::observe::Scene;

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
    #[serde(skip_serializing_if = "is_default")]
    pub pins: pins::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub settings: settings::Facts,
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
    #[serde(skip_serializing_if = "is_default")]
    pub pins: pins::State,
    #[serde(skip_serializing_if = "is_default")]
    pub settings: settings::State,
}

pub(crate) fn observe(scene: &Scene, event: &mut Event) {
    event.integrity.resets = scene.script.is_some_and(|it| settings::runs_andon(it, "reset"));
    event.integrity.repository = repository::observe(scene, event);
    event.integrity.settings = settings::observe(scene, event);
    let earlier = event.integrity.settings.earlier_config(scene.world);
    event.integrity.pins = pins::observe(scene, earlier.as_ref().unwrap_or(scene.config), event);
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
        self.pins.apply(event);
        self.settings.apply(event);
    }
}

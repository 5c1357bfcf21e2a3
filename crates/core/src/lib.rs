//! Events, gates and decisions. Nothing here does I/O or reads a clock.
//!
//! One call flows one way. [`observe`](observe::observe) boils an [`Input`](input::Input) down to
//! an [`Event`](event::Event), asking the [`World`](world::World) what it must. The event is folded
//! into the [`Session`](session::Session), the [gates](gate) report
//! [`Finding`](finding::Finding)s, and [`decide`](decision::decide) rules on them.

pub mod catalog;
pub mod claim;
pub mod commands;
pub mod config;
pub mod decision;
pub mod event;
pub mod files;
pub mod finding;
pub mod gate;
pub mod input;
pub mod integrity;
pub mod loops;
pub mod memory;
pub mod observe;
pub mod plan;
pub mod recent;
pub mod rules;
pub mod session;
pub mod stats;
pub mod wiring;
pub mod world;

/// Lets serde leave out the fields that say nothing, which keeps journals short.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

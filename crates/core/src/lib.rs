//! What happened in a session, and what comes of it. Nothing here does I/O, reads a clock or knows
//! a gate.
//!
//! [`observe`] turns an [`Input`](input::Input) into an [`Event`](record::Event), reading the
//! [`World`](world::World) and returning effects. The event is folded into the
//! [`Session`](ledger::Session). [`decide`] runs the config's gates, and rules on their findings.

mod account;
pub mod catalog;
pub mod command_triggers;
pub mod commands;
pub mod config;
pub mod decide;
pub mod files;
pub mod gate;
pub mod host;
pub mod input;
pub mod ledger;
pub mod observe;
pub mod options;
mod recent;
pub mod record;
pub mod source;
pub mod spending;
pub mod stats;
pub mod world;

/// Lets serde leave out the fields that say nothing, which keeps journals short.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

//! One file a gate.

pub mod settings_guard;

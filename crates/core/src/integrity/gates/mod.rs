//! One file a gate.

pub mod done_claim;
pub mod settings_guard;

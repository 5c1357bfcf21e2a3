//! One file a gate.

pub mod integration;
pub mod push;
pub mod recall;

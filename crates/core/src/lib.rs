//! Events, gates and decisions. Nothing here does I/O or reads a clock.

pub mod fingerprint;
pub mod globs;
pub mod plan;
pub mod text;
pub mod yaml;

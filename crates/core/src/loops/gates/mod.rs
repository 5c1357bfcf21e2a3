//! One file a gate.

pub mod budget;
pub mod burn_rate;
pub mod fix_loop;

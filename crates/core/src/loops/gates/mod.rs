//! One file a gate.

pub mod budget;
pub mod burn_rate;
pub mod circuit;
pub mod convergence_stall;
pub mod fix_loop;
pub mod oscillation;
pub mod repeat_call;

//! One file a gate.

pub mod fix_loop;

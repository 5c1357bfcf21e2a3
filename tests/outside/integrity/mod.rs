//! The integrity gates.

mod done;

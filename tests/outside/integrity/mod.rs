//! The integrity gates.

mod done;
mod repository;

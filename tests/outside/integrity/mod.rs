//! The integrity gates.

mod done;
mod pins;
mod repository;
mod settings;

//! The integrity gates.

mod done;
mod goal;
mod pins;
mod repository;
mod settings;
mod stubs;
mod tampering;

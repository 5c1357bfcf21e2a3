//! The integrity gates.

mod authors;
mod commits;
mod discards;
mod done;
mod goal;
mod pins;
mod remedies;
mod repository;
mod settings;
mod stubs;
mod tampering;

//! The integrity gates.

mod authors;
mod bypasses;
mod commits;
mod discards;
mod done;
mod git_hooks;
mod goal;
mod ownership;
mod pins;
mod remedies;
mod repository;
mod settings;
mod stubs;
mod tampering;
mod weakening;

//! The binary, seen from outside.
//!
//! Linux only: these tests really run the agent's commands, and so need bash and GNU's tools.
//! Those in `tests/portable` need no shell.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod allow;
mod audit;
mod checks;
mod codex;
mod config;
mod cost;
mod demo;
mod docs;
mod doctor;
mod edits;
mod explain;
mod faults;
mod formats;
#[path = "../shared/heard.rs"]
mod heard;
mod hook;
mod host;
mod install;
mod integrity;
mod launcher;
mod loops;
mod memory;
mod pages;
mod pause;
mod plan;
mod privacy;
mod regressions;
mod release_tree;
mod replay;
mod report;
mod repository_key;
mod rules;
mod stats;
mod wiring;

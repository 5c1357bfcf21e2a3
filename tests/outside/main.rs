//! The binary, seen from outside.

#![allow(clippy::unwrap_used)]

mod allow;
mod audit;
mod checks;
mod config;
mod cost;
mod demo;
mod docs;
mod doctor;
mod edits;
mod explain;
mod faults;
mod formats;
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
mod replay;
mod report;
mod repository_key;
mod rules;
mod stats;
mod wiring;

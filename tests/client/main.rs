//! andon inside the real clients, with a scripted model in place of the API.
//!
//! ```text
//! CLAUDE_BIN=/path/to/claude CODEX_BIN=/path/to/codex cargo test --test client -- --ignored
//! ```
//!
//! Linux only: each test needs `unshare` and `ip` for a network namespace of its own.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod budget;
mod checks;
mod codex;
mod done;
mod harness;
mod integrity;
mod loops;
mod memory;
mod overhead;
mod plan;
mod plugin;
mod policy;
mod prices;
mod release;
mod sessions;
mod skill;

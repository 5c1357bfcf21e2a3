//! The binary, seen from outside, on any system. These tests need neither a shell nor git, so they
//! also run under wine.
#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod at_once;
mod guards;
#[path = "../shared/heard.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod heard;
mod install;
mod machine;
mod reading;

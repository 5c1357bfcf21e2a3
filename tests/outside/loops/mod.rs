//! The loop gates.

mod commands;
mod fixing;

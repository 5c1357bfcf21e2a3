//! The loop gates.

mod commands;
mod fixing;
mod spending;

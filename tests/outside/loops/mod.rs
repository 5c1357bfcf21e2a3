//! The loop gates.

mod commands;

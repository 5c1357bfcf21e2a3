//! The loop gates.

mod commands;
mod fixing;
mod spending;

mod circuit;
mod oscillation;
mod repeats;

//! andon inside the real Codex CLI.

mod gates;
mod install;
mod model;
mod session;

const GO: &[(&str, &str)] = &[("default", "go")];

//! What andon knows of Codex CLI alone: its tools, transcripts, settings and commands.

pub mod env;
mod host;
mod install;
mod payload;
mod plan;
mod reply;
mod rules;
mod settings;
pub mod simulation;
mod tools;
mod transcript;

pub use host::HOST;
pub use install::Plugins;
pub use payload::{is_payload, read_payload};
pub use reply::render;
pub use settings::Settings;
pub use transcript::{meter, parent_of, recording};

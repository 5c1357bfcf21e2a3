//! What andon knows of Claude Code alone: its tools, transcripts, settings, prices and commands.

pub mod env;
mod host;
mod install;
pub mod instructions;
mod managed;
pub mod memories;
mod payload;
mod prices;
mod quoted_search;
mod settings;
pub mod simulation;
mod tools;
mod transcript;

pub use host::{HOST, ROOM};
pub use install::Plugins;
pub use payload::{read_payload, status_line_session};
pub use settings::{PROJECT_SETTINGS, Settings};
pub use transcript::{meter, parent_of, recording};

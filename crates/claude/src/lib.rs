//! What andon knows of Claude Code. No other crate knows its wire formats or its commands.

pub mod env;
mod host;
pub mod install;
pub mod instructions;
mod json;
mod managed;
mod mcp;
pub mod memories;
mod payload;
mod prices;
mod quoted_search;
mod reply;
mod settings;
pub mod simulation;
mod tools;
mod transcript;

pub use host::HOST;
pub use payload::{BadPayload, LARGEST_PAYLOAD, Payload, status_line_session};
pub use reply::render;
pub use settings::{PROJECT_SETTINGS, Settings};
pub use transcript::{RecordedMeter, Recording, Step, Transcripts};

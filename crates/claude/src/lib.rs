//! What andon knows of Claude Code. No other crate knows its wire formats or its commands.

pub mod env;
pub mod install;
pub mod instructions;
pub mod memories;
mod payload;
pub mod rehearsal;
mod reply;
mod settings;
mod tools;
mod transcript;

pub use payload::{BadPayload, LARGEST_PAYLOAD, Payload};
pub use reply::render;
pub use settings::Settings;
pub use transcript::{Recording, Spent, Step, Transcripts};

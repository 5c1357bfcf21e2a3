//! What the hosts have in common. Each speaks a dialect of one hook protocol, writes its sessions as
//! JSON Lines, and installs the same plugin.

pub mod install;
pub mod json;
pub mod logs;
pub mod mcp;
mod outcome;
mod payload;
pub mod reply;
pub mod settings;

pub use outcome::{HookOutcome, scratch_env};
pub use payload::{BadPayload, LARGEST_PAYLOAD, Payload, start};

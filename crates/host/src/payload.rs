//! What a host has sent to a hook.

use std::path::PathBuf;

use andon_core::input::{Input, Start};
use andon_text::Fingerprint;

use crate::json;

/// In bytes. An edit's payload may hold the whole file, up to three times over.
pub const LARGEST_PAYLOAD: usize = 32 * 1024 * 1024;

#[derive(Debug, Clone, PartialEq)]
pub struct Payload {
    /// The host's name for the event, which the reply has to repeat.
    pub event: String,
    pub session: String,
    pub transcript: Option<PathBuf>,
    pub input: Input,
    /// What has happened just before, with no hook of its own.
    pub implied: Option<Input>,
    /// What the user should know of how it was read.
    pub notice: Option<String>,
    /// What is the same for each hook that gets it.
    pub identity: Fingerprint,
    /// The host may have sent it already, in another form.
    pub may_repeat: bool,
    /// So many stops have been refused that the turn has to end.
    pub is_last_stop: bool,
}

/// Worded to follow "the hook's input".
#[derive(Debug, thiserror::Error)]
pub enum BadPayload {
    #[error("is larger than the limit of {} MB", LARGEST_PAYLOAD / 1024 / 1024)]
    TooLarge,
    #[error("is not the JSON expected ({0})")]
    Malformed(#[from] serde_json::Error),
}

impl Payload {
    pub fn new(bytes: &[u8], event: String, session: Option<String>, input: Input) -> Self {
        Self {
            event,
            session: session.unwrap_or_default(),
            transcript: None,
            input,
            implied: None,
            notice: None,
            identity: Fingerprint::of(bytes.trim_ascii()),
            may_repeat: false,
            is_last_stop: false,
        }
    }

    /// Gives `read` the JSON of a payload, unless it is empty or too large.
    pub fn read(
        bytes: &[u8],
        read: impl FnOnce(&str) -> serde_json::Result<Option<Self>>,
    ) -> Result<Option<Self>, BadPayload> {
        if bytes.len() > LARGEST_PAYLOAD {
            return Err(BadPayload::TooLarge);
        }
        let text = String::from_utf8_lossy(bytes);
        let text = json::mend(&text);
        Ok(if text.is_empty() { None } else { read(&text)? })
    }
}

/// Reads the `source` of a SessionStart.
pub fn start(source: Option<&str>) -> Start {
    match source {
        Some("resume" | "fork") => Start::Resumed,
        Some("clear") => Start::Cleared,
        Some("compact") => Start::Compacted,
        _ => Start::Fresh,
    }
}

//! What the core asks of a host's record of token usage.

use std::ops::Range;

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::Tokens;
use crate::files::Unreadable;
use crate::input::Millis;

/// One growing log for each agent. The main agent's id is empty.
pub trait Meter {
    fn stamp(&self, agent: &str) -> Result<LogStamp, Unreadable>;
    /// Changes whenever a subagent's log is made. It is cheap, unlike [`Self::subagents`].
    fn roster(&self) -> u64;
    fn subagents(&self) -> Vec<String>;
    /// Whether the log still has, just before `place`, what it had when it was read.
    fn holds(&self, agent: &str, place: LogPosition) -> bool;
    /// Gives the usage in each whole entry in these bytes, and says where to go on from.
    fn read(
        &self,
        agent: &str,
        bytes: Range<u64>,
        each: &mut dyn FnMut(Usage),
    ) -> Result<LogPosition, Unreadable>;
    /// Reading has been cut short, so that the host does not give up on the hook.
    fn is_out_of_time(&self) -> bool;
}

/// Tells whether a log has changed, without opening it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogStamp {
    pub size: u64,
    /// Microseconds since 1970.
    pub written: u64,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogPosition {
    pub offset: u64,
    /// A fingerprint of the bytes just before the offset.
    pub after: Fingerprint,
}

/// What one model reply has used so far. A reply may be reported many times.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Usage {
    pub reply: Fingerprint,
    pub model: String,
    pub at: Option<Millis>,
    pub tokens: Tokens,
}

//! A finished session, read back as the inputs that its hooks would have had.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use andon_core::files::Unreadable;
use andon_core::input::{Input, Millis};
use andon_core::spending::{LogPosition, LogStamp, Meter, Usage};
use andon_store::lines::Unread;

/// One input, with what the transcript knows of the world at that time.
#[derive(Debug, Clone)]
pub struct Step {
    pub at: Millis,
    pub input: Input,
    /// The session's own transcript, or a subagent's.
    pub transcript: PathBuf,
    /// The line there that shows it: the call, its result, the prompt or the agent's last words.
    pub line: u64,
    pub branch: String,
    /// The top of the worktree that the host made for this work, if it is in one.
    pub worktree: Option<PathBuf>,
    /// The file that the call is about, and its text. `None` is a file that does not exist yet.
    pub file: Option<(PathBuf, Option<String>)>,
    /// At a cleared start, the plan that the user had just approved.
    pub approved_plan: Option<String>,
    /// The agent whose transcript it is from, and how many bytes of that had been written.
    pub place: (String, u64),
}

/// A line that is torn or too long, and so may hide a step.
pub struct UnreadLine {
    pub path: PathBuf,
    pub line: u64,
    pub why: Unread,
}

/// Shows a finished transcript only as far as it had been written at one step.
pub struct RecordedMeter {
    open: Box<dyn Fn() -> Box<dyn Meter>>,
    stamps: BTreeMap<String, LogStamp>,
}

impl RecordedMeter {
    pub fn new(open: impl Fn() -> Box<dyn Meter> + 'static) -> Self {
        Self { open: Box::new(open), stamps: BTreeMap::new() }
    }

    pub fn advance(&mut self, step: &Step) {
        let (log, size) = step.place.clone();
        if self.stamps.get(&log).is_none_or(|stamp| stamp.size != size) {
            self.stamps.insert(log, LogStamp { size, written: step.at.saturating_mul(1000) });
        }
    }
}

impl Meter for RecordedMeter {
    fn stamp(&self, agent: &str) -> Result<LogStamp, Unreadable> {
        self.stamps.get(agent).copied().ok_or(Unreadable::Missing)
    }

    fn roster(&self) -> u64 {
        self.stamps.len().saturating_sub(1) as u64
    }

    fn subagents(&self) -> Vec<String> {
        self.stamps.keys().filter(|agent| !agent.is_empty()).cloned().collect()
    }

    fn holds(&self, _: &str, _: LogPosition) -> bool {
        true
    }

    fn read(
        &self,
        agent: &str,
        bytes: Range<u64>,
        each: &mut dyn FnMut(Usage),
    ) -> Result<LogPosition, Unreadable> {
        // A new reader each time, as each has only as long as one hook would.
        (self.open)().read(agent, bytes, each)
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}

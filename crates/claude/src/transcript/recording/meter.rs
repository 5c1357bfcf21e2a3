//! A meter that shows a finished transcript only as far as it had been written at one step.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use andon_core::files::Unreadable;
use andon_core::spending::{LogPosition, LogStamp, Meter, Usage};

use super::{Step, Transcripts};

pub struct RecordedMeter {
    main: PathBuf,
    stamps: BTreeMap<String, LogStamp>,
}

impl RecordedMeter {
    pub fn new(main: PathBuf) -> Self {
        Self { main, stamps: BTreeMap::new() }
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
        Transcripts::new(self.main.clone()).read(agent, bytes, each)
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}

//! The lines of a journal.

use std::borrow::Cow;

use andon_core::ledger::Session;
use andon_core::record::{Decision, Event};
use andon_text as text;
use serde::{Deserialize, Serialize};

/// The version of the journal format.
const VERSION: u32 = 2;
/// A checkpoint is only a cache of the fold, so only the release that wrote it trusts it.
const FOLD: &str = env!("CARGO_PKG_VERSION");
const LONGEST_MESSAGE: usize = 1000;

/// How every checkpoint's line begins. JSON escapes the quotes in any text that imitates it.
pub(super) const CHECKPOINT_START: &[u8] = b"\n{\"checkpoint\":";

/// One event, and what was decided about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    v: u32,
    pub event: Event,
    #[serde(default, skip_serializing_if = "is_empty")]
    pub decision: Decision,
    /// How long andon took over it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub micros: u64,
}

fn is_empty(decision: &Decision) -> bool {
    *decision == Decision::default()
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Record {
    pub fn new(event: Event, mut decision: Decision, micros: u64) -> Self {
        let messages = decision.rulings.iter_mut().map(|ruling| &mut ruling.message);
        for message in messages.filter(|message| message.len() > LONGEST_MESSAGE) {
            *message = text::excerpt(message, LONGEST_MESSAGE);
        }
        Self { v: VERSION, event, decision, micros }
    }

    pub fn fold_into(&self, session: &mut Session) {
        session.apply(&self.event);
        // Version 1 did not record whether a "done" was accepted. In a halted fix loop none was.
        let is_halted = || session.fixing.loops.iter().any(|open| open.announced);
        if self.v == 1 && self.decision.accepts_done && is_halted() {
            let decision = Decision { accepts_done: false, ..self.decision.clone() };
            return session.settle(&self.event, &decision);
        }
        session.settle(&self.event, &self.decision);
    }
}

/// The session as it stood after all the records above.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint<'a> {
    checkpoint: Cow<'a, str>,
    v: u32,
    session: Cow<'a, Session>,
}

impl<'a> Checkpoint<'a> {
    pub(super) fn of(session: &'a Session) -> Self {
        Self { checkpoint: FOLD.into(), v: VERSION, session: Cow::Borrowed(session) }
    }

    pub(super) fn read(line: &[u8]) -> Option<Session> {
        let read: Checkpoint = serde_json::from_slice(line).ok()?;
        (read.checkpoint == FOLD && read.v == VERSION).then(|| read.session.into_owned())
    }
}

pub(super) enum Line {
    Record(Box<Record>),
    /// A checkpoint, or nothing at all.
    Skip,
    /// Written by a newer andon.
    Newer,
    Garbled,
}

impl Line {
    pub(super) fn record(line: &[u8]) -> Option<Record> {
        if let Self::Record(record) = Self::read(line) { Some(*record) } else { None }
    }

    pub(super) fn read(line: &[u8]) -> Self {
        #[derive(Deserialize)]
        struct Versioned {
            v: u32,
        }
        if line.trim_ascii().is_empty() || line.starts_with(&CHECKPOINT_START[1..]) {
            return Self::Skip;
        }
        match serde_json::from_slice::<Record>(line) {
            Ok(record) if record.v == VERSION => Self::Record(Box::new(record)),
            _ => match serde_json::from_slice(line) {
                Ok(Versioned { v }) if v > VERSION => Self::Newer,
                Ok(Versioned { v: 1 }) => super::v1::read(line).map_or(Self::Garbled, Self::Record),
                _ => Self::Garbled,
            },
        }
    }
}

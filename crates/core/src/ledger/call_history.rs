//! One agent's latest calls with their results, and the patterns in them.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::recent::Recent;
use crate::record::{Access, CallStep, Event, EventKind, StepResult};

const LONGEST_CYCLE: usize = 4;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CallHistory(Recent<PastCall, 20>);

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
struct PastCall {
    input: Fingerprint,
    /// `None` for a failing test run, which never counts as a repeat.
    result: Option<Fingerprint>,
    manner: Access,
    edits: bool,
    /// It was only reported when its reply ended, so no hook could stop a repeat of it.
    listed: bool,
    /// Made in a turn that a timer began.
    scheduled: bool,
}

/// How often one call has given its latest result.
#[derive(Debug, Clone, Copy)]
pub struct Repeats {
    pub times: u64,
    /// It only reads, polls or waits, or something new has been seen between the repeats.
    pub passive: bool,
    /// How many of the very latest calls were this one, if it only reads and does not wait.
    pub reads_in_a_row: u64,
    /// A hook sees it coming, and nothing new has been done since that could change its result.
    pub can_stop: bool,
}

/// A sequence of calls that keeps repeating with the same results.
#[derive(Debug, Clone)]
pub struct Cycle {
    /// Sorted, so that it is the same cycle wherever it is entered.
    pub inputs: Vec<Fingerprint>,
    pub rounds: usize,
}

impl PastCall {
    fn repeats(&self, other: &Self) -> bool {
        self.result.is_some() && (self.input, self.result) == (other.input, other.result)
    }
}

impl CallHistory {
    pub(crate) fn add(&mut self, step: &CallStep, event: &Event, scheduled: bool) {
        self.0.push(PastCall {
            input: step.input,
            result: match &step.end {
                StepResult::Gave(output) => Some(*output),
                StepResult::Failed(error) => Some(error.signature),
                StepResult::Red | StepResult::NotYet => None,
            },
            manner: step.manner,
            edits: event.call().is_some_and(|call| call.edits()),
            listed: event.kind == EventKind::Replied,
            scheduled,
        });
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub fn inputs(&self) -> impl Iterator<Item = Fingerprint> {
        self.0.iter().map(|entry| entry.input)
    }

    /// Counts a call's repeats in the last `window` calls, back to an edit or a different result.
    pub fn repeats(&self, input: Fingerprint, window: u64) -> Option<Repeats> {
        let recent = self.0.iter().rev().take(usize::try_from(window).unwrap_or(usize::MAX));
        let unedited = recent.take_while(|call| !call.edits || call.input == input);
        let same = unedited.filter(|call| call.input == input);
        let latest = same.clone().next()?;
        let same = same.take_while(|call| call.repeats(latest));
        let on_a_timer = same.clone().filter(|call| call.scheduled).count() > 1;
        let mut since = self.0.iter().rev().take_while(|call| call.input != input);
        let is_new =
            |call: &PastCall| self.inputs().filter(|other| *other == call.input).count() == 1;
        let has_changed = since.any(|call| call.manner == Access::Acts && is_new(call));
        // As with a swipe, after which the screen shows something new each time.
        let is_fresh = |call: &PastCall| {
            let is_observation = call.manner != Access::Acts || !is_new(call);
            is_observation && self.0.iter().filter(|other| other.repeats(call)).count() == 1
        };
        let earlier = self.0.iter().rev().skip_while(|call| call.input != input).skip(1);
        let has_seen_more = earlier.take_while(|call| call.input != input).any(is_fresh);
        let is_read = |call: &&PastCall| call.manner == Access::Reads && !call.scheduled;
        let in_a_row = self.0.iter().rev().take_while(|call| is_read(call) && call.repeats(latest));
        Some(Repeats {
            times: same.count() as u64,
            passive: latest.manner != Access::Acts || on_a_timer || has_seen_more,
            reads_in_a_row: in_a_row.count() as u64,
            can_stop: !latest.listed && !has_changed,
        })
    }

    /// The cycle that the latest calls form. One that only reads or polls does not count.
    pub fn cycle(&self) -> Option<Cycle> {
        let back = || self.0.iter().rev();
        let cycles = (2..=LONGEST_CYCLE).filter_map(|length| {
            let round = || back().take(length);
            let matched = back().zip(back().skip(length)).take_while(|(a, b)| a.repeats(b)).count();
            let acts = round().any(|call| call.manner == Access::Acts && !call.listed);
            let waits = round()
                .any(|call| matches!(call.manner, Access::Polls | Access::Waits) || call.scheduled);
            if matched < length || !acts || waits {
                return None;
            }
            let mut inputs: Vec<Fingerprint> = round().map(|call| call.input).collect();
            inputs.sort();
            (inputs.first() != inputs.last())
                .then(|| Cycle { inputs, rounds: matched / length + 1 })
        });
        cycles.max_by_key(|cycle| cycle.rounds)
    }
}

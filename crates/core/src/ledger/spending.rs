//! What has been spent, and what a person has allowed.

use serde::{Deserialize, Serialize};

use crate::input::{Millis, Start};
use crate::record::{Action, Decision, Event, EventKind, Ruling, Sender, Subject};
use crate::spending::{MeterProgress, Pace, Rate, TokensByModel};

/// After a halt, this many replies may still read, which is enough to put a report together.
const REPLIES_OF_GRACE: u8 = 3;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpendingLedger {
    /// The time of the latest event.
    clock: Millis,
    pub elapsed: Millis,

    pub(crate) progress: MeterProgress,
    pub spent: TokensByModel,
    pub(crate) before_turn: TokensByModel,
    pub(crate) lift: Option<CapLift>,
    rate: Rate,
    /// The pace at which the run was halted, until a person resumes it.
    pub surge: Option<Pace>,
    /// How many such halts have been resumed.
    pub surges_resumed: u32,
    /// Replies since a halt: the main agent's, and those of all subagents.
    overrun: [u8; 2],
}

/// Where things stood when the user last let the run go past a cap.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CapLift {
    pub spent: TokensByModel,
    pub elapsed: Millis,
}

impl SpendingLedger {
    pub fn pace(&self) -> Option<Pace> {
        self.rate.pace()
    }

    /// Whether a halted run keeps spending, through reads or scheduled prompts that nothing blocks.
    pub fn runs_on(&self, event: &Event) -> bool {
        let is_past_grace = self.overrun[usize::from(event.agent.is_some())] >= REPLIES_OF_GRACE;
        event.kind == EventKind::Prompt(Sender::Scheduled)
            || (event.kind == EventKind::Replied && is_past_grace)
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        let fact = &event.spending;
        self.tick(event);
        if let Some(reading) = fact.reading.as_ref().filter(|new| self.progress.advance(new)) {
            reading.spent.iter().for_each(|(model, tokens)| self.spent.add(model, tokens));
            self.rate.merge(&reading.rate);
        }
        match &event.kind {
            EventKind::Prompt(Sender::User) => {
                self.overrun = [0, 0];
                self.before_turn.clone_from(&self.spent);
                if self.rate.is_stale(event.at) {
                    self.rate = Rate::default();
                }
            }
            EventKind::Replied if fact.halted => {
                let replies = &mut self.overrun[usize::from(event.agent.is_some())];
                *replies = replies.saturating_add(1);
            }
            EventKind::Replied => self.overrun = [0, 0],
            _ => {}
        }
        if event.lifted.contains(&Subject::Caps) {
            self.lift = Some(CapLift { spent: self.spent.clone(), elapsed: self.elapsed });
        }
        if event.resumes(Subject::Pace) && self.surge.take().is_some() {
            // The pace that was approved becomes the next baseline.
            self.rate = Rate::default();
            self.surges_resumed = self.surges_resumed.saturating_add(1);
        }
    }

    pub(crate) fn settle(&mut self, decision: &Decision) {
        let stops = |ruling: &Ruling| {
            ruling.will_block || matches!(ruling.action, Action::Asked | Action::Denied)
        };
        if decision.about(Subject::Pace).any(stops) {
            self.surge = self.surge.or(self.pace());
        }
    }

    /// The clock stands still while the host is closed.
    fn tick(&mut self, event: &Event) {
        if event.is_command() {
            return;
        }
        if self.clock > 0 && event.kind != EventKind::SessionStart(Start::Resumed) {
            self.elapsed = self.elapsed.saturating_add(event.at.saturating_sub(self.clock));
        }
        self.clock = self.clock.max(event.at);
    }
}

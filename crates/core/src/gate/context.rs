//! All that a gate may look at. Levels and overrides are not among it.

use super::{Gate, Threshold};
use crate::host::Host;
use crate::ledger::{AgentCalls, Session};
use crate::options::Options;
use crate::record::{CallStep, Event};

pub struct Context<'a> {
    pub gate: &'static Gate,
    pub event: &'a Event,
    /// The session, with `event` folded in.
    pub session: &'a Session,
    pub options: &'a Options,
    pub host: &'a Host,
    pub(crate) referee: &'a dyn Referee,
}

/// A problem that more than one gate could report.
#[derive(Debug, Clone, Copy)]
pub enum Matter<'a> {
    /// The plan under review quotes what is not there.
    FalseEvidence,
    /// An agent repeats a call, often enough to be halted or only to be warned.
    Repeats { calls: &'a AgentCalls, step: &'a CallStep, halts: bool },
}

/// The questions that [`decide`](crate::decide) answers for a gate.
pub(crate) trait Referee {
    fn threshold(&self, gate: &'static Gate, threshold: &Threshold) -> u64;
    fn is_excepted(&self, gate: &'static Gate, path: &str) -> bool;
    fn is_halted(&self) -> bool;
    fn is_handled(&self, matter: Matter) -> bool;
}

impl Context<'_> {
    /// The value in force of one of the gate's own thresholds.
    pub fn get(&self, threshold: &Threshold) -> u64 {
        self.referee.threshold(self.gate, threshold)
    }

    /// Whether config takes this file away from the gate, so that a list of files leaves it out.
    pub fn is_excepted(&self, path: &str) -> bool {
        self.referee.is_excepted(self.gate, path)
    }

    /// Whether the work is waiting for a person. The agent has then been told to stop, and must not
    /// also be told to go on.
    pub fn is_halted(&self) -> bool {
        self.referee.is_halted()
    }

    /// Whether some other gate reports the problem.
    pub fn is_handled(&self, matter: Matter) -> bool {
        self.referee.is_handled(matter)
    }
}

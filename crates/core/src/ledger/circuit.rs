//! A run of identical errors: CLOSED, then HALF_OPEN for one probe, then OPEN until it has cooled.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::catalog::Phase;
use crate::input::Millis;
use crate::recent::Recent;
use crate::record::{Access, CallError, CallStep, ErrorClass, Event};

/// When this many different calls have given the error, varying the call is no new approach.
const VARIATIONS: usize = 3;
/// The limit is higher for a tool other than the shell: after three misses it may well succeed.
const VARIATIONS_OF_A_TOOL: usize = 5;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Circuit {
    pub error: CallError,
    /// The call that failed last.
    pub label: String,
    /// Model replies in a row that got the error.
    pub count: u64,
    pub began: Millis,
    /// Only reads and searches have got it.
    pub only_reads: bool,
    /// How long it had been since the last error, at the time `seen_at`.
    waited: Millis,
    seen_at: Millis,
    /// The inputs that got it, each with its family.
    calls: Recent<(Fingerprint, Fingerprint), 8>,
}

#[derive(Debug, Clone, Copy)]
pub struct CircuitLimits {
    /// The count that makes it HALF_OPEN. 0 is no limit.
    pub errors: u64,
    pub cooldown_seconds: u64,
}

/// A circuit at one moment, for a person to read.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CircuitStatus {
    /// Empty for the main agent.
    pub agent: String,
    pub state: Phase,
    pub count: u64,
    /// Otherwise it is permanent, as any error is once it has tripped the circuit.
    pub transient: bool,
    pub call: String,
    pub error: String,
    pub cooldown_seconds: u64,
}

impl Circuit {
    /// The circuit after one more model reply has got an error.
    pub(crate) fn after(
        old: Option<Self>,
        step: &CallStep,
        error: &CallError,
        event: &Event,
    ) -> Self {
        let begin = || Self { began: event.at, only_reads: true, ..Self::default() };
        let mut circuit = old.filter(|old| old.is_about(error)).unwrap_or_else(begin);
        (circuit.error, circuit.label) = (error.clone(), step.label(event));
        (circuit.count, circuit.waited, circuit.seen_at) = (circuit.count + 1, 0, event.at);
        circuit.include(step);
        circuit
    }

    pub(crate) fn include(&mut self, step: &CallStep) {
        self.only_reads &= step.manner == Access::Reads;
        if self.only_reads || step.manner != Access::Reads {
            self.calls.insert((step.input, step.family));
        }
    }

    pub fn is_about(&self, error: &CallError) -> bool {
        self.error.signature == error.signature
    }

    /// Whether this success ends the run of errors. An unrelated read or poll does not.
    pub(crate) fn is_closed_by(&self, success: &CallStep) -> bool {
        matches!(success.manner, Access::Acts | Access::Passes)
            || self.calls.iter().any(|(_, family)| *family == success.family)
    }

    /// Only time that passes counts, so a clock that jumps back cannot stretch the cooldown.
    pub(crate) fn keep_time(&mut self, now: Millis) {
        self.waited = self.waited_by(now);
        self.seen_at = now;
    }

    fn waited_by(&self, now: Millis) -> Millis {
        self.waited.saturating_add(now.saturating_sub(self.seen_at))
    }

    /// Whether it has calls to stop: an invalid one reaches no hook, and reading stays open.
    pub fn can_stop(&self) -> bool {
        !self.only_reads && self.error.class != ErrorClass::Invalid
    }

    /// Whether the call is one more of those that failed.
    pub fn covers(&self, step: &CallStep) -> bool {
        let is_quick = step.name.is_empty() || self.error.class == ErrorClass::Transient;
        let varied = self.calls.len() >= if is_quick { VARIATIONS } else { VARIATIONS_OF_A_TOOL };
        let is_like =
            |&(input, family): &_| step.input == input || (varied && step.family == family);
        self.calls.iter().any(is_like)
    }

    pub fn phase(&self, now: Millis, limits: CircuitLimits) -> Phase {
        if limits.errors == 0 || self.count < limits.errors {
            Phase::Closed
        } else if self.cooldown_left(now, limits) == 0 {
            Phase::HalfOpen
        } else {
            Phase::Open
        }
    }

    /// In seconds, rounded up. 0 unless it is OPEN.
    pub fn cooldown_left(&self, now: Millis, limits: CircuitLimits) -> u64 {
        let waited = self.waited_by(now) / 1000;
        let has_opened = limits.errors > 0 && self.count > limits.errors;
        if has_opened { limits.cooldown_seconds.saturating_sub(waited) } else { 0 }
    }

    pub fn status(&self, agent: &str, now: Millis, limits: CircuitLimits) -> CircuitStatus {
        let state = self.phase(now, limits);
        CircuitStatus {
            agent: agent.to_owned(),
            state,
            count: self.count,
            transient: self.error.class == ErrorClass::Transient && state == Phase::Closed,
            call: self.label.clone(),
            error: self.error.excerpt.clone(),
            cooldown_seconds: self.cooldown_left(now, limits),
        }
    }
}

//! Circuits and histories, kept apart by agent: the same call from four agents is no repeat.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{CallHistory, Circuit};
use crate::input::Millis;
use crate::recent::Recent;
use crate::record::{Access, CallStep, Event, EventKind, Sender, StepResult, Subject};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallLedger {
    /// The agent that has been idle for longest is dropped first.
    pub agents: Recent<AgentCalls, 8>,
    /// A prompt that the agent scheduled began this turn.
    scheduled: bool,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentCalls {
    /// Empty for the main agent.
    pub agent: String,
    /// When its counts last began afresh.
    pub began: Millis,
    pub history: CallHistory,
    pub circuit: Option<Circuit>,
    /// Its latest call did nothing but sleep.
    pub(crate) has_slept: bool,
    tree: Fingerprint,
    /// The calls already counted in the reply under way, whose end will list them again.
    #[serde(rename = "heard")]
    counted_calls: Recent<Fingerprint, 32>,
    /// The reply under way has been counted against the circuit.
    counted: bool,
}

impl CallLedger {
    pub fn of(&self, agent: &str) -> Option<&AgentCalls> {
        self.agents.iter().find(|calls| calls.agent == agent)
    }

    pub(crate) fn apply(&mut self, event: &Event, tree: Fingerprint) {
        let agent = event.agent_id();

        if event.resets() || event.resumes(Subject::Calls) {
            // Approving a call resets only the counts of the agent that made it.
            let is_approval = event.call().is_some() && !event.resets();
            self.agents.retain(|calls| is_approval && calls.agent != agent);
        }
        for calls in self.agents.iter_mut() {
            calls.circuit.iter_mut().for_each(|circuit| circuit.keep_time(event.at));
            let shares_tree = calls.tree == tree && calls.agent != agent;
            match &event.kind {
                EventKind::After(call) if shares_tree && call.edits() => calls.history.clear(),
                // After compaction the agent has to read things again, which is no repeat.
                EventKind::SessionStart(_) => calls.history.clear(),
                _ if event.begins_reply && calls.agent == agent => calls.end_reply(),
                // The end of an interrupted reply is never reported.
                EventKind::Prompt(_) if calls.agent.is_empty() => calls.counted = false,
                _ => {}
            }
        }
        match &event.kind {
            EventKind::Prompt(origin) => self.scheduled = *origin == Sender::Scheduled,
            EventKind::Stop(_) if !agent.is_empty() => {
                self.agents.retain(|calls| calls.agent != agent)
            }
            EventKind::After(_) | EventKind::Replied => {
                let known = self.agents.take(|calls| calls.agent == agent);
                let (agent, began) = (agent.to_owned(), event.at);
                let mut calls =
                    known.unwrap_or(AgentCalls { agent, began, ..AgentCalls::default() });
                calls.tree = tree;
                calls.add(event, self.scheduled);
                self.agents.push(calls);
            }
            _ => {}
        }
    }
}

impl AgentCalls {
    pub(crate) fn has_counted(&self, call: &str) -> bool {
        self.counted_calls.contains(&Fingerprint::of(call))
    }

    fn add(&mut self, event: &Event, scheduled: bool) {
        for step in &event.steps {
            self.has_slept = step.only_sleeps();
            if self.has_slept {
                continue;
            }
            self.history.add(step, event, scheduled);
            self.drive_circuit(step, event);
        }
        match event.call() {
            Some(call) if call.failed || (!event.steps.is_empty() && call.command.is_empty()) => {
                self.counted_calls.push(call.id);
            }
            Some(_) => {}
            None => self.end_reply(),
        }
    }

    fn end_reply(&mut self) {
        (self.counted_calls, self.counted) = Default::default();
    }

    fn drive_circuit(&mut self, step: &CallStep, event: &Event) {
        let StepResult::Failed(error) = &step.end else {
            let succeeded = matches!(step.end, StepResult::Gave(_));
            self.circuit.take_if(|circuit| succeeded && circuit.is_closed_by(step));
            return;
        };
        let only_looks = step.manner == Access::Reads;
        match &mut self.circuit {
            Some(circuit) if self.counted && circuit.is_about(error) => circuit.include(step),
            Some(_) if self.counted => {}
            // A failed read or search between two tries does not end their run of errors.
            Some(circuit) if only_looks && !circuit.only_reads && !circuit.is_about(error) => {}
            old => {
                *old = Some(Circuit::after(old.take(), step, error, event));
                self.counted = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::catalog::Phase;
    use crate::ledger::CircuitLimits;
    use crate::record::{Call, CallError};

    const LIMITS: CircuitLimits = CircuitLimits { errors: 3, cooldown_seconds: 300 };

    #[derive(Debug, Clone)]
    enum Move {
        /// One reply with this many calls that get this error.
        Fail(usize, &'static str),
        Succeed,
        Read,
        Reset,
        Wait(u64),
        ClockBack(u64),
    }

    fn moves() -> impl Strategy<Value = Vec<Move>> {
        let one = prop_oneof![
            12 => (1..4usize).prop_map(|calls| Move::Fail(calls, "no route")),
            1 => Just(Move::Fail(1, "no space")),
            1 => Just(Move::Succeed),
            2 => Just(Move::Read),
            1 => Just(Move::Reset),
            5 => prop::sample::select(vec![1, 150, 299, 300]).prop_map(Move::Wait),
            1 => (1..5000u64).prop_map(Move::ClockBack),
        ];
        prop::collection::vec(one, 0..60)
    }

    fn play(state: &mut CallLedger, one: &Move, at: Millis) {
        let mut send = |kind, steps| {
            let mut event = Event { at, kind, ..Event::default() };
            event.steps = steps;
            state.apply(&event, Fingerprint::default());
        };
        let gave =
            CallStep { end: StepResult::Gave(Fingerprint::default()), ..CallStep::default() };
        let steps = match one {
            Move::Fail(calls, why) => {
                vec![
                    CallStep { end: StepResult::Failed(CallError::read(Some(1), why)), ..gave };
                    *calls
                ]
            }
            Move::Succeed => vec![gave],
            Move::Read => {
                vec![CallStep { manner: Access::Reads, family: Fingerprint::of("ls"), ..gave }]
            }
            Move::Reset => return send(EventKind::Reset, Vec::new()),
            Move::Wait(_) | Move::ClockBack(_) => Vec::new(),
        };
        steps.into_iter().for_each(|step| send(EventKind::After(Call::default()), vec![step]));
        send(EventKind::Replied, Vec::new());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn the_circuit_moves_as_its_diagram_says(moves in moves()) {
            let (mut state, mut now) = (CallLedger::default(), 1_000_000u64);
            let (mut expected, mut row, mut last, mut waited) = (Phase::Closed, 0, "", 0);
            for one in moves {
                match one {
                    Move::Fail(_, why) => {
                        if why != last {
                            (expected, row, last) = (Phase::Closed, 0, why);
                        }
                        row += 1;
                        waited = 0;
                        expected = match expected {
                            Phase::Closed if row < 3 => Phase::Closed,
                            Phase::Closed => Phase::HalfOpen,
                            Phase::HalfOpen | Phase::Open => Phase::Open,
                        };
                    }
                    Move::Succeed | Move::Reset => (expected, row) = (Phase::Closed, 0),
                    Move::Read => {}
                    Move::Wait(seconds) => (now, waited) = (now + seconds, waited + seconds),
                    Move::ClockBack(seconds) => now -= seconds,
                }
                if expected == Phase::Open && waited >= 300 {
                    expected = Phase::HalfOpen;
                }
                play(&mut state, &one, now * 1000);
                let circuit = state.of("").and_then(|calls| calls.circuit.as_ref());
                let phase = circuit.map_or(Phase::Closed, |circuit| circuit.phase(now * 1000, LIMITS));
                prop_assert_eq!((phase, circuit.map_or(0, |circuit| circuit.count)), (expected, row));
            }
        }
    }
}

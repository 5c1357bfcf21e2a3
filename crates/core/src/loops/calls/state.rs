//! Circuits and histories, kept apart by agent: four agents that make one call repeat nothing.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Circuit, End, History, Manner, Step};
use crate::event::{Event, Kind, Millis, Origin};
use crate::is_default;
use crate::loops::gates::{circuit, oscillation, repeat_call};
use crate::recent::Recent;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The agent that has been idle for longest is dropped first.
    pub lanes: Recent<Lane, 8>,
    /// A prompt that the agent scheduled began this turn.
    #[serde(skip_serializing_if = "is_default")]
    scheduled: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lane {
    /// Empty for the main agent.
    pub agent: String,
    /// When its counts last began afresh.
    pub began: Millis,
    pub history: History,
    #[serde(skip_serializing_if = "is_default")]
    pub circuit: Option<Circuit>,
    tree: Fingerprint,
    /// The calls that have failed in the reply under way, whose end will list them again.
    #[serde(skip_serializing_if = "is_default")]
    heard: Recent<Fingerprint, 32>,
    /// The reply under way has been counted against the circuit.
    #[serde(skip_serializing_if = "is_default")]
    counted: bool,
}

impl State {
    pub fn of(&self, agent: &str) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.agent == agent)
    }

    pub(crate) fn apply(&mut self, event: &Event, tree: Fingerprint) {
        let agent = event.agent_id();
        let gates = [&circuit::GATE, &repeat_call::GATE, &oscillation::GATE];
        if event.kind == Kind::Reset || gates.iter().any(|gate| event.resumes(gate.id)) {
            // An approved call speaks for its own agent alone.
            self.lanes.retain(|lane| event.call().is_some() && lane.agent != agent);
        }
        for lane in self.lanes.iter_mut() {
            lane.circuit.iter_mut().for_each(|it| it.keep_time(event.at));
            match &event.kind {
                Kind::After(call) if call.edits() && lane.tree == tree && lane.agent != agent => {
                    lane.history.clear();
                }
                // After compaction it has to look at things again.
                Kind::SessionStart(_) => lane.history.clear(),
                // An interrupted reply never ends.
                Kind::Prompt(_) if lane.agent.is_empty() => lane.counted = false,
                _ => {}
            }
        }
        match &event.kind {
            Kind::Prompt(origin) => self.scheduled = *origin == Origin::Scheduled,
            Kind::Stop(_) if !agent.is_empty() => self.lanes.retain(|lane| lane.agent != agent),
            Kind::After(_) | Kind::Replied => {
                let begin = || Lane { agent: agent.to_owned(), began: event.at, ..Lane::default() };
                let mut lane = self.lanes.take(|lane| lane.agent == agent).unwrap_or_else(begin);
                lane.tree = tree;
                lane.add(event, self.scheduled);
                self.lanes.push(lane);
            }
            _ => {}
        }
    }
}

impl Lane {
    pub(super) fn has_heard(&self, call: &str) -> bool {
        self.heard.contains(&Fingerprint::of(call))
    }

    fn add(&mut self, event: &Event, scheduled: bool) {
        for step in &event.loops.steps {
            self.history.add(step, event, scheduled);
            self.drive_circuit(step, event);
        }
        match event.call() {
            Some(call) if call.failed => self.heard.push(call.id),
            Some(_) => {}
            None => (self.heard, self.counted) = Default::default(),
        }
    }

    fn drive_circuit(&mut self, step: &Step, event: &Event) {
        match (&step.end, &mut self.circuit) {
            (End::Gave(_), Some(it)) if it.is_closed_by(step) => self.circuit = None,
            (End::Failed(error), Some(it)) if self.counted && it.is_about(error) => {
                it.include(step)
            }
            (End::Failed(_), Some(_)) if self.counted => {}
            // A look that goes wrong between two tries does not break their row.
            (End::Failed(error), Some(it))
                if step.manner == Manner::Reads && !it.only_reads && !it.is_about(error) => {}
            (End::Failed(error), circuit) => {
                let mut it = Circuit::after(circuit.take(), step, error, event.at);
                it.label = step.label(event);
                *circuit = Some(it);
                self.counted = true;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::event::Call;
    use crate::loops::calls::{Error, Limits, Phase};

    const LIMITS: Limits = Limits { errors: 3, cooldown_seconds: 300 };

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

    fn play(state: &mut State, one: &Move, at: Millis) {
        let mut send = |kind, steps| {
            let mut event = Event { at, kind, ..Event::default() };
            event.loops.steps = steps;
            state.apply(&event, Fingerprint::default());
        };
        let gave = Step { end: End::Gave(Fingerprint::default()), ..Step::default() };
        let steps = match one {
            Move::Fail(calls, why) => {
                vec![Step { end: End::Failed(Error::read(Some(1), why)), ..gave }; *calls]
            }
            Move::Succeed => vec![gave],
            Move::Read => {
                vec![Step { manner: Manner::Reads, family: Fingerprint::of("ls"), ..gave }]
            }
            Move::Reset => return send(Kind::Reset, Vec::new()),
            Move::Wait(_) | Move::ClockBack(_) => Vec::new(),
        };
        steps.into_iter().for_each(|step| send(Kind::After(Call::default()), vec![step]));
        send(Kind::Replied, Vec::new());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn the_circuit_moves_as_its_diagram_says(moves in moves()) {
            let (mut state, mut now) = (State::default(), 1_000_000u64);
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
                let circuit = state.of("").and_then(|lane| lane.circuit.as_ref());
                let phase = circuit.map_or(Phase::Closed, |it| it.phase(now * 1000, LIMITS));
                prop_assert_eq!((phase, circuit.map_or(0, |it| it.count)), (expected, row));
            }
        }
    }
}

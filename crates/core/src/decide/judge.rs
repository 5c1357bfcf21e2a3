//! Applies levels and overrides at one event, to say what is watched, lifted, said and halted.

use andon_text::Fingerprint;

use crate::config::{Config, GateSettings};
use crate::gate::{Context, Finding, Gate, Matter, Referee, Repeat, Threshold};
use crate::input::Millis;
use crate::ledger::Session;
use crate::record::{Event, EventKind, Level, Subject};

const QUIET_TURNS: u32 = 3;

/// Answers every question that depends on a gate's level, or on the user's overrides.
pub(crate) struct Judge<'a> {
    pub event: &'a Event,
    pub session: &'a Session,
    pub config: &'a Config,
}

/// The gates that are waiting for a person at this time.
pub fn halted_by(session: &Session, config: &Config, now: Millis) -> Vec<&'static str> {
    let event = Event { at: now, unattended: session.unattended, ..Event::default() };
    Judge { event: &event, session, config }.halted_by()
}

/// Whether some gate needs the facts of this subject.
pub fn is_watched(config: &Config, subject: Subject) -> bool {
    config.gates().any(|gate| {
        gate.watches.iter().filter(|watch| watch.subject == subject).any(|watch| {
            let settings = config.settings(gate);
            settings.level() >= watch.from_level
                && watch.if_set.is_none_or(|threshold| settings.get(threshold) > 0)
        })
    })
}

impl Judge<'_> {
    pub(super) fn settings(&self, gate: &'static Gate) -> GateSettings<'_> {
        self.config.settings(gate).during(self.event, self.session)
    }

    pub(super) fn is_on(&self, gate: &'static Gate) -> bool {
        self.settings(gate).level() != Level::Off
    }

    pub(super) fn context(&self, gate: &'static Gate) -> Context<'_> {
        let Self { event, session, config } = self;
        let (options, host) = (&config.options, config.setup.host);
        Context { gate, event, session, options, host, referee: self }
    }

    /// The one answer to whether the session is halted.
    pub(super) fn halted_by(&self) -> Vec<&'static str> {
        self.config.gates().filter(|gate| self.halts(gate)).map(|gate| gate.id).collect()
    }

    pub(crate) fn is_halted_on(&self, subject: Subject) -> bool {
        self.gates_on(subject).any(|gate| self.halts(gate))
    }

    fn halts(&self, gate: &'static Gate) -> bool {
        gate.halt.is_some_and(|is_at_limit| {
            self.settings(gate).level_for_work().blocks()
                && !self.is_waived(gate)
                && is_at_limit(&self.context(gate))
        })
    }

    /// Whether it is a halting gate that the user has lifted for the whole session.
    pub(super) fn is_waived(&self, gate: &'static Gate) -> bool {
        gate.halt.is_some()
            && self.session.decisions.is_lifted_for_session(gate.id)
            && !self.settings(gate).floor().blocks()
    }

    /// The key under which the session remembers that a finding was given.
    pub(super) fn note_key(&self, gate: &Gate, key: Fingerprint, repeat: Repeat) -> Fingerprint {
        let key = key.and(gate.id);
        match repeat {
            Repeat::Never => key,
            Repeat::AfterSomeTurns => key.and(self.session.turn.to_le_bytes()),
            Repeat::PerContext => {
                key.and(self.event.agent_id()).and(self.session.compactions.to_le_bytes())
            }
        }
    }

    /// Whether the finding was given too few turns ago to be given again.
    pub(super) fn is_too_soon(&self, gate: &Gate, finding: &Finding) -> bool {
        let turn = self.session.turn;
        let key = |turn: u32| finding.key.and(gate.id).and(turn.to_le_bytes());
        let mut earlier = turn.saturating_sub(QUIET_TURNS)..turn;
        finding.repeat == Repeat::AfterSomeTurns
            && earlier.any(|turn| self.session.decisions.has_said(key(turn)))
    }

    pub(super) fn gates_on(&self, subject: Subject) -> impl Iterator<Item = &'static Gate> {
        self.config.gates().filter(move |gate| gate.subjects().any(|other| other == subject))
    }

    /// Whether the user has lifted a gate on the subject, and that has not been used up.
    pub(crate) fn is_lifted(&self, subject: Subject) -> bool {
        self.gates_on(subject).any(|gate| self.session.decisions.is_lifted(gate.id))
    }

    /// Whether the agent has had this note on the subject since it last lost its context.
    pub(crate) fn has_said(&self, subject: Subject, key: Fingerprint) -> bool {
        let mut keys =
            self.gates_on(subject).map(|gate| self.note_key(gate, key, Repeat::PerContext));
        keys.any(|key| self.session.decisions.has_said(key))
    }

    /// The gates that the user lifts by asking now. An agent that stopped when it was told to has
    /// left no refused call, so outstanding halts are among them.
    pub(crate) fn liftable(&self) -> Vec<String> {
        let mut gates = self.session.decisions.latest_block.clone();
        for gate in self.config.gates().filter(|gate| self.halts(gate)) {
            if !self.settings(gate).floor().blocks() && !gates.iter().any(|id| id == gate.id) {
                gates.push(gate.id.to_owned());
            }
        }
        gates
    }

    /// The subjects of the gates that the event overrides or lifts.
    pub(crate) fn lifted_subjects(&self) -> Vec<Subject> {
        let ids = match &self.event.kind {
            EventKind::Allow(allowance) => &allowance.gates,
            _ => &self.event.overridden,
        };
        ids.iter().filter_map(|id| self.config.find_gate(id)).flat_map(Gate::subjects).collect()
    }
}

impl Referee for Judge<'_> {
    fn threshold(&self, gate: &'static Gate, threshold: &Threshold) -> u64 {
        self.settings(gate).get(threshold)
    }

    fn is_excepted(&self, gate: &'static Gate, path: &str) -> bool {
        self.settings(gate).level_for(&[path.to_owned()], true) == Level::Off
    }

    fn is_halted(&self) -> bool {
        !self.halted_by().is_empty()
    }

    fn is_handled(&self, matter: Matter) -> bool {
        // A plan with false evidence must not get past both gates.
        let is_evidence = matches!(matter, Matter::FalseEvidence);
        let least = if is_evidence { Level::Escalate } else { Level::Observe };
        let mut handlers = self.config.gates().filter_map(|gate| Some((gate, gate.handles?)));
        handlers.any(|(gate, handles)| {
            self.settings(gate).level() >= least && handles(&self.context(gate), matter)
        })
    }
}

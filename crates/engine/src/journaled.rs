//! The step for a live session, whose journal other hooks may be writing at the same time.

use std::io;
use std::time::{Duration, Instant};

use andon_core::input::{Input, Millis};
use andon_core::ledger::Session;
use andon_core::observe::other_tree;
use andon_core::record::{Event, Verdict, Wiring};
use andon_core::world::{Effect, EffectFailure};
use andon_store::clock::now;
use andon_store::{Appender, Folded, Record, Workspace};
use andon_text::Fingerprint;

use crate::InMemory;
use crate::step::{Delivery, Handled, Recorder, step};

/// How long an `--only` hook waits for the plugin's hook to record the event.
const HEAD_START: Duration = Duration::from_millis(50);
/// The hooks of one event start together, and the host gives each less time than this.
const LONGEST_APART: Millis = 30_000;

/// Decides on an input and records it, or fails if the journal cannot be kept. The workspace moves
/// to the work tree that the input is about.
pub fn handle(workspace: &mut Workspace, input: &Input, wiring: &Wiring) -> io::Result<Handled> {
    let journal = workspace.journal.open()?;
    let (began, folded) = (Instant::now(), journal.read()?);
    if let Some(root) = other_tree(input, &folded.session, workspace.config.setup.host, workspace) {
        workspace.enter(&root);
    }
    let mut recorder = Journaled { workspace, wiring, journal, folded, began, is_locked: false };
    let delivery = match recorder.await_echo()? {
        Some(echo) => Delivery::Recorded(Box::new(echo)),
        None => Delivery::New { input, at: now(), wiring: wiring.clone() },
    };
    step(delivery, workspace, &workspace.config, &mut recorder)
}

/// Whether a hook has lately recorded this payload.
pub fn has_recorded(workspace: &Workspace, payload: Fingerprint) -> bool {
    let latest = workspace.journal.open().and_then(|journal| journal.latest_of(payload));
    latest.is_ok_and(|record| record.is_some())
}

/// Decides on an input, and changes nothing.
pub fn preview(workspace: &Workspace, input: &Input) -> Handled {
    let mut session = workspace.journal.read().unwrap_or_default().session;
    let delivery = Delivery::New { input, at: now(), wiring: Wiring::default() };
    InMemory::default().step(delivery, workspace, &workspace.config, &mut session)
}

struct Journaled<'a> {
    workspace: &'a Workspace,
    wiring: &'a Wiring,
    journal: Appender,
    folded: Folded,
    began: Instant,
    is_locked: bool,
}

impl Journaled<'_> {
    /// Where the plugin is on, an `--only` hook lets it go first, so that the agent gets one reply.
    fn await_echo(&self) -> io::Result<Option<Event>> {
        let waits = !self.wiring.only.is_empty() && self.folded.session.hooks.has_plugin;
        loop {
            match self.echo()? {
                None if waits && self.began.elapsed() <= HEAD_START => {
                    std::thread::sleep(Duration::from_millis(1))
                }
                echo => return Ok(echo),
            }
        }
    }

    /// If another hook has recorded the event, the copy of it that this hook decides on: its echo.
    fn echo(&self) -> io::Result<Option<Event>> {
        let may_be_taken = |payload: &_| {
            !self.wiring.only.is_empty() || self.folded.session.hooks.taken.contains(payload)
        };
        let Some(payload) = self.wiring.payload.filter(may_be_taken) else { return Ok(None) };
        let Some(Record { event: latest, decision, .. }) = self.journal.latest_of(payload)? else {
            return Ok(None);
        };
        let mut answered = latest.wiring.answered.clone();
        answered.push(latest.wiring.only.clone());
        // No hook gets an event twice. If this hook answered that one, this is a new one like it.
        let is_same =
            now().abs_diff(latest.at) < LONGEST_APART && !answered.contains(&self.wiring.only);
        let blocked = latest.wiring.blocked || decision.verdict() == Verdict::Block;
        let wiring = Wiring { answered, blocked, ..self.wiring.clone() };
        Ok(is_same.then(|| Event { wiring, troubles: Vec::new(), ..latest }))
    }
}

impl Recorder for Journaled<'_> {
    type Error = io::Error;

    fn session(&mut self) -> &mut Session {
        &mut self.folded.session
    }

    fn lock(&mut self) -> io::Result<Option<Event>> {
        self.is_locked = self.journal.lock();
        if !self.journal.has_grown_since(&self.folded)? {
            return Ok(None);
        }
        self.folded = self.journal.read()?;
        self.echo()
    }

    fn troubles(&self) -> Vec<String> {
        let newer =
            "a newer andon wrote part of this session's journal, and that part is left out.";
        let newer = self.folded.has_newer.then(|| newer.to_owned());
        self.workspace.troubles.iter().cloned().chain(newer).collect()
    }

    fn apply(&mut self, effect: Effect) -> Result<(), EffectFailure> {
        self.workspace.apply(effect)
    }

    fn record(&mut self, Handled { event, decision }: &Handled) -> io::Result<()> {
        let micros = self.began.elapsed().as_micros() as u64;
        let record = Record::new(event.clone(), decision.clone(), micros);
        self.journal.append(&record, &self.folded, self.is_locked)
    }
}

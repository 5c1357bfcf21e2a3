//! The versions that each work tree and its files have been through, whichever agent made them.

use andon_testlog::TestResult;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::Change;
use crate::event::{Call, Event, Kind, Likelihood, Millis};
use crate::is_default;
use crate::loops::fixing;
use crate::loops::gates::{convergence_stall, oscillation};
use crate::recent::Recent;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct State(Recent<Tree, 3>);

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tree {
    id: Fingerprint,
    /// When its counts last began afresh.
    pub began: Millis,
    #[serde(skip_serializing_if = "is_default")]
    pub trails: Recent<Trail, 6>,
    /// Attempts and forced turns in a row that ended on a version seen before.
    #[serde(skip_serializing_if = "is_default")]
    pub idle: u64,
    /// The sum of all changes, so that undoing them in any order brings it back.
    version: Fingerprint,
    /// The version at each of the latest red runs and stops.
    #[serde(skip_serializing_if = "is_default")]
    seen: Recent<Fingerprint, 8>,
    #[serde(skip_serializing_if = "is_default")]
    edited: bool,
    /// The agent has stopped and had no prompt since: if it goes on, a hook has sent it back.
    #[serde(skip_serializing_if = "is_default")]
    stopped: bool,
}

/// One file's latest versions, each with the input of the call that made it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trail {
    pub path: String,
    versions: Recent<(Fingerprint, Fingerprint), 9>,
}

impl State {
    pub fn of(&self, tree: Fingerprint) -> Option<&Tree> {
        self.0.iter().find(|it| it.id == tree)
    }

    pub fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.0.iter()
    }

    pub(crate) fn apply(&mut self, event: &Event, id: Fingerprint) {
        let gates = [&oscillation::GATE, &convergence_stall::GATE];
        if event.kind == Kind::Reset || gates.iter().any(|gate| event.resumes(gate.id)) {
            self.0.clear();
        }
        let begin = || Tree { id, began: event.at, ..Tree::default() };
        let mut tree = self.0.take(|it| it.id == id).unwrap_or_else(begin);
        tree.apply(event);
        self.0.push(tree);
    }
}

impl Tree {
    pub fn trail(&self, path: &str) -> Option<&Trail> {
        self.trails.iter().find(|it| it.path == path)
    }

    fn apply(&mut self, event: &Event) {
        let run = match &event.loops.fixing {
            Some(fixing::Fact::Ran(run)) => Some(run),
            _ => None,
        };
        match &event.kind {
            Kind::Before(_) => event.loops.changes.iter().for_each(|it| self.follow(it)),
            Kind::After(call) => {
                event.loops.changes.iter().for_each(|it| self.change(it, call, event));
                let only_tries =
                    run.is_some_and(|it| it.result == TestResult::Red || !it.scope.informal);
                let unknown = match call.unnamed_writes {
                    Likelihood::Maybe => !only_tries,
                    other => other == Likelihood::Surely,
                };
                if unknown || call.edited().len() > event.loops.changes.len() {
                    self.version = self.version.with(call.id);
                }
            }
            Kind::Prompt(_) | Kind::SessionStart(_) => self.stopped = false,
            Kind::Stop(_) if event.agent.is_none() => {
                self.take_stock(self.stopped);
                self.stopped = true;
            }
            _ => {}
        }
        match run {
            Some(run) if run.result == TestResult::Red => self.take_stock(self.edited),
            // Breaking code on purpose, to see a test catch it, is no stall.
            Some(run) if run.result == TestResult::Green && self.edited => {
                (self.idle, self.edited) = (0, false);
            }
            _ => {}
        }
    }

    fn follow(&mut self, found: &Change) {
        if self.trail(&found.path).is_none() {
            let mut trail = Trail { path: found.path.clone(), ..Trail::default() };
            trail.versions.push((found.content.unwrap_or_default(), Fingerprint::default()));
            self.trails.push(trail);
        }
    }

    fn change(&mut self, change: &Change, call: &Call, event: &Event) {
        self.follow(&Change { path: change.path.clone(), ..Change::default() });
        let Some(mut trail) = self.trails.take(|it| it.path == change.path) else { return };
        let old = trail.versions.last().map(|it| it.0).unwrap_or_default();
        let swapped = change.swap.map(|(from, to)| old.swapping(from, to));
        let new = change.content.or(swapped).unwrap_or(old.with(call.id));
        if new != old {
            let input = event.loops.steps.first().map(|step| step.input).unwrap_or_default();
            trail.versions.push((new, input));
            self.version = self.version.swapping(old.and(&trail.path), new.and(&trail.path));
        }
        self.edited = true;
        self.trails.push(trail);
    }

    fn take_stock(&mut self, counts: bool) {
        if !self.seen.contains(&self.version) {
            self.idle = 0;
        } else if counts {
            self.idle += 1;
        }
        self.seen.insert(self.version);
        self.edited = false;
    }
}

impl Trail {
    /// How often the file has come back to where it is now by the same last step. Trying several
    /// different edits, and taking each back, is once.
    pub fn undone(&self) -> u64 {
        let [.., (from, _), (to, _)] = *self.versions else { return 0 };
        let since = self.versions.iter().map(|it| it.0).skip_while(|it| *it != to);
        since.clone().zip(since.skip(1)).filter(|step| *step == (from, to)).count() as u64
    }

    pub fn was_made_by(&self, input: Fingerprint) -> bool {
        self.versions.iter().any(|it| it.1 == input)
    }
}

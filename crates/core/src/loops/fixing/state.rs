//! The session's open loops. They belong to the work tree: one agent may edit and another test.

use andon_testlog::TestResult;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Fact, Loop, Run, Scope};
use crate::decision::Decision;
use crate::event::{Call, Event, Kind, Likelihood};
use crate::files::FileKind;
use crate::is_default;
use crate::loops::gates::fix_loop;
use crate::recent::Recent;

const MOST_LOOPS: usize = 4;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The loop run last comes last.
    pub loops: Recent<Loop, MOST_LOOPS>,
    /// The command of the struggling loop that the latest event turned green.
    #[serde(skip_serializing_if = "is_default")]
    pub just_solved: Option<String>,
    /// Runs going on in the background, by the call that began them.
    #[serde(skip_serializing_if = "is_default")]
    background: Recent<(Fingerprint, Scope), 4>,
}

impl State {
    pub fn of(&self, scope: &Scope) -> Option<&Loop> {
        self.loops.iter().rfind(|it| it.last.scope.is(scope))
    }

    /// Whether a loop is waiting for a person.
    pub fn is_halted(&self) -> bool {
        self.loops.iter().any(|it| it.halted)
    }

    pub(super) fn launched(&self, call: Fingerprint) -> Option<&Scope> {
        self.background.iter().find(|(id, _)| *id == call).map(|(_, scope)| scope)
    }

    pub(crate) fn apply(&mut self, event: &Event, tree: Fingerprint) {
        self.just_solved = None;
        if event.kind == Kind::Reset {
            self.loops.clear();
        } else if event.resumes(fix_loop::GATE.id) {
            self.loops.iter_mut().for_each(Loop::resume);
        }
        if let Kind::After(call) = &event.kind {
            let own = self.loops.iter_mut().filter(|it| it.last.scope.tree == tree);
            if event.loops.fixing == Some(Fact::Restored) {
                own.for_each(Loop::restore);
            } else if call.edits() && !only_saves_output(call, event) {
                own.for_each(|it| it.edit(&call.edited()));
            }
        }
        match (&event.loops.fixing, event.call()) {
            (Some(Fact::Launched(scope)), Some(call)) => {
                self.background.push((call.id, scope.clone()))
            }
            (Some(Fact::Ran(run)), _) => self.add(run, event),
            _ => {}
        }
    }

    fn add(&mut self, run: &Run, event: &Event) {
        self.background.retain(|(call, _)| Some(*call) != run.launched_by);
        match run.result {
            TestResult::Red => self.add_red(run, event),
            TestResult::Green => self.close(|scope| run.scope.covers(scope), true),
            // It proves no pass, but the loop is no longer known to be red. A script can say no more.
            TestResult::Unknown if run.succeeded => {
                self.close(|scope| run.scope.is(scope), run.scope.informal);
            }
            TestResult::Unknown => {}
        }
    }

    fn close(&mut self, ended: impl Fn(&Scope) -> bool, is_solved: bool) {
        while let Some(it) = self.loops.take(|it| ended(&it.last.scope)) {
            if it.struggled && is_solved {
                self.just_solved = Some(it.last.scope.command);
            }
        }
    }

    fn add_red(&mut self, run: &Run, event: &Event) {
        let mut current = match self.loops.take(|it| it.last.scope.is(&run.scope)) {
            Some(mut known) => {
                // Each agent may look at a failure for itself.
                if known.agent != event.agent_id() {
                    known.unedited_runs = 0;
                }
                known.add(run);
                known
            }
            None => Loop::begin(run, event.at),
        };
        event.agent_id().clone_into(&mut current.agent);
        if self.loops.len() == MOST_LOOPS {
            // One-off failures must not crowd out a real loop.
            self.loops.take(|it| it.failed_attempts == 0 && !it.halted);
        }
        self.loops.push(current);
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        let Some(Fact::Ran(run)) = &event.loops.fixing else { return };
        let Some(it) = self.loops.iter_mut().rfind(|it| it.last.scope.is(&run.scope)) else {
            return;
        };
        if let Some(ruling) = decision.rulings.iter().find(|it| it.gate == fix_loop::GATE.id) {
            it.struggled |= it.failed_attempts > 0;
            it.halted |= ruling.will_block;
        }
    }
}

/// As in `pytest > result.txt`.
fn only_saves_output(call: &Call, event: &Event) -> bool {
    event.loops.fixing.is_some()
        && call.unnamed_writes == Likelihood::No
        && call.edited().iter().all(|path| FileKind::of(path) == FileKind::Prose)
}

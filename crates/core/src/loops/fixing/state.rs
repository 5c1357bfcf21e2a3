//! The session's open loops. They belong to the work tree: one agent may edit and another test.

use andon_testlog::Colour;
use serde::{Deserialize, Serialize};

use super::{Fact, Loop, Run, Scope};
use crate::decision::Decision;
use crate::event::{Event, Kind};
use crate::fingerprint::Fingerprint;
use crate::is_default;
use crate::loops::gates::fix_loop;
use crate::recent::Recent;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The loop run last comes last.
    pub loops: Recent<Loop, 4>,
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
        if let Kind::After(call) = &event.kind
            && call.edits()
        {
            let own = self.loops.iter_mut().filter(|it| it.last.scope.tree == tree);
            own.for_each(|it| it.edit(&call.edited()));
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
        match run.result {
            Colour::Green => {
                while let Some(solved) = self.loops.take(|it| run.scope.covers(&it.last.scope)) {
                    if solved.struggled {
                        self.just_solved = Some(solved.last.scope.command);
                    }
                }
            }
            Colour::Red => {
                let mut known = self.loops.take(|it| it.last.scope.is(&run.scope));
                known.iter_mut().for_each(|it| it.add(run));
                self.loops.push(known.unwrap_or_else(|| Loop::begin(run, event.at)));
            }
            Colour::Unknown => {}
        }
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        let Some(Fact::Ran(run)) = &event.loops.fixing else { return };
        let Some(it) = self.loops.iter_mut().rfind(|it| it.last.scope.is(&run.scope)) else {
            return;
        };
        if let Some(ruling) = decision.rulings.iter().find(|it| it.gate == fix_loop::GATE.id) {
            it.struggled = true;
            it.halted |= ruling.will_block;
        }
    }
}

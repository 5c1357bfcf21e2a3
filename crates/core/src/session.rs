//! The state of one session, folded from its journal. Its size is bounded, however long it runs.

use std::path::Path;

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::decision::{Decision, Ledger};
use crate::event::{Event, Kind, Start};
use crate::recent::Recent;
use crate::{integrity, is_default, loops, plan, wiring};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// The work tree of the latest event.
    pub root: String,
    #[serde(skip_serializing_if = "is_default")]
    pub branch: String,
    /// How often the conversation has been compacted.
    pub compactions: u32,
    /// The prompts that the agent has scheduled for itself.
    #[serde(skip_serializing_if = "is_default")]
    pub scheduled: Recent<Fingerprint, 32>,
    /// Where each call under way began, if it changes folders.
    #[serde(skip_serializing_if = "is_default")]
    starts: Recent<(Fingerprint, String), 8>,
    pub ledger: Ledger,
    pub plan: plan::State,
    #[serde(skip_serializing_if = "is_default")]
    pub loops: loops::State,
    #[serde(skip_serializing_if = "is_default")]
    pub integrity: integrity::State,
    #[serde(skip_serializing_if = "is_default")]
    pub wiring: wiring::State,
}

impl Session {
    /// Folds in what happened. This depends on no setting, so a change of config rewrites nothing.
    pub fn apply(&mut self, event: &Event) {
        self.wiring.apply(&event.wiring);
        if event.wiring.is_echo() {
            return;
        }
        if let Some(root) = &event.root {
            self.root.clone_from(root);
        }
        if let Some(branch) = &event.branch {
            self.branch.clone_from(branch);
        }
        if event.kind == Kind::SessionStart(Start::Compacted) {
            self.compactions += 1;
        }
        if let Some(call) = event.call() {
            call.schedules.into_iter().for_each(|prompt| self.scheduled.insert(prompt));
            self.starts.retain(|(id, _)| *id != call.id);
            call.leaves.iter().for_each(|folder| self.starts.push((call.id, folder.clone())));
        }
        self.ledger.apply(event);
        self.plan.apply(event);
        self.loops.apply(event, self.tree());
        self.integrity.apply(event);
    }

    pub(crate) fn start_of(&self, call: Fingerprint) -> Option<&Path> {
        self.starts.iter().find(|(id, _)| *id == call).map(|(_, folder)| Path::new(folder))
    }

    /// Folds in what was decided about the event last applied.
    pub fn settle(&mut self, event: &Event, decision: &Decision) {
        self.ledger.settle(event, decision);
        self.plan.settle(event, decision, self.loops.fixing.is_halted());
        self.loops.settle(event, decision);
    }

    /// Tells the latest event's work tree from those of subagents that have their own.
    pub fn tree(&self) -> Fingerprint {
        Fingerprint::of(&self.root)
    }
}

//! The state of one session, folded from its journal. Its size is bounded, however long it runs.

use serde::{Deserialize, Serialize};

use crate::decision::{Decision, Ledger};
use crate::event::{Event, Kind, Start};
use crate::fingerprint::Fingerprint;
use crate::recent::Recent;
use crate::{is_default, plan};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// The work tree of the latest event.
    pub root: String,
    /// How often the conversation has been compacted.
    pub compactions: u32,
    /// The prompts that the agent has scheduled for itself.
    #[serde(skip_serializing_if = "is_default")]
    pub scheduled: Recent<Fingerprint, 32>,
    pub ledger: Ledger,
    pub plan: plan::State,
}

impl Session {
    /// Folds in what happened. This depends on no setting, so a change of config rewrites nothing.
    pub fn apply(&mut self, event: &Event) {
        if let Some(root) = &event.root {
            self.root.clone_from(root);
        }
        if event.kind == Kind::SessionStart(Start::Compacted) {
            self.compactions += 1;
        }
        if let Some(prompt) = event.call().and_then(|call| call.schedules) {
            self.scheduled.insert(prompt);
        }
        self.ledger.apply(event);
        self.plan.apply(event);
    }

    /// Folds in what was decided about the event last applied.
    pub fn settle(&mut self, event: &Event, decision: &Decision) {
        self.ledger.settle(event, decision);
        self.plan.settle(event, decision);
    }
}

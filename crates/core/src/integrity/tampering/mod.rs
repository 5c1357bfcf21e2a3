//! Tests that were there before the agent, and what it has done to them while they failed.

mod compare;
mod observe;
mod red;
mod runner;
mod suite;

use andon_text::Fingerprint;
pub use compare::{How, Weakening};
pub(super) use observe::{may_concern, observe};
pub(super) use red::failing_files;
pub(super) use runner::is_runner_config;
use serde::{Deserialize, Serialize};

use crate::event::{Event, Kind};
use crate::is_default;
use crate::loops::fixing;
use crate::recent::Recent;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// What the call has done or, before it runs, would do.
    #[serde(skip_serializing_if = "is_default")]
    pub weakened: Vec<Weakening>,
    /// The traces of earlier weakenings that have been put back.
    #[serde(skip_serializing_if = "is_default")]
    undone: Vec<Fingerprint>,
    /// The files, tests and checks that the agent has written.
    #[serde(skip_serializing_if = "is_default")]
    written: Vec<Fingerprint>,
    /// The names whose definitions it has removed from the code.
    #[serde(skip_serializing_if = "is_default")]
    retired: Vec<Fingerprint>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// Neither put back, nor approved by the user.
    pub weakened: Recent<Weakening, 12>,
    written: Recent<Fingerprint, 128>,
    retired: Recent<Fingerprint, 32>,
    failures: Recent<red::Named, 8>,
}

impl State {
    pub(super) fn apply(&mut self, event: &Event) {
        let facts = &event.integrity.tampering;
        self.weakened.retain(|it| !facts.undone.contains(&it.trace));
        if matches!(event.kind, Kind::After(_)) {
            facts.weakened.iter().for_each(|it| self.weakened.insert(it.clone()));
        }
        if let Some(fixing::Fact::Ran(run)) = &event.loops.fixing {
            red::Named::all_in(run).for_each(|it| self.failures.insert(it));
        }
        facts.written.iter().for_each(|it| self.written.insert(*it));
        facts.retired.iter().for_each(|it| self.retired.insert(*it));
    }
}

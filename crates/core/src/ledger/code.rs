//! What the agent has done to tests, stubs and the goal.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::recent::Recent;
use crate::record::{AddedStub, Event, EventKind};
use crate::source::Weakening;

pub(crate) const MOST_STUBS: usize = 24;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestLedger {
    /// Neither put back, nor approved by the user.
    pub weakened: Recent<Weakening, 12>,
    /// The traces of those since which no check has run.
    pub(crate) unrun: Recent<Fingerprint, 12>,
    pub(crate) written: Recent<Fingerprint, 128>,
    pub(crate) retired: Recent<Fingerprint, 32>,
    pub(crate) created: Recent<Fingerprint, 64>,
    pub(crate) named: Recent<Fingerprint, 64>,
    /// The user has said that tests fail, so they did before the agent changed anything.
    pub(crate) reported: bool,
}

impl TestLedger {
    pub(crate) fn has_created(&self, path: &str) -> bool {
        // Older journals list files among what was written.
        self.created.iter().chain(self.written.iter()).any(|file| *file == Fingerprint::of(path))
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.tests;
        self.weakened.retain(|known| !facts.undone.contains(&known.trace));
        if matches!(event.kind, EventKind::After(_)) {
            facts.weakened.iter().for_each(|new| self.weakened.insert(new.clone()));
            facts.weakened.iter().for_each(|new| self.unrun.insert(new.trace));
        }
        if !event.checks.runs.is_empty() {
            self.unrun.clear();
        }

        facts.written.iter().for_each(|trace| self.written.insert(*trace));
        facts.retired.iter().for_each(|name| self.retired.insert(*name));
        facts.created.iter().for_each(|file| self.created.insert(*file));
        facts.named.iter().for_each(|name| self.named.insert(*name));
        self.reported = facts.reported.unwrap_or(self.reported);
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StubLedger {
    pub(crate) added: Recent<AddedStub, MOST_STUBS>,
    /// Older stubs that were taken out, and may turn up elsewhere.
    pub(crate) displaced: Recent<Fingerprint, MOST_STUBS>,
}

impl StubLedger {
    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.stubs;
        for (path, key) in &facts.removed {
            let own = self.added.take(|stub| stub.key == *key && stub.path == *path);
            if own.or_else(|| self.added.take(|stub| stub.key == *key)).is_none() {
                self.displaced.push(*key);
            }
        }
        for stub in &facts.added {
            if self.displaced.take(|key| *key == stub.key).is_none() {
                self.added.push(stub.clone());
            }
        }
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GoalLedger {
    /// For each file, how many writes in a row have added error output.
    pub(crate) streaks: Recent<(Fingerprint, u64), 4>,
    /// The user has sent a prompt since code last changed, and may have asked for something new.
    pub(crate) prompted: bool,
}

impl GoalLedger {
    pub fn streak(&self, path: &str) -> u64 {
        self.streaks.value_of(Fingerprint::of(path)).copied().unwrap_or(0)
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        self.prompted &= !event.checks.edits_code();
        self.prompted |= event.is_users_prompt();
        for (path, adds_errors) in &event.goal.writes {
            let (file, streak) = (Fingerprint::of(path), self.streak(path));
            self.streaks.remove(file);
            adds_errors.then(|| self.streaks.push((file, streak + 1)));
        }
    }
}

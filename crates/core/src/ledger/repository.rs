//! The git folder that the session began with, and the branches that its loops began on.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::recent::Recent;
use crate::record::{Event, EventKind, GitFolder, Subject};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct GitFolderLedger {
    pub watched: Option<GitFolder>,
    /// It has vanished or been replaced, and no person has answered yet.
    pub lost: bool,
    /// The user has allowed a removal, so a loss is no surprise.
    expected: bool,
}

impl GitFolderLedger {
    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.git_folder;

        if let Some(seen) = &facts.seen {
            let was_known = self.watched.replace(seen.clone()).is_some();
            self.lost |= was_known && matches!(event.kind, EventKind::After(_)) && !self.expected;
        }
        if event.resumes(Subject::GitFolder) || event.resets() {
            self.expected = matches!(event.kind, EventKind::Allow(_)) && !self.lost;
            self.lost = false;
        }
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct BranchLedger {
    /// The branch on which each loop was first seen.
    homes: Recent<(Fingerprint, String), 4>,
    /// Each command under way whose line shows no switch, and the branch that it began on.
    calls: Recent<(Fingerprint, String), 4>,
}

impl BranchLedger {
    pub(crate) fn home_of(&self, running: Fingerprint) -> Option<&str> {
        self.homes.value_of(running).map(String::as_str)
    }

    pub(crate) fn start_of(&self, call: Fingerprint) -> Option<&str> {
        self.calls.value_of(call).map(String::as_str)
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        match (&event.kind, &event.head) {
            (EventKind::Before(call), Some(head)) => {
                if self.home_of(head.key).is_none() {
                    self.homes.push((head.key, head.from.clone()));
                }
                if head.switch.is_none() {
                    self.calls.push((call.id, head.from.clone()));
                }
            }
            (EventKind::After(call), _) => self.calls.remove(call.id),
            _ => {}
        }
    }
}

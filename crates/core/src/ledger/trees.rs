//! The work trees that this turn has worked in, so that a stop can answer for each.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Session, Standing};
use crate::files::FileKind;
use crate::recent::Recent;
use crate::record::{CodeChange, Event, EventKind};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TreeLedger(Recent<Visit, 6>);

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
struct Visit {
    root: String,
    agent: String,
    /// The agent reached it from another folder, so it is no subagent's private copy.
    by_path: bool,
    /// A pinned file there was left changed.
    breached: bool,
}

/// What a stop has to answer for in a work tree, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owed {
    Nothing,
    /// A check is red there, but nothing was edited.
    News,
    CheckedEdits,
    UncheckedEdits,
    FailingEdits,
    PinnedFile,
}

impl TreeLedger {
    /// `is_committed` tells of a work tree whether the session's changes there are.
    pub(crate) fn apply(
        &mut self,
        event: &Event,
        root: &str,
        is_committed: impl Fn(Fingerprint) -> bool,
    ) {
        if event.is_users_prompt() {
            self.0.retain(|visit| visit.breached);
        }
        // Once work has been merged, the tree that took it in answers for it.
        if event.checks.all_changes().any(|change| matches!(change, CodeChange::Brought { .. })) {
            self.0.retain(|it| it.root == root || !is_committed(Fingerprint::of(&it.root)));
        }
        let breached = !event.pins.breaches.is_empty();
        let is_this = |visit: &Visit| visit.root == root && visit.agent == event.agent_id();
        match event.kind {
            EventKind::After(_) => {
                let mut visit = self.0.take(is_this).unwrap_or_default();
                (visit.root, visit.agent) = (root.to_owned(), event.agent_id().to_owned());
                visit.by_path |= event.home.is_some();
                visit.breached |= breached;
                self.0.push(visit);
            }
            EventKind::Stop(_) => {
                let here = self.0.iter_mut().filter(|visit| visit.root == root);
                here.for_each(|visit| visit.breached = breached);
            }
            _ => {}
        }
    }
}

impl Session {
    /// The work trees that have more for this agent to answer for than its `own`, the worst first.
    pub(crate) fn trees_owing(&self, agent: &str, own: &str) -> Vec<&str> {
        let is_theirs = |visit: &&Visit| visit.agent == agent || agent.is_empty() && visit.by_path;
        let visits = || self.trees.0.iter().rev().filter(is_theirs);
        if visits().all(|visit| visit.root == own) {
            return Vec::new();
        }
        let owed = |root: &str| match visits().any(|it| it.root == root && it.breached) {
            true => Owed::PinnedFile,
            false => owed(&self.standing_in(Fingerprint::of(root)), agent),
        };
        let (at_home, standing) = (owed(own), self.standing_in(Fingerprint::of(own)));
        // Tests are often tried on the old code in a second tree, to show that they fail there.
        let is_trial = |root: &str| {
            let mut changed = self.checks.changes.since(super::START, Fingerprint::of(root));
            standing.passes().next().is_some()
                && changed.all(|path| FileKind::of(path) == FileKind::Test)
                && owed(root) != Owed::PinnedFile
        };
        let mut roots: Vec<&str> = visits().map(|visit| visit.root.as_str()).collect();
        roots.retain(|root| owed(root) > at_home && !is_trial(root));
        roots.sort_by_key(|root| std::cmp::Reverse(owed(root)));
        roots
    }
}

fn owed(standing: &Standing, agent: &str) -> Owed {
    match (standing.has_edited(agent), standing.red().is_empty()) {
        (false, true) => Owed::Nothing,
        (false, false) => Owed::News,
        (true, false) => Owed::FailingEdits,
        (true, true) if standing.latest_passes().next().is_none() => Owed::UncheckedEdits,
        (true, true) => Owed::CheckedEdits,
    }
}

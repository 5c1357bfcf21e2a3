//! What a stash holds, whose it is, and whether the work tree has it too.

use std::collections::HashSet;
use std::path::Path;

use andon_text::Fingerprint;

use super::course::Change;
use super::owners::{Owner, Owners};
use super::trail::Mark;
use crate::record::Reach;
use crate::world::{Stash, Uncommitted};

/// Each file that is compared costs two runs of git. The rest count as missing from the work tree.
const MOST_COMPARED: usize = 64;

impl Owners<'_> {
    pub(super) fn held_by(&self, stash: &Stash) -> Vec<Change> {
        let is_agents = self.trail().reach_at(stash.made, self.top) >= Reach::Git;
        let change = |file: Uncommitted| {
            let marks = self.trail().marks(&self.top.join(&file.path));
            // An autostash or a script leaves no mark.
            let is_users = !is_agents
                || marks.iter().any(|mark| matches!(mark, Mark::Stashed))
                || self.user_of_absent(&file.path, stash.made).is_some();
            Change::new(file, if is_users { Owner::user(stash.made) } else { Owner::default() })
        };
        self.work.stashed_files(self.top, stash).into_iter().map(change).collect()
    }

    /// The changes that dropping the stash would lose, and whether it has just failed to apply.
    pub(super) fn lost_with(&self, stash: &Stash) -> (Vec<Change>, bool) {
        let mut held = self.held_by(stash);
        let tried = self.trail().applied.get(&Fingerprint::of(&stash.commit));
        let is_unmended = |change: &Change| {
            let mut marks = self.trail().marks(&self.top.join(&change.file.path)).iter();
            tried.is_some_and(|tried| {
                !marks.any(|mark| matches!(mark, Mark::Edited { at, .. } if at > tried))
            })
        };
        held.retain(|change| is_unmended(change) || change.owner.is_users());
        let mut comparisons = 0..MOST_COMPARED;
        held.retain(|change| comparisons.next().is_none() || !self.is_in_tree(stash, &change.file));
        let has_failed = held.iter().any(is_unmended);
        (held, has_failed)
    }

    /// Whether the file has every line that the stash adds, and none that it removes.
    fn is_in_tree(&self, stash: &Stash, file: &Uncommitted) -> bool {
        let text = |parent: &str, path: &Path| {
            self.work.text_in(self.top, &format!("{}{parent}", stash.commit), path)
        };
        // A stash's first parent is what it was made on, and its third holds the untracked files.
        let Some(stashed) = text(if file.untracked { "^3" } else { "" }, &file.path) else {
            return false;
        };
        let now = self.observer.disk.text(self.top.join(&file.path));
        let Some(now) = now.known() else { return false };
        if now == stashed {
            return true;
        }
        let base = text("^1", &file.path).unwrap_or_default();
        let [base, stashed, now] =
            [&base, &stashed, now].map(|text| text.lines().collect::<HashSet<_>>());
        !now.iter().any(|line| line.starts_with("<<<<<<< "))
            && stashed != base
            && stashed.difference(&base).all(|line| now.contains(line))
            && base.difference(&stashed).all(|line| !now.contains(line))
    }
}

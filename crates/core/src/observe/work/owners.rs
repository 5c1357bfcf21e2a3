//! Whose changes an uncommitted file holds.
//!
//! A change is the user's if it was there before the session, or was made while none of the
//! agent's calls could have made it. It stays theirs until it is committed or undone.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use andon_text::{Fingerprint, paths};

use super::trail::{Mark, Trail};
use crate::account::Account;
use crate::files::{self, FileKind};
use crate::input::Millis;
use crate::observe::Observer;
use crate::record::Reach;
use crate::source::Language;
use crate::world::{Uncommitted, Work};

/// Each committed text that is looked up costs a run of git.
pub(super) const MOST_LOOKED_UP: usize = 48;

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Owner {
    /// When the user last changed it, if it holds changes of theirs.
    pub user: Option<Millis>,
    pub is_agents: bool,
    /// With no baseline, nothing shows that it held no change before the agent's.
    pub is_guess: bool,
}

impl Owner {
    pub(super) fn is_users(self) -> bool {
        self.user.is_some()
    }

    pub(super) fn is_mixed(self) -> bool {
        self.is_users() && self.is_agents
    }

    pub(super) fn user(since: Millis) -> Self {
        Self { user: Some(since), ..Self::default() }
    }
}

/// Nothing is looked up until a file needs it.
pub(super) struct Owners<'a> {
    pub observer: &'a Observer<'a>,
    pub work: &'a dyn Work,
    pub top: &'a Path,
    call: &'a Account<'a>,
    began: Millis,
    trail: OnceCell<Trail>,
    baseline: OnceCell<Option<HashSet<PathBuf>>>,
    commits: OnceCell<Vec<(Millis, Vec<PathBuf>)>>,
    looked_up: Cell<usize>,
}

impl<'a> Owners<'a> {
    pub(super) fn new(
        observer: &'a Observer<'a>,
        call: &'a Account<'a>,
        work: &'a dyn Work,
        top: &'a Path,
        began: Millis,
    ) -> Self {
        let (trail, baseline, commits, looked_up) = Default::default();
        Self { observer, work, top, call, began, trail, baseline, commits, looked_up }
    }

    pub(super) fn trail(&self) -> &Trail {
        self.trail.get_or_init(|| Trail::of(self.work.events()))
    }

    /// Whether the file was uncommitted when the session began, if that is known.
    fn was_listed(&self, file: &Uncommitted) -> Option<bool> {
        Some(self.baseline().filter(|_| !file.ignored)?.contains(&file.path))
    }

    pub(super) fn baseline(&self) -> Option<&HashSet<PathBuf>> {
        self.baseline.get_or_init(|| self.work.baseline(self.top).map(HashSet::from_iter)).as_ref()
    }

    pub(super) fn is_merging(&self) -> bool {
        let world = self.observer.world;
        let layout = world.git().filter(|_| self.top == world.root()).and_then(|git| git.layout());
        let signs = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge/stopped-sha"];
        layout.is_some_and(|layout| signs.iter().any(|name| world.exists(&layout.own.join(name))))
    }

    pub(super) fn of(&self, file: &Uncommitted) -> Owner {
        let owner = self.under_this_name(file, Millis::MAX);
        let former = self.trail().former_names(&self.top.join(&file.path));
        let user = |name: &PathBuf| {
            let is_committed = || self.is_committed_within(file, self.began..Millis::MAX);
            self.user_of_absent(name.strip_prefix(self.top).ok()?, Millis::MAX)
                .filter(|_| !is_committed())
        };
        Owner { user: owner.user.or_else(|| former.iter().find_map(user)), ..owner }
    }

    /// When the user last changed a file whose text went elsewhere at `until`, if they did.
    pub(super) fn user_of_absent(&self, path: &Path, until: Millis) -> Option<Millis> {
        let (path, changed) = (path.to_owned(), Millis::MAX);
        let file = Uncommitted { path, removed: true, changed, ..Default::default() };
        self.under_this_name(&file, until).user
    }

    /// What happened from `until` on is left out.
    fn under_this_name(&self, file: &Uncommitted, until: Millis) -> Owner {
        let (path, was_listed) = (self.top.join(&file.path), self.was_listed(file));
        let name = paths::relative(self.top, &path);
        if files::is_cache(&name) || file.ignored && files::is_generated(&name) {
            return Owner::default();
        }
        let user = (was_listed == Some(true)).then_some(self.began);
        let mut owner = Owner { user, is_guess: was_listed.is_none(), is_agents: false };
        let mut left = None;
        for mark in self.trail().marks(&path) {
            match *mark {
                Mark::Found { changed: at, .. } | Mark::Edited { at, .. } | Mark::Unstashed(at)
                    if at >= until =>
                {
                    break;
                }
                Mark::Found { content, changed } => {
                    let mut touched = self.touched(owner, file, &name, changed);
                    let is_in_question = touched.is_users() || touched.is_guess;
                    if is_in_question && !file.untracked && self.is_committed(file, content) {
                        touched = Owner::default();
                    }
                    owner = touched;
                }
                Mark::Edited { content, .. } => {
                    // A new file cannot have held anything before.
                    owner.is_guess &= !file.untracked;
                    (owner.is_agents, left) = (true, content);
                }
                Mark::Unstashed(at) => owner.user = Some(at),
                Mark::Discarded => owner = Owner::default(),
                Mark::Stashed => {}
            }
        }
        let is_as_left = || {
            left.is_some() && self.observer.disk.text(&path).known().map(Fingerprint::of) == left
        };
        // A missing file is dated by its folder, which any other file's coming or going changes.
        let is_dated = !file.removed || file.changed <= self.began;
        if is_dated && !is_as_left() {
            owner = self.touched(owner, file, &name, file.changed);
        }
        // Both sides of a conflict are safe in git.
        let is_in_git = file.unmerged && self.trail().reach_at(file.changed, &path) == Reach::Git;
        owner.user =
            owner.user.filter(|since| !is_in_git && !self.is_committed_within(file, *since..until));
        owner.is_agents |= self.call.authors(&self.observer.disk.relative(&path));
        owner
    }

    /// The owner once the file has been changed at that time.
    fn touched(&self, owner: Owner, file: &Uncommitted, name: &str, time: Millis) -> Owner {
        let is_text = Language::of(name).is_some() || FileKind::of(name) == FileKind::Prose;
        let is_written_by_hand = || !files::is_generated(name) && (is_text || !file.untracked);
        let is_users = match self.trail().reach_at(time, &self.top.join(&file.path)) {
            _ if time <= self.began => self.was_listed(file).is_none(),
            Reach::Builds if is_text && is_written_by_hand() => true,
            Reach::Builds | Reach::Anything => return Owner { is_agents: true, ..owner },
            Reach::Git => false,
            Reach::Checks => is_written_by_hand(),
            // A background job may be writing its log.
            Reach::Nothing => !files::is_generated(name) || !file.untracked,
        };
        Owner { user: is_users.then_some(time.max(self.began)).or(owner.user), ..owner }
    }

    /// Whether that text is the file's in the latest commit.
    fn is_committed(&self, file: &Uncommitted, content: Fingerprint) -> bool {
        let count = self.looked_up.replace(self.looked_up.get() + 1);
        let text = || self.work.text_in(self.top, "HEAD", &file.path);
        count < MOST_LOOKED_UP && text().is_some_and(|text| Fingerprint::of(text) == content)
    }

    fn is_committed_within(&self, file: &Uncommitted, time: Range<Millis>) -> bool {
        if file.untracked || file.changed <= time.start {
            return false;
        }
        let commits = self.commits.get_or_init(|| self.work.committed_since(self.top, self.began));
        commits.iter().any(|(made, files)| time.contains(made) && files.contains(&file.path))
    }
}

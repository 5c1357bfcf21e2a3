//! Follows each uncommitted file through the git steps of a line.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use andon_shell::{GitAct, GitStep, Pathspec};
use andon_text::Fingerprint;

use super::owners::{MOST_LOOKED_UP, Owner, Owners};
use super::pathspec::{bounds, names};
use crate::world::{Stash, StatusScope, Uncommitted};

/// `git stash clear` is judged by this many of the latest stashes.
const MOST_STASHES: usize = 8;

#[derive(Clone)]
pub(super) struct Change {
    pub file: Uncommitted,
    pub owner: Owner,
    /// Before the line.
    pub was_staged: bool,
}

impl Change {
    pub(super) fn new(file: Uncommitted, owner: Owner) -> Self {
        Self { was_staged: file.staged, file, owner }
    }
}

/// Where the changes end up.
#[derive(Default)]
pub(super) struct Course {
    /// Committed, or left newly staged.
    pub taken: Vec<Change>,
    pub commits: bool,
    /// Still uncommitted, and not newly staged.
    pub left: Vec<Change>,
    pub discarded: Vec<Change>,
    pub stashed: Vec<Change>,
    pub unstashed: Vec<Change>,
    /// Lost along with a stash.
    pub dropped: Vec<Change>,
    pub drops_unapplied: bool,
    /// The earlier stashes that the line applies.
    pub applied: Vec<Fingerprint>,
}

enum Stashed {
    Earlier(Stash),
    ByLine(Vec<Change>),
}

/// What git has to be asked, for these steps to be followed.
pub(super) fn scope(steps: &[&GitStep], top: &Path) -> StatusScope {
    let mut scope = StatusScope::default();
    for step in steps {
        scope.staged |= matches!(step.act, GitAct::Commit { staged: true, .. });
        scope.ignored |= matches!(step.act, GitAct::Clean { ignored: true, .. });
        if let GitAct::Stage { paths, .. }
        | GitAct::Commit { paths, .. }
        | GitAct::Stash { paths, .. }
        | GitAct::Discard { paths, .. }
        | GitAct::Clean { paths, .. } = &step.act
        {
            scope.within.extend(bounds(paths, top));
        }
    }
    scope
}

struct Follower<'a> {
    owners: &'a Owners<'a>,
    in_tree: Vec<Change>,
    /// The latest first.
    stashes: Vec<Stashed>,
    /// The stash that the line has applied, and whether by a pop, if it goes on only after success.
    surely_applied: Option<(usize, bool)>,
    course: Course,
}

impl Course {
    pub(super) fn follow(owners: &Owners, files: Vec<Uncommitted>, steps: &[&GitStep]) -> Self {
        let reads_stashes = steps
            .iter()
            .any(|step| matches!(step.act, GitAct::Unstash { .. } | GitAct::DropStash(_)));
        let stashes = if reads_stashes { owners.work.stashes(owners.top) } else { Vec::new() };
        let change = |file: Uncommitted| {
            let owner = owners.of(&file);
            Change::new(file, owner)
        };
        let mut follower = Follower {
            owners,
            in_tree: files.into_iter().map(change).collect(),
            stashes: stashes.into_iter().map(Stashed::Earlier).collect(),
            surely_applied: None,
            course: Self::default(),
        };
        steps.iter().for_each(|step| follower.take(step));
        let Follower { in_tree, mut course, .. } = follower;
        let (staged, left): (Vec<_>, _) =
            in_tree.into_iter().partition(|it| it.file.staged && !it.was_staged);
        course.taken.extend(staged);
        // What a merge has staged or left in conflict is git's, whoever began it.
        if course.taken.iter().any(|change| change.owner.is_users()) && owners.is_merging() {
            course.taken.retain(|change| !change.was_staged);
        }
        course.left = left;
        course
    }
}

impl Follower<'_> {
    fn take(&mut self, step: &GitStep) {
        let top = self.owners.top;
        let reaches = |paths: &Pathspec, untracked: bool, file: &Uncommitted| {
            let is_tracked = file.staged || !file.untracked;
            (is_tracked || untracked && !file.ignored) && names(paths, &file.path, top)
        };
        self.surely_applied.take_if(|_| !step.needs_success);
        match &step.act {
            GitAct::Stage { paths, untracked } => {
                for file in self.files().filter(|file| reaches(paths, *untracked, file)) {
                    (file.staged, file.unstaged) = (true, false);
                }
            }
            GitAct::Unstage(paths) => {
                for file in self.files().filter(|file| file.staged && reaches(paths, false, file)) {
                    (file.staged, file.unstaged) = (false, true);
                }
            }
            GitAct::Commit { paths, staged } => {
                let all = self.remove(|file| reaches(paths, false, file));
                let is_staged = |change: &&Change| *staged && change.file.staged;
                let indexed = Vec::from_iter(self.in_tree.iter().filter(is_staged).cloned());
                // What has changed since it was staged stays behind.
                self.remove(|file| *staged && file.staged && !file.unstaged);
                self.files().for_each(|file| file.staged &= !*staged);
                self.course.taken.extend(all.into_iter().chain(indexed));
                self.course.commits = true;
            }
            GitAct::Stash { paths, untracked } => {
                let stashed = self.remove(|file| reaches(paths, *untracked, file));
                self.course.stashed.extend(stashed.clone());
                if !stashed.is_empty() {
                    self.stashes.insert(0, Stashed::ByLine(stashed));
                }
            }
            GitAct::Discard { paths, source } => {
                let differs = |file: &Uncommitted| source.is_some() || file.unstaged;
                let mut lost = self.remove(|file| reaches(paths, false, file) && differs(file));
                lost.extend(source.iter().flat_map(|source| self.overwritten(paths, source)));
                self.course.discarded.extend(lost.into_iter().filter(|it| !it.file.removed));
                self.surely_applied.take_if(|(_, popped)| !*popped);
            }
            GitAct::Clean { paths, folders, untracked, ignored } => {
                let spared = if *folders { HashSet::new() } else { self.untracked_folders() };
                let lost = self.remove(|file| {
                    (if file.ignored { *ignored } else { file.untracked && *untracked })
                        && !file.staged
                        && names(paths, &file.path, top)
                        && !file.path.ancestors().any(|folder| spared.contains(folder))
                });
                // Git leaves another repository alone.
                let is_repository =
                    |path: &Path| self.owners.observer.world.exists(&top.join(path).join(".git"));
                self.course
                    .discarded
                    .extend(lost.into_iter().filter(|it| !is_repository(&it.file.path)));
            }
            GitAct::Unstash { number, drops } => self.unstash(*number, *drops),
            GitAct::DropStash(Some(number)) => self.drop(*number),
            GitAct::DropStash(None) => (0..MOST_STASHES).rev().for_each(|number| self.drop(number)),
            GitAct::Switch(_) | GitAct::Checkout(_) | GitAct::RemoveWorktree(_) => {}
        }
    }

    fn files(&mut self) -> impl Iterator<Item = &mut Uncommitted> {
        self.in_tree.iter_mut().map(|change| &mut change.file)
    }

    fn remove(&mut self, goes: impl Fn(&Uncommitted) -> bool) -> Vec<Change> {
        self.in_tree.extract_if(.., |change| goes(&change.file)).collect()
    }

    /// The user's untracked files that another commit has a different text for.
    fn overwritten(&self, paths: &Pathspec, source: &str) -> Vec<Change> {
        let Owners { work, top, observer, .. } = self.owners;
        let is_in_the_way = |Change { file, owner, .. }: &&Change| {
            source != "HEAD" && file.untracked && owner.is_users() && names(paths, &file.path, top)
        };
        let differs = |change: &&Change| {
            let now = observer.disk.text(top.join(&change.file.path));
            work.text_in(top, source, &change.file.path).is_some_and(|it| now.known() != Some(&it))
        };
        self.in_tree
            .iter()
            .filter(is_in_the_way)
            .take(MOST_LOOKED_UP)
            .filter(differs)
            .cloned()
            .collect()
    }

    fn untracked_folders(&self) -> HashSet<PathBuf> {
        let Owners { work, top, observer, .. } = self.owners;
        let within = vec![PathBuf::new()];
        let scope = StatusScope { within, ignored: true, whole_folders: true, staged: false };
        let paths = work.status(top, &scope).into_iter().flatten().map(|file| file.path);
        paths.filter(|path| observer.world.is_folder(&top.join(path))).collect()
    }

    fn unstash(&mut self, number: usize, drops: bool) {
        let held = match self.stashes.get(number) {
            Some(Stashed::Earlier(stash)) => {
                self.course.applied.push(Fingerprint::of(&stash.commit));
                self.owners.held_by(stash)
            }
            Some(Stashed::ByLine(held)) => held.clone(),
            None => return,
        };
        self.course.unstashed.extend(held.clone());
        // A pop that fails keeps its stash, so a drop that runs either way may still reach it.
        if drops {
            self.in_tree.extend(held);
        }
        self.surely_applied = Some((number, drops));
    }

    fn drop(&mut self, number: usize) {
        let applied = self.surely_applied.take();
        if let Some((popped, true)) = applied {
            self.stashes.remove(popped);
        }
        if number >= self.stashes.len() {
            return;
        }
        let (lost, has_failed) = match self.stashes.remove(number) {
            _ if applied == Some((number, false)) => return,
            Stashed::Earlier(stash) => self.owners.lost_with(&stash),
            Stashed::ByLine(held) => {
                (Vec::from_iter(held.into_iter().filter(|it| it.owner.is_users())), false)
            }
        };
        self.course.dropped.extend(lost);
        self.course.drops_unapplied |= has_failed;
    }
}

//! The net changes to the code, so that a check is stale only if what it read is different now.

use andon_shell::checks::CheckKind;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::recent::Recent;
use crate::record::{BROUGHT, CheckScope, CodeChange, holds, is_anywhere};
use crate::source::{affects, is_hidden};

const MOST_FILES: usize = 32;

/// A point in the session at which the code may be compared with how it is now.
pub(crate) type Moment = u32;
/// Before the session changed anything.
pub(crate) const START: Moment = 0;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChangeLedger {
    /// The latest moment that has been taken. Changes from now on come after it.
    latest: Moment,
    committed: Moment,
    /// The file changed last comes last.
    files: Recent<ChangedFile, MOST_FILES>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
struct ChangedFile {
    tree: Fingerprint,
    /// Empty for a change that could be anywhere.
    path: String,
    text: Fingerprint,
    /// The sum of its changes so far, and the first moment that saw each sum.
    sums: Recent<(Moment, Fingerprint), 4>,
    /// The session did not make the change, but took it up.
    adopted: bool,
    /// It sums up the changes to the file's directives, which only some checks read.
    directives: bool,
}

impl ChangedFile {
    fn sum_at(&self, moment: Moment) -> Fingerprint {
        let first = self.sums.first().filter(|_| self.adopted && moment > START);
        let seen = self.sums.iter().rfind(|(since, _)| *since <= moment).or(first);
        seen.map(|(_, sum)| *sum).unwrap_or_default()
    }

    fn sum(&self) -> Fingerprint {
        self.sum_at(Moment::MAX)
    }

    fn set(&mut self, moment: Moment, sum: Fingerprint) {
        let kept = usize::from(self.adopted);
        let replaced = self.sums.iter().skip(kept).find(|(since, _)| *since == moment).copied();
        self.sums.take(|entry| Some(*entry) == replaced);
        self.sums.push((moment, sum));
    }
}

impl ChangeLedger {
    /// The moment that stands for the code as it is now.
    pub(crate) fn take_moment(&mut self) -> Moment {
        self.latest = self.latest.saturating_add(1);
        self.latest
    }

    /// The files of a work tree that differ from how they were at that moment.
    pub(crate) fn since(&self, moment: Moment, tree: Fingerprint) -> impl Iterator<Item = &str> {
        self.differing(moment, tree, false)
    }

    /// The same, with or without those in which only directives differ.
    pub(crate) fn differing(
        &self,
        moment: Moment,
        tree: Fingerprint,
        directives: bool,
    ) -> impl Iterator<Item = &str> {
        let differs = move |file: &&ChangedFile| file.sum() != file.sum_at(moment);
        let own = self
            .files
            .iter()
            .filter(move |file| file.tree == tree && (directives || !file.directives));
        own.filter(differs).map(|file| file.path.as_str())
    }

    /// Those of them that the check could read.
    pub(crate) fn affecting(
        &self,
        scope: &CheckScope,
        moment: Moment,
    ) -> impl Iterator<Item = &str> {
        // Tests and compilers follow imports out of the files that they are given.
        let is_by_file = matches!(scope.kind, CheckKind::Lint | CheckKind::Format);
        let reads_directives = is_by_file || scope.kind == CheckKind::Types;
        self.differing(moment, scope.tree, reads_directives).filter(move |path| {
            let is_near = if is_by_file { scope.reaches(path) } else { holds(&scope.folder, path) };
            let is_left_out = is_hidden(path) && scope.folder.is_empty() && scope.paths.is_empty();
            is_anywhere(path) || (is_near && !is_left_out && affects(path, scope.kind, scope.stack))
        })
    }

    pub(crate) fn is_stale(&self, scope: &CheckScope, moment: Moment) -> bool {
        self.affecting(scope, moment).next().is_some()
    }

    pub(crate) fn has_uncommitted(&self, tree: Fingerprint) -> bool {
        self.since(self.committed, tree).any(|path| path != BROUGHT)
    }

    pub(crate) fn knows(&self, tree: Fingerprint, path: &str) -> bool {
        self.files.iter().any(|file| file.tree == tree && holds(path, &file.path))
    }

    /// Stands for the code as it is now.
    pub(crate) fn state(&self) -> Fingerprint {
        let add =
            |all: Fingerprint, file: &ChangedFile| all.swapping(Fingerprint::default(), file.sum());
        self.files.iter().fold(Fingerprint::default(), add)
    }

    pub(crate) fn apply(&mut self, change: &CodeChange, tree: Fingerprint) {
        let (next, committed) = (self.latest.saturating_add(1), self.committed);
        match change {
            CodeChange::Edited { path, from, to } => self.edit(tree, path, false, *from, *to),
            CodeChange::Annotated { path, from, to } => {
                self.edit(tree, path, true, Some(*from), *to)
            }
            CodeChange::Brought { from, to, .. } => {
                self.edit(tree, BROUGHT, false, Some(*from), *to)
            }
            CodeChange::Restored(place) => {
                let own = self.files.iter_mut().filter(|file| file.tree == tree);
                for file in own.filter(|file| holds(place, &file.path)) {
                    file.set(next, file.sum_at(committed));
                }
            }
            CodeChange::Scrapped(place) => {
                self.files.retain(|file| file.tree != tree || !holds(place, &file.path));
            }
            CodeChange::Adopted(path) if !self.knows(tree, path) => {
                let path = path.clone();
                let mut file = ChangedFile { tree, path, adopted: true, ..ChangedFile::default() };
                file.sums.push((next, Fingerprint::of(&file.path)));
                self.files.push(file);
            }

            CodeChange::Committed => self.committed = self.take_moment(),
            _ => {}
        }
    }

    fn edit(
        &mut self,
        tree: Fingerprint,
        path: &str,
        directives: bool,
        from: Option<Fingerprint>,
        to: Fingerprint,
    ) {
        let known = self
            .files
            .take(|file| file.tree == tree && file.path == path && file.directives == directives);
        let new =
            || ChangedFile { tree, path: path.to_owned(), directives, ..ChangedFile::default() };
        let mut file = known.unwrap_or_else(new);
        let sum = file.sum().swapping(from.unwrap_or(file.text), to);
        file.set(self.latest.saturating_add(1), sum);
        file.text = to;
        if self.files.len() == MOST_FILES {
            self.make_room();
        }
        self.files.push(file);
    }

    /// Drops a file for which a later one of its type, in its part of the tree, can speak.
    fn make_room(&mut self) {
        fn sort(file: &ChangedFile) -> (Vec<&str>, Option<&str>, bool) {
            (
                file.path.split('/').take(file.path.matches('/').count().min(2)).collect(),
                files::ending(&file.path),
                file.directives,
            )
        }
        let is_spare =
            |at: &usize| self.files[at + 1..].iter().any(|it| sort(it) == sort(&self.files[*at]));
        if let Some(spare) = (0..self.files.len()).find(is_spare).map(|at| self.files[at].clone()) {
            self.files.retain(|file| *file != spare);
        }
    }
}

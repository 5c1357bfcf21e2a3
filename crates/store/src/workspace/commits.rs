//! When commits were made, and which files git has brought from those of other people.

use std::collections::HashSet;
use std::path::Path;

use andon_core::input::Millis;
use andon_text::listed;

use crate::system::git::{self, BRIEFLY, names};
use crate::{Repo, clock, file};

/// How many files are named to one run of git.
const BATCH: usize = 500;

pub(super) struct Commits<'a> {
    top: &'a Path,
    repo: Option<Repo>,
}

impl<'a> Commits<'a> {
    pub(super) fn of(top: &'a Path) -> Self {
        Self { top, repo: Repo::holding(top) }
    }

    /// Reads `HASH SECONDS`. A commit's own date is too coarse to tell whose call made it, so that
    /// of its file is taken while it has one.
    pub(super) fn dated<'l>(&self, line: &'l str) -> Option<(&'l str, Millis)> {
        let (hash, seconds) = line.split_once(' ')?;
        let (folder, name) = hash.split_at_checked(2)?;
        let objects =
            self.repo.as_ref().and_then(Repo::common_folder).map(|git| git.join("objects"));
        let stored = objects.and_then(|objects| file::changed_at(&objects.join(folder).join(name)));
        Some((hash, stored.or_else(|| seconds.parse::<Millis>().ok()?.checked_mul(1000))?))
    }

    fn ask<'w>(&self, fixed: &'w str, more: impl IntoIterator<Item = &'w str>) -> String {
        git::run(self.top, fixed.split(' ').chain(more), BRIEFLY).unwrap_or_default()
    }

    fn has_moved(&self, since: Millis) -> bool {
        let folder = self.repo.as_ref().and_then(Repo::git_folder).unwrap_or_default();
        let logs = ["logs/HEAD", "reftable/tables.list"].map(|log| folder.join(log));
        logs.iter().filter_map(|log| file::changed_at(log)).any(|at| clock::is_since(at, since))
    }

    /// The files of the commits that were written here from `since` on.
    fn own_files(&self, since: Millis) -> HashSet<String> {
        let moves = self.ask("log -g -n32 --no-show-signature --format=%H%x20%ct%x09%gs", []);
        let own = moves.lines().filter_map(|line| {
            let (commit, why) = line.split_once('\t')?;
            let (hash, made) = self.dated(commit)?;
            (listed("commit*, revert*, am:*", why) && made >= since).then_some(hash)
        });
        let files = |hash| self.ask("diff-tree -r -z --root --no-commit-id --name-only", [hash]);
        own.map(files).flat_map(|files| names(&files)).collect()
    }

    pub(super) fn brought(&self, paths: &[&str], since: Millis, has_run: bool) -> Vec<String> {
        if !has_run && !self.has_moved(since) {
            return Vec::new();
        }
        let own = self.own_files(since);
        let paths = paths.iter().copied().filter(|path| !own.contains(*path));
        let (present, gone): (Vec<&str>, Vec<&str>) =
            paths.partition(|path| self.top.join(path).is_file());
        let mut brought = Vec::new();
        for batch in gone.chunks(BATCH) {
            let tracked = names(&self.ask("ls-files -z --", batch.iter().copied()));
            brought.extend(batch.iter().filter(|path| !tracked.iter().any(|it| it == *path)));
        }
        // Git has stored whatever it wrote, even a merge that it has not committed.
        for batch in present.chunks(BATCH) {
            let hashes = self.ask("hash-object --", batch.iter().copied());
            let stored = self.ask("rev-list --objects --no-walk --ignore-missing", hashes.lines());
            let is_stored = |hash: &str| stored.lines().any(|line| line.starts_with(hash));
            let pairs = batch.iter().zip(hashes.lines());
            brought.extend(pairs.filter(|(_, hash)| is_stored(hash)).map(|(path, _)| path));
        }
        brought.into_iter().map(|path: &&str| (*path).to_owned()).collect()
    }
}

//! The copies through which every worktree and clone sees a lesson before it is merged.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use andon_lessons::lesson::{self, Card, LARGEST_LESSON, Origin};
use jiff::{SignedDuration, Timestamp};

use super::writer::{file_name, is_named_after, keeping_id};
use super::{LessonFile, Sources};
use crate::file::Stamp;
use crate::system::git;
use crate::{Repo, file};

/// A lesson that was added or retired longer ago than this is taken to have come from git.
const STILL_NEW: SignedDuration = SignedDuration::from_hours(24);
/// A file changed longer ago than this was not changed by the last command.
const JUST_CHANGED: SignedDuration = SignedDuration::from_mins(15);

impl Sources {
    /// Completes what `andon lesson` could not do from a sandbox, or before it was killed: shares
    /// the project's lessons that were just added, changed or retired. Gives their ids.
    /// Calling it again changes nothing.
    pub fn share_new(&self) -> io::Result<Vec<String>> {
        let _lock = self.writer();
        let now = Timestamp::now().as_duration();
        let is_recent = |file: &LessonFile| {
            let age = now - SignedDuration::from_nanos(file.stamp.modified);
            file.origin == Origin::Project && !file.is_outside && age < JUST_CHANGED
        };
        let mut shared = Vec::new();
        for file in self.scan().into_iter().filter(is_recent) {
            let Some((card, text)) = read(&file.path) else { continue };
            let copy = self.shared_copy(&file.path, &card);
            let is_newer = match read(&copy) {
                None => now - SignedDuration::from_millis(card.standing.since) < STILL_NEW,
                Some((old, _)) if old.standing != card.standing => old.standing < card.standing,
                Some((_, old)) => old != text && Stamp::at(&copy).modified < file.stamp.modified,
            };
            if is_newer {
                self.share(&file.path, &card, &text)?;
                shared.push(card.id);
            }
        }
        Ok(shared)
    }

    pub(super) fn share(&self, path: &Path, card: &Card, text: &str) -> io::Result<()> {
        let copy = self.shared_copy(path, card);
        file::write_private(&copy, keeping_id(text, &copy, &card.id).as_bytes())
    }

    /// Where the copy of the project's file at `path` is kept. One that was made under a former
    /// key stays there.
    pub(super) fn shared_copy(&self, path: &Path, card: &Card) -> PathBuf {
        let name = match path.file_name().filter(|_| is_named_after(path, &card.id)) {
            Some(name) => name.to_owned(),
            None => file_name(&card.id).into(),
        };
        let owner = self.owner(path);
        let under = |key: &str| self.homes.shared_lessons(key).join(&name);
        let existing =
            owner.all_keys(&self.homes).iter().map(|key| under(key)).find(|copy| copy.exists());
        existing.unwrap_or_else(|| under(&owner.key(&self.homes)))
    }

    /// The repository that a file belongs to. If the session's folder holds only worktrees of one
    /// repository, a file outside them belongs to that repository too.
    fn owner(&self, path: &Path) -> Repo {
        let held = self.repo.held_trees();
        let holding = held.iter().find(|tree| path.starts_with(&tree.root));
        let is_the_only =
            |one: &&Repo| held.iter().all(|tree| tree.key(&self.homes) == one.key(&self.homes));
        holding.or_else(|| held.first().filter(is_the_only)).unwrap_or(&self.repo).clone()
    }

    /// Drops the copies of lessons that were merged into the main branch and later deleted or
    /// renamed there, which would otherwise stay in effect. It runs `git log` if any copy has no
    /// file in this work tree.
    pub fn drop_merged_copies(&self) {
        let (keys, project) = (self.repo.all_keys(&self.homes), self.project_folder());
        let copies = keys.iter().flat_map(|key| file::entries(&self.homes.shared_lessons(key)));
        let absent = Vec::from_iter(copies.filter(|copy| !project.join(copy.file_name()).exists()));
        if absent.is_empty() || self.repo.git_folder().is_none() {
            return;
        }
        let deleted = deleted_on_main_branch(&self.repo).unwrap_or_default();
        for copy in absent {
            let Some(at) = deleted.get(&*copy.file_name().to_string_lossy()) else { continue };
            let _lock = self.writer();
            // A retirement stays, for the branches that still have the file.
            let is_obsolete = |card: &Card| {
                !card.standing.retired
                    && SignedDuration::from_millis(card.standing.since).as_secs() <= *at
            };
            if read(&copy.path()).is_some_and(|(card, _)| is_obsolete(&card)) {
                _ = fs::remove_file(copy.path());
            }
        }
    }
}

fn read(path: &Path) -> Option<(Card, String)> {
    let text = file::read_text(path, LARGEST_LESSON).ok()?;
    Some((lesson::parse(&path.to_string_lossy(), Origin::Shared, &text).ok()?.card, text))
}

/// When each file of `.andon/lessons` was last deleted, in seconds from 1970.
fn deleted_on_main_branch(repo: &Repo) -> Option<HashMap<String, i64>> {
    let log = "-c core.quotePath=false log --no-show-signature --no-renames --first-parent -m \
        --diff-filter=D --name-only --format=%ct --ignore-missing origin/HEAD main master \
        -- .andon/lessons";
    let output = git::run(&repo.root, log.split(' '), Duration::from_secs(5))?;
    let (mut deleted, mut at) = (HashMap::new(), 0);
    for line in output.lines() {
        match line.strip_prefix(".andon/lessons/") {
            Some(name) => _ = deleted.entry(name.to_owned()).or_insert(at),
            None => at = line.parse().unwrap_or(at),
        }
    }
    Some(deleted)
}

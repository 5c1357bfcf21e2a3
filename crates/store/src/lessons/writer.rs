//! Adds and changes lessons. A file is whole or absent, whenever the process dies.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use andon_lessons::lesson::{self, Card, Draft, Field, LARGEST_LESSON, Lesson, Origin};
use andon_text as text;
use jiff::Timestamp;

use super::Sources;
use crate::tree_file::{self, Manner};
use crate::{file, platform};

/// In milliseconds from 1970.
pub fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// The right to change lessons. One process has it at a time.
pub struct Writer {
    sources: Sources,
    _lock: Option<File>,
}

/// A lesson as it was just written.
pub struct Saved {
    pub lesson: Lesson,
    /// Why other worktrees and clones do not have the change yet.
    pub unshared: Option<io::Error>,
}

impl Sources {
    /// Waits for any other writer, this process included.
    pub fn writer(&self) -> Writer {
        _ = file::create_private_folder(&self.homes.data);
        // The lock is on a folder, because a sandboxed process may not be able to create a file.
        let folder = if self.homes.data.is_dir() { &self.homes.data } else { &self.repo.root };
        let lock = platform::lock_stand_in(&self.homes.data, || "lessons".to_owned());
        let lock = lock.or_else(|| File::open(folder).ok()).filter(|lock| lock.lock().is_ok());
        Writer { sources: self.clone(), _lock: lock }
    }
}

impl Writer {
    /// Where a new lesson with this id goes.
    pub fn place(&self, id: &str, origin: Origin) -> PathBuf {
        let folder = match origin {
            Origin::User => self.sources.user_folder(),
            _ => self.sources.project_folder(),
        };
        folder.join(file_name(id))
    }

    /// The file that a card was read from.
    pub fn file_of(&self, card: &Card) -> PathBuf {
        self.sources.repo.root.join(&card.path)
    }

    /// Writes a project's lesson and its shared copy, or one of the user's own.
    pub fn put(&self, path: &Path, origin: Origin, text: &str) -> Result<Saved, String> {
        let lesson = self.write(path, origin, text)?;
        Ok(self.shared_if(origin == Origin::Project, lesson, path, text))
    }

    /// A lesson's text as it was saved, or as a starter would be.
    pub fn text_of(&self, lesson: &Lesson) -> Result<String, String> {
        if lesson.card.origin == Origin::Starter {
            let text = Draft::from(lesson).text(now());
            return Ok(lesson::set(&text, "description", Field::Text(&lesson.card.summary)));
        }
        let bytes = file::read(&self.file_of(&lesson.card), LARGEST_LESSON)
            .map_err(|why| format!("{} {why}", lesson.card.path))?;
        let saved = str::from_utf8(&bytes).ok().filter(|text| text.contains('\n'));
        Ok(saved.map_or_else(|| text::decode(&bytes), str::to_owned))
    }

    /// Changes a lesson in its own file. A starter becomes a lesson of the project.
    pub fn change(&self, old: &Lesson, edit: impl Fn(&str) -> String) -> Result<Saved, String> {
        let (card, text) = (&old.card, edit(&self.text_of(old)?));
        let path = self.file_of(card);
        let in_place = || self.put(&path, card.origin, &text);
        let in_project = || {
            let path = self.place(&card.id, Origin::Project);
            if path.symlink_metadata().is_ok() {
                return Err(format!("{} is in the way", self.sources.shown(&path)));
            }
            self.put(&path, Origin::Project, &keeping_id(&text, &path, &card.id))
        };
        match card.origin {
            Origin::User => in_place(),
            // Its file is on another branch, and a second one here would conflict with that.
            Origin::Shared => in_place().or_else(|_| in_project()),
            Origin::Starter => in_project(),
            Origin::Project => {
                let lesson = self.write(&path, card.origin, &text)?;
                let must_share = lesson.card.standing != card.standing
                    || self.sources.shared_copy(&path, card).is_file();
                Ok(self.shared_if(must_share, lesson, &path, &text))
            }
        }
    }

    fn shared_if(&self, must_share: bool, lesson: Lesson, path: &Path, text: &str) -> Saved {
        let shared = must_share.then(|| self.sources.share(path, &lesson.card, text));
        Saved { lesson, unshared: shared.and_then(Result::err) }
    }

    /// Refuses a text that does not parse as a lesson.
    fn write(&self, path: &Path, origin: Origin, text: &str) -> Result<Lesson, String> {
        let shown = self.sources.shown(path);
        let lesson =
            lesson::parse(&shown, origin, text).map_err(|why| format!("the lesson {why}"))?;
        let written = match origin {
            Origin::Project if !self.sources.bounds(&self.sources.repo.root).holds(path) => {
                let advice = self.sources.how_to_trust();
                return Err(format!(
                    "{shown} leads outside the work tree, so it is not written. {advice}"
                ));
            }
            Origin::Project => tree_file::write(path, text.as_bytes(), Manner::Replace),
            _ => file::write_private(&file::follow_links(path), text.as_bytes()),
        };
        written.map(|()| lesson).map_err(|error| format!("{shown} cannot be written: {error}"))
    }
}

/// The id is reduced to a slug, so that one with `../` in it cannot name a file elsewhere.
pub(super) fn file_name(id: &str) -> String {
    format!("{}.md", lesson::slug(id))
}

/// A lesson's text for the file at `path`, with an `id` field if the file's name is not the id.
pub(super) fn keeping_id(text: &str, path: &Path, id: &str) -> String {
    if is_named_after(path, id) { text.into() } else { lesson::set(text, "id", Field::Text(id)) }
}

pub(super) fn is_named_after(path: &Path, id: &str) -> bool {
    path.file_stem().is_some_and(|stem| stem == id)
}

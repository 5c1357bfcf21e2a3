//! Adds and changes lessons. A file is whole or absent, whenever the process dies.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use andon_lessons::lesson::{self, Card, Draft, Field, LARGEST_LESSON, Lesson, Origin};
use andon_text as text;

use super::Sources;
use crate::{file, platform};

/// In milliseconds from 1970.
pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |age| age.as_millis() as i64)
}

/// The right to change lessons. One process has it at a time.
pub struct Writer<'a> {
    sources: &'a Sources,
    _lock: Option<File>,
}

/// A lesson as it now stands on disk.
pub struct Kept {
    pub lesson: Lesson,
    /// Why other worktrees and clones do not have the change yet.
    pub unshared: Option<io::Error>,
}

impl Sources {
    /// Waits for any other writer, this process included.
    pub fn writer(&self) -> Writer<'_> {
        _ = file::create_private_folder(&self.homes.data);
        // A folder can be locked by one who may not write in it, as in Claude Code's sandbox.
        let folder = if self.homes.data.is_dir() { &self.homes.data } else { &self.repo.root };
        let lock = File::open(folder).ok().filter(|lock| lock.lock().is_ok());
        Writer { sources: self, _lock: lock }
    }
}

impl Writer<'_> {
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
    pub fn put(&self, path: &Path, origin: Origin, text: &str) -> Result<Kept, String> {
        let lesson = self.write(path, origin, text)?;
        let shared =
            (origin == Origin::Project).then(|| self.sources.share(path, &lesson.card, text));
        Ok(Kept { lesson, unshared: shared.and_then(Result::err) })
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

    /// Changes a lesson where it lies. A starter becomes a lesson of the project.
    pub fn change(&self, old: &Lesson, edit: impl Fn(&str) -> String) -> Result<Kept, String> {
        let (card, text) = (&old.card, edit(&self.text_of(old)?));
        let path = self.file_of(card);
        let in_place =
            || self.write(&path, card.origin, &text).map(|lesson| Kept { lesson, unshared: None });
        let in_project = || {
            let path = self.place(&card.id, Origin::Project);
            if path.symlink_metadata().is_ok() {
                return Err(format!("{} is in the way", self.sources.shown(&path)));
            }
            let text = match path.file_stem().is_some_and(|stem| *stem == *card.id) {
                true => text.clone(),
                false => lesson::set(&text, "id", Field::Text(&card.id)),
            };
            self.put(&path, Origin::Project, &text)
        };
        match card.origin {
            Origin::User => in_place(),
            // Its file is on another branch, and a second one here would conflict with that.
            Origin::Shared => in_place().or_else(|_| in_project()),
            Origin::Starter => in_project(),
            Origin::Project => {
                let Kept { lesson, .. } = in_place()?;
                let travels = lesson.card.standing != card.standing
                    || self.sources.shared_copy(&path, card).is_file();
                let shared = travels.then(|| self.sources.share(&path, &lesson.card, &text));
                Ok(Kept { lesson, unshared: shared.and_then(Result::err) })
            }
        }
    }

    /// Nothing is written that could not be read back.
    fn write(&self, path: &Path, origin: Origin, text: &str) -> Result<Lesson, String> {
        let shown = self.sources.shown(path);
        let lesson =
            lesson::parse(&shown, origin, text).map_err(|why| format!("the lesson {why}"))?;
        let written = match origin {
            Origin::Project => write_for_all(&file::follow_links(path), text),
            _ => file::write_private(&file::follow_links(path), text.as_bytes()),
        };
        written.map(|()| lesson).map_err(|error| format!("{shown} cannot be written: {error}"))
    }
}

/// No id, whatever its file's front matter says, leads out of a folder.
pub(super) fn file_name(id: &str) -> String {
    format!("{}.md", lesson::slug(id))
}

pub(super) fn is_named_after(path: &Path, id: &str) -> bool {
    path.file_stem().is_some_and(|stem| stem == id)
}

/// Replaces a file of the work tree, which keeps its permissions or gets the usual ones.
fn write_for_all(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    platform::set_mode(&mut builder, 0o666);
    let mut file = builder.tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
}

//! Lists the lesson files under some folders, with one `stat` each.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use andon_lessons::lesson::{self, Origin};

use crate::Bounds;
use crate::file::Stamp;

/// A link to a huge tree must not stall every prompt.
pub(super) const MOST_ENTRIES: usize = 200_000;

/// A file that may hold a lesson. A folder that cannot be listed is one too, so that the error
/// is reported when it is read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct LessonFile {
    /// Absolute.
    pub path: PathBuf,
    pub origin: Origin,
    pub stamp: Stamp,
    /// It is out of bounds, and is listed only to be reported.
    pub is_outside: bool,
    /// It is in a customary folder that no config names.
    pub is_discovered: bool,
}

#[derive(Default)]
pub(super) struct Scan {
    files: Vec<LessonFile>,
    /// Real paths, so that neither a loop of links nor a folder named twice is read again.
    listed: HashSet<PathBuf>,
    /// For the folders that are added next, if they are a repository's.
    pub bounds: Option<Bounds>,
}

impl Scan {
    /// Adds a folder that need not exist.
    pub(super) fn folder(&mut self, top: &Path, origin: Origin) {
        if !top.exists() || self.refuses(top, origin) {
            return;
        }
        let mut open = vec![top.to_owned()];
        let mut entries_left = MOST_ENTRIES;
        while let Some(folder) = open.pop() {
            let real = crate::file::real(&folder);
            if real.is_ok_and(|real| !self.listed.insert(real)) {
                continue;
            }
            let entries = match fs::read_dir(&folder) {
                Ok(entries) => entries,
                Err(error) => {
                    if error.kind() != ErrorKind::NotFound && folder.exists() {
                        self.add(folder, origin, None);
                    }
                    continue;
                }
            };
            let already_open = open.len();
            for entry in entries.flatten() {
                let Some(left) = entries_left.checked_sub(1) else {
                    return self.add(top.to_owned(), origin, None);
                };
                entries_left = left;
                open.extend(self.entry(&entry, origin));
            }
            // Which of two ways into a folder is taken must not depend on the order of listing.
            open[already_open..]
                .sort_by_cached_key(|folder| (!folder.is_symlink(), folder.clone()));
        }
    }

    /// Adds what no folder before it has covered. Nobody asked for it, so what lies out of bounds is
    /// passed over in silence.
    pub(super) fn discovered(&mut self, top: &Path) {
        let before = self.files.len();
        self.folder(top, Origin::Project);
        let found = self.files.split_off(before).into_iter().filter(|file| !file.is_outside);
        self.files.extend(found.map(|file| LessonFile { is_discovered: true, ..file }));
    }

    /// Adds a folder, or a file, that config names. If it is missing, that is reported.
    pub(super) fn named(&mut self, path: &Path, origin: Origin) {
        if self.refuses(path, origin) {
            return;
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => self.folder(path, origin),
            metadata => self.add(path.to_owned(), origin, metadata.ok()),
        }
    }

    /// Adds the entry if it is a lesson file. If it is a folder, returns it to be listed.
    fn entry(&mut self, entry: &fs::DirEntry, origin: Origin) -> Option<PathBuf> {
        let (name, kind) = (entry.file_name(), entry.file_type().ok()?);
        let name = name.to_string_lossy();
        let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
        let is_wanted = is_folder || is_lesson_name(&name);
        if is_wanted && kind.is_symlink() && self.refuses(&entry.path(), origin) {
            return None;
        }
        if is_folder {
            return (name != ".git").then(|| entry.path());
        }
        if is_lesson_name(&name) {
            let metadata =
                if kind.is_symlink() { entry.path().metadata() } else { entry.metadata() };
            self.add(entry.path(), origin, metadata.ok());
        }
        None
    }

    fn add(&mut self, path: PathBuf, origin: Origin, metadata: Option<Metadata>) {
        let stamp = metadata.as_ref().map(Stamp::of).unwrap_or_default();
        self.files.push(LessonFile {
            path,
            origin,
            stamp,
            is_outside: false,
            is_discovered: false,
        });
    }

    /// Whether the path is out of bounds, in which case it is noted.
    fn refuses(&mut self, path: &Path, origin: Origin) -> bool {
        let is_outside = self.bounds.as_ref().is_some_and(|bounds| !bounds.holds(path));
        if is_outside {
            let (path, stamp) = (path.to_owned(), Stamp::default());
            self.files.push(LessonFile { path, origin, stamp, is_outside, is_discovered: false });
        }
        is_outside
    }

    pub(super) fn has_refused(&self, path: &Path) -> bool {
        self.files.iter().any(|file| file.is_outside && file.path == path)
    }

    /// By origin, then by the bytes of the path.
    pub(super) fn sorted(mut self) -> Vec<LessonFile> {
        self.files.sort_unstable_by(|a, b| {
            (a.origin, a.path.as_os_str(), a.is_discovered).cmp(&(
                b.origin,
                b.path.as_os_str(),
                b.is_discovered,
            ))
        });
        self.files.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        self.files
    }
}

/// Hidden files are editors' locks, macOS's `._` twins and half-written lessons.
fn is_lesson_name(name: &str) -> bool {
    is_markdown(name) && !name.starts_with('.') && !lesson::is_index(name)
}

pub(super) fn is_markdown(name: &str) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    andon_text::listed("md, markdown, mdx", &ending.to_ascii_lowercase())
}

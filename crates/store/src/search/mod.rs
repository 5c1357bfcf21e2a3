//! The work tree as a plan's evidence is checked against it. Searches are repeated in this
//! process: no command of the plan is executed, and nothing outside the tree is read.

mod batch;
mod counting;
mod listing;
mod naming;
mod pattern;
mod rules;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use andon_plan::tree::{Hit, Looked, Place, Sighting, Tree};
use andon_shell::search::Search;
use andon_text::{Globs, paths};

use crate::file;
use crate::system::git;

const LARGEST_FILE: u64 = 8 << 20;
const OUT_OF_TIME: &str = "the time for checking ran out";
const OUTSIDE: &str = "it reaches outside the work tree";

pub struct WorkTree {
    root: PathBuf,
    cwd: PathBuf,
    started: Instant,
    budget: Duration,
    excluded: Vec<PathBuf>,
    excluded_folders: Globs,
    every_path: OnceLock<Looked<Vec<String>>>,
    /// What git listed for each repository in the tree, so that it is asked once.
    tracked: Mutex<HashMap<PathBuf, Option<Arc<str>>>>,
}

impl WorkTree {
    /// The `budget` covers every question asked of this tree, and starts now.
    pub fn new(root: &Path, cwd: &Path, budget: Duration) -> Self {
        let real = |path: &Path| file::real(path).unwrap_or_else(|_| path.to_owned());
        let root = real(root);
        Self {
            cwd: Some(real(cwd)).filter(|cwd| cwd.starts_with(&root)).unwrap_or(root.clone()),
            root,
            started: Instant::now(),
            budget,
            excluded: Vec::new(),
            excluded_folders: Globs::default(),
            every_path: OnceLock::new(),
            tracked: Mutex::default(),
        }
    }

    /// Leaves a file out of searches. A plan's own file would match every pattern that it quotes.
    #[must_use]
    pub fn excluding(mut self, path: &Path) -> Self {
        self.excluded.extend(file::real(&self.cwd.join(path)));
        self
    }

    /// Leaves out the folders where plans are kept, since they may hold a copy or an earlier draft.
    #[must_use]
    pub fn excluding_folders(self, folders: Globs) -> Self {
        Self { excluded_folders: folders, ..self }
    }

    /// The files in which a search finds something, as far as there is time to look.
    pub(crate) fn files_matching(&self, search: &Search) -> Looked<Vec<PathBuf>> {
        let matcher = pattern::Matcher::of(search)?;
        let mut bytes = Vec::new();
        let has_match = |path: &PathBuf| {
            matcher.as_ref().is_none_or(|matcher| {
                path.is_file()
                    && read(path, &mut bytes).is_ok()
                    && matcher.first_line(&bytes).is_some()
            })
        };
        let entries = listing::list(self, &search.scope)?.entries.into_iter();
        // A host's own grep may skip what git ignores.
        let sure = entries.filter(|entry| entry.reached.doubt().is_none());
        Ok(sure
            .map(|entry| entry.path)
            .take_while(|_| self.in_time().is_ok())
            .filter(has_match)
            .collect())
    }

    fn in_time(&self) -> Looked<()> {
        if self.started.elapsed() < self.budget { Ok(()) } else { Err(OUT_OF_TIME.into()) }
    }

    /// `path` with its links resolved, whether or not it exists, if that is inside the tree.
    fn inside(&self, path: &Path) -> Looked<(PathBuf, bool)> {
        for known in path.ancestors() {
            match file::real(known) {
                Ok(real) => {
                    let rest = path.strip_prefix(known).unwrap_or(path);
                    let climbs = rest.components().any(|part| part == Component::ParentDir);
                    if climbs || !real.starts_with(&self.root) {
                        break;
                    }
                    let exists = known == path;
                    return Ok((if exists { real } else { real.join(rest) }, exists));
                }
                Err(_) if known.is_symlink() => return Err("it goes through a broken link".into()),
                Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => return Err(format!("its path cannot be read: {}", error.kind())),
            }
        }
        Err(OUTSIDE.into())
    }

    fn relative(&self, path: &Path) -> String {
        Some(paths::relative(&self.root, path)).filter(|name| name != ".").unwrap_or_default()
    }

    /// Where a command may have started: the session may have changed folder since.
    fn starts(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.cwd).chain(Some(&self.root).filter(|root| **root != self.cwd))
    }

    fn is_excluded(&self, path: &Path) -> bool {
        self.excluded.iter().any(|excluded| excluded == path)
            || self.excluded_folders.matches(&self.relative(path))
    }

    /// The tracked files of the work tree at `top`, relative to it. Each name ends with a NUL.
    fn tracked_names(&self, top: &Path) -> Looked<Arc<str>> {
        let mut tracked = self.tracked.lock().unwrap_or_else(PoisonError::into_inner);
        let names = tracked.entry(top.to_owned()).or_insert_with(|| {
            let time_left = self.budget.saturating_sub(self.started.elapsed());
            git::run(top, ["ls-files", "-z"], time_left / 2).map(Arc::from)
        });
        names.clone().ok_or_else(|| "git did not list the tracked files".into())
    }

    fn list_every_path(&self) -> Looked<Vec<String>> {
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        let named = |entry: ignore::DirEntry| {
            let slash = if entry.file_type().is_some_and(|kind| kind.is_dir()) { "/" } else { "" };
            self.in_time().map(|()| self.relative(entry.path()) + slash)
        };
        let mut paths = walk.build().flatten().skip(1).map(named).collect::<Looked<Vec<_>>>()?;
        paths.sort();
        Ok(paths)
    }
}

impl Tree for WorkTree {
    fn places(&self, folder: &Path, path: &str) -> Looked<Vec<Place>> {
        self.in_time()?;
        if path.starts_with('~') {
            return Err(OUTSIDE.into());
        }
        let place = |start: &PathBuf| {
            let (real, exists) = self.inside(&reach(&start.join(folder), path))?;
            Ok(Place { path: self.relative(&real), exists })
        };
        let (places, errors): (Vec<_>, Vec<_>) = self.starts().map(place).partition(Result::is_ok);
        let places: Vec<Place> = places.into_iter().flatten().collect();
        match errors.into_iter().find_map(Result::err) {
            Some(why) if !places.iter().any(|place| place.exists) => Err(why),
            _ => Ok(places),
        }
    }

    fn paths(&self) -> Looked<&[String]> {
        self.in_time()?;
        Ok(self.every_path.get_or_init(|| self.list_every_path()).as_ref()?)
    }

    fn text(&self, path: &str) -> Looked<String> {
        self.in_time()?;
        let (path, _) = self.inside(&reach(&self.root, path))?;
        let is_plain = fs::metadata(&path).is_ok_and(|about| about.is_file());
        if !is_plain || self.excluded.contains(&path) {
            return Err("that is not a file that can be checked".into());
        }
        let mut bytes = Vec::new();
        read(&path, &mut bytes)?;
        Ok(andon_text::decode(&bytes))
    }

    fn repeat(&self, searches: &[Search], edited: &HashSet<String>) -> Vec<Looked<Option<Hit>>> {
        batch::repeat(self, searches, edited)
    }

    fn count(&self, search: &Search, edited: &HashSet<String>) -> Looked<usize> {
        counting::count(self, search, edited)
    }

    fn can_show(&self, search: &Search, line: &str) -> Looked<bool> {
        let Some(matcher) = pattern::Matcher::of(search)? else { return Ok(true) };
        let shows = |line: &str| matcher.first_line(line.as_bytes()).is_some();
        Ok(shows(line) || shows(&format!("{line}\r")))
    }

    fn lines_naming(&self, names: &[&str], files: &[&str]) -> Looked<Vec<Sighting>> {
        naming::lines(self, names, files)
    }
}

/// Where `path` leads from `folder`. A relative one keeps its `..`, which may follow a link.
fn reach(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    if path.has_root() { paths::resolve(folder, path) } else { folder.join(path) }
}

/// Reads a file into `bytes`. The caller has seen that it is a plain one: opening a pipe can hang.
fn read(path: &Path, bytes: &mut Vec<u8>) -> Looked<()> {
    bytes.clear();
    let unreadable = |error: std::io::Error| format!("a file cannot be read: {}", error.kind());
    let file = fs::File::open(path).map_err(unreadable)?;
    match file.take(LARGEST_FILE + 1).read_to_end(bytes).map_err(unreadable)? as u64 {
        0..=LARGEST_FILE => Ok(()),
        _ => Err(format!("a file is larger than {} MB", LARGEST_FILE >> 20)),
    }
}

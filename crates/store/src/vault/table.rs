//! How each file of a set looked when last seen. A file is read only if that has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use andon_core::input::Millis;
use andon_core::record::Breach;
use andon_core::world::FileSet;
use andon_text::{Globs, listed, paths};
use serde::{Deserialize, Serialize};

use super::copies::Copies;
use super::survey::{Survey, leads_outside};
use crate::{clock, platform};

/// In bytes, for the copies of one survey.
const MOST_COPIED: u64 = 256 * 1024 * 1024;
const CODE: &str = "c, cc, cjs, cpp, cs, ex, exs, go, h, java, js, jsx, kt, mjs, php, py, rb, rs,
    sh, sql, swift, ts, tsx";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Table {
    /// The patterns that were surveyed. `None` before the first look.
    patterns: Option<Vec<String>>,
    files: BTreeMap<String, Entry>,
    /// The folders that hold pinned files, in which a new one may turn up.
    folders: BTreeMap<String, Option<Stamp>>,
    /// New files among the pinned ones that are not code, such as reports. Calls may rewrite them.
    strays: BTreeSet<String>,
    pub partial: bool,
    /// A pinned name that is a link out of the work tree, and so is not copied.
    pub outside: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Entry {
    seen: Option<Stamp>,
    /// The hash of the accepted version, if there is one.
    kept: Option<String>,
    breached: Option<Millis>,
    /// During a breach, the hash of the version that was set aside. It is empty for no file.
    #[serde(default)]
    now: Option<String>,
    /// The versions that have been put down to the agent.
    #[serde(default)]
    blamed: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub inode: u64,
    size: u64,
    /// In nanoseconds. Unlike the time of modification, a program cannot set it.
    changed: u64,
}

impl Stamp {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        let platform::Identity { inode, changed, .. } = platform::identity(&file);
        Some(Self { inode, size: file.len(), changed: changed as u64 })
    }
}

/// A file that is gone is dated by the nearest folder that is left.
fn changed_since(path: &Path, since: Option<Millis>) -> bool {
    let Some(since) = since else { return false };
    let changed = path.ancestors().find_map(Stamp::of).map(|stamp| stamp.changed / 1_000_000);
    changed.is_some_and(|changed| clock::is_since(changed, since))
}

impl Table {
    pub(super) fn is_new(&self) -> bool {
        self.patterns.is_none()
    }

    pub(super) fn size(&self) -> usize {
        self.files.len() + self.folders.len()
    }

    pub(super) fn present(&self) -> impl Iterator<Item = (&String, Stamp)> {
        self.files.iter().filter_map(|(name, entry)| Some((name, entry.seen?)))
    }

    pub(super) fn breaches(&self, copies: &Copies) -> Vec<Breach> {
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        let breach = |(name, entry): (&String, &Entry)| {
            let now = entry.now.as_ref();
            Some(Breach {
                found: entry.breached?,
                path: name.clone(),
                copy: entry.kept.as_ref().map(|hash| text(copies.path(hash))),
                aside: entry.seen.and(now).map(|hash| text(copies.aside_path(hash, name))),
                removed: entry.seen.is_none(),
                doubtful: now.is_none_or(|hash| !entry.blamed.contains(hash)),
            })
        };
        self.files.iter().filter_map(breach).collect()
    }

    /// Says whether anything in the table has changed.
    pub(super) fn update(
        &mut self,
        root: &Path,
        set: FileSet,
        since: Option<Millis>,
        copies: &mut Copies,
    ) -> bool {
        let mut changed = self.is_new();
        match set {
            FileSet::Pinned(pins) => changed |= self.discover(root, pins, since, copies),
            FileSet::Settings(paths) => {
                for name in paths.iter().map(|path| paths::relative(root, path)) {
                    if !self.files.contains_key(&name) {
                        self.accept(root, &name, copies);
                        changed = true;
                    }
                }
                self.patterns.get_or_insert_default();
            }
        }
        let differs = |(name, entry): (&String, &Entry)| {
            (Stamp::of(&root.join(name)) != entry.seen).then(|| name.clone())
        };
        for name in self.files.iter().filter_map(differs).collect::<Vec<_>>() {
            let has_left = matches!(set, FileSet::Pinned(_)) && leads_outside(root, &name);
            match changed_since(&root.join(&name), since) {
                _ if has_left => {
                    self.files.remove(&name);
                    self.outside = Some(name);
                }
                true => self.compare(root, &name, copies),
                false => self.accept(root, &name, copies),
            }
            changed = true;
        }
        changed
    }

    pub(super) fn accept(&mut self, root: &Path, name: &str, copies: &mut Copies) {
        let path = root.join(name);
        let seen = Stamp::of(&path);
        let kept = seen.and_then(|_| copies.keep(&path));
        if seen.is_some() && kept.is_none() {
            // With no copy, any change would look like a new file, to be removed.
            self.partial |= path.is_file();
            self.files.remove(name);
        } else {
            let mut blamed = self.files.remove(name).map(|old| old.blamed).unwrap_or_default();
            blamed.retain(|hash| *hash != kept.clone().unwrap_or_default());
            self.files.insert(name.to_owned(), Entry { seen, kept, blamed, ..Entry::default() });
        }
    }

    /// A version of which there is no copy is never blamed, as restoring would destroy it.
    pub(super) fn blame(&mut self, name: &str) {
        if let Some(entry) = self.files.get_mut(name) {
            entry.blamed.extend(entry.now.clone());
        }
    }

    fn compare(&mut self, root: &Path, name: &str, copies: &mut Copies) {
        let (path, entry) = (root.join(name), self.files.entry(name.to_owned()).or_default());
        entry.seen = Stamp::of(&path);
        let now = match entry.seen {
            Some(_) => copies.set_aside(&path, name, entry.kept.as_deref()),
            None => Some(String::new()),
        };
        let is_as_kept = now.as_deref() == Some(entry.kept.as_deref().unwrap_or_default());
        let earlier = entry.breached.filter(|_| now == entry.now);
        entry.breached = (!is_as_kept).then(|| earlier.unwrap_or_else(clock::now));
        entry.now = now;
    }

    /// The tree is walked when the patterns change. After that, only a changed folder is listed.
    fn discover(
        &mut self,
        root: &Path,
        pins: &Globs,
        since: Option<Millis>,
        copies: &mut Copies,
    ) -> bool {
        let is_surveyed = self.patterns.as_deref() == Some(pins.patterns());
        let stale =
            self.folders.iter().filter(|(name, seen)| Stamp::of(&root.join(name)) != **seen);
        let stale: Vec<String> = stale.map(|(folder, _)| folder.clone()).collect();
        if is_surveyed && stale.is_empty() {
            return false;
        }
        let mut survey = Survey::new(root, pins);
        if is_surveyed {
            let inner: Vec<String> = stale.iter().flat_map(|folder| survey.list(folder)).collect();
            let new = inner.iter().filter(|folder| !self.folders.contains_key(*folder));
            new.for_each(|folder| survey.walk(folder));
        } else {
            survey.everywhere(pins);
            // A loop's file is pinned only while it exists, and its removal must still be seen.
            self.files.retain(|name, _| survey.covers(name) || !root.join(name).exists());
            self.patterns = Some(pins.patterns().to_vec());
        }
        self.partial |= survey.partial;
        self.outside = survey.outside.take().or(self.outside.take());
        let mut copied = 0;
        for name in &survey.files {
            let path = root.join(name);
            if self.files.contains_key(name) || self.strays.contains(name) {
                continue;
            }
            // A new file is a breach only if it is code, since test runs leave reports behind.
            let is_added = is_surveyed && changed_since(&path, since);
            let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
            match is_added {
                true if listed(CODE, ending) => self.compare(root, name, copies),
                true => _ = self.strays.insert(name.clone()),
                false if copied > MOST_COPIED => self.partial = true,
                false => self.accept(root, name, copies),
            }
            copied += self.files.get(name).and_then(|entry| entry.seen).map_or(0, |seen| seen.size);
        }
        let above = self.files.keys().filter_map(|name| Path::new(name).parent()?.to_str());
        let stamp = |folder: &str| (folder.to_owned(), Stamp::of(&root.join(folder)));
        self.folders = above.collect::<BTreeSet<_>>().into_iter().map(stamp).collect();
        true
    }
}

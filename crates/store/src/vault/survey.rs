//! Finds the files that patterns cover, walking no more of the tree than they need.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use andon_core::files::is_cache;
use andon_text::{Globs, paths};
use ignore::WalkBuilder;

use crate::file;

const MOST_FILES: usize = 10_000;
const LONGEST_WALK: Duration = Duration::from_secs(3);

pub(super) struct Survey<'a> {
    root: &'a Path,
    covers: Box<dyn Fn(&str) -> bool>,
    began: Instant,
    pub files: BTreeSet<String>,
    pub partial: bool,
    pub outside: Option<String>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(root: &'a Path, pins: &Globs) -> Self {
        let (covers, began) = (Box::new(pins.matcher()), Instant::now());
        Self { root, covers, began, files: BTreeSet::new(), partial: false, outside: None }
    }

    pub(super) fn covers(&self, name: &str) -> bool {
        (self.covers)(name) && !is_cache(name)
    }

    /// Walks the folder that each pattern names before its first wildcard.
    pub(super) fn everywhere(&mut self, pins: &Globs) {
        let mut starts = BTreeSet::new();
        for pattern in pins.patterns() {
            let parts = pattern.split('/').filter(|part| !matches!(*part, "" | "."));
            let plain = parts.take_while(|part| !part.contains(['*', '?', '[', '{']));
            starts.insert(Vec::from_iter(plain).join("/"));
            if !pattern.trim_end_matches('/').contains('/') {
                starts.insert(String::new());
            }
        }
        // The top is the longest walk, so goes last. Listing it finds ignored files like `.env`.
        for start in starts.iter().rev().filter(|start| !start.contains("..")) {
            if start.is_empty() {
                self.list("");
            }
            self.walk(start);
        }
    }

    /// Takes in a folder's own files, and gives the folders in it that are covered whole.
    pub(super) fn list(&mut self, folder: &str) -> Vec<String> {
        let mut folders = Vec::new();
        for entry in file::entries(&self.root.join(folder)) {
            let name = paths::relative(self.root, &entry.path());
            match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                true if self.covers(&format!("{name}/-")) => folders.push(name),
                true => {}
                false => self.add(name),
            }
        }
        folders
    }

    /// What git ignores is left out, but for `start` itself.
    pub(super) fn walk(&mut self, start: &str) {
        if leads_outside(self.root, start) {
            self.outside = Some(start.to_owned());
            return;
        }
        let mut walk = WalkBuilder::new(self.root.join(start).components().as_path());
        walk.hidden(false).require_git(false).filter_entry(|entry| {
            entry.file_name() != ".git" && !is_cache(&entry.file_name().to_string_lossy())
        });
        for entry in walk.build().flatten() {
            if self.files.len() >= MOST_FILES || self.began.elapsed() > LONGEST_WALK {
                self.partial = true;
                return;
            }
            if entry.file_type().is_some_and(|kind| !kind.is_dir()) {
                self.add(paths::relative(self.root, entry.path()));
            }
        }
    }

    fn add(&mut self, name: String) {
        if self.files.len() >= MOST_FILES || !self.covers(&name) {
            return;
        }
        match leads_outside(self.root, &name) {
            true => self.outside = Some(name),
            false => _ = self.files.insert(name),
        }
    }
}

/// A cloned repository must not have andon copy a file of the user's.
pub(super) fn leads_outside(root: &Path, name: &str) -> bool {
    !file::follow_links(&root.join(name)).starts_with(file::follow_links(root))
}

//! Remembers each work tree's repository and settings, as journals outlive worktrees.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use andon_core::config::Setup;
use serde::{Deserialize, Serialize};

use crate::{Homes, Repo, Workspace, config, file, repo};

const LARGEST_NOTE: usize = 64 * 1024;

#[derive(PartialEq, Serialize, Deserialize)]
struct Note {
    root: PathBuf,
    repo: String,
    keep_days: u64,
}

fn path(homes: &Homes, root: &Path) -> PathBuf {
    homes.state.join("trees").join(file::name_for(root))
}

fn read(path: &Path) -> Option<Note> {
    serde_json::from_slice(&file::read(path, LARGEST_NOTE).ok()?).ok()
}

pub(crate) fn note(workspace: &Workspace) {
    let (root, keep_days) = (workspace.repo.root.clone(), workspace.config.options.keep_days);
    let path = path(&workspace.homes, &root);
    let note = Note { root, repo: workspace.repo.key(&workspace.homes), keep_days };
    if read(&path).as_ref() != Some(&note) {
        _ = file::write_cache_json(&path, &note);
    }
}

/// The key that a work tree's repository had when a session last started there.
pub(crate) fn noted_key(homes: &Homes, root: &Path) -> Option<String> {
    read(&path(homes, root)).map(|note| note.repo)
}

/// Drops the lesson indexes and cached keys of work trees that are gone.
pub(crate) fn drop_stale_caches(homes: &Homes) {
    let notes = file::entries(&homes.state.join("trees")).filter_map(|entry| read(&entry.path()));
    for note in notes.filter(|note| !note.root.exists()) {
        let name = file::name_for(&file::follow_links(&note.root));
        _ = fs::remove_dir_all(homes.data.join("cache").join(name));
    }
    repo::drop_stale_keys(homes);
}

/// Looks up work trees' repositories and settings, and remembers the answers.
pub struct Trees<'a> {
    setup: Setup,
    homes: &'a Homes,
    repos: HashMap<String, String>,
    keep_days: HashMap<String, Option<u64>>,
}

impl<'a> Trees<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            setup: workspace.config.setup,
            homes: &workspace.homes,
            repos: HashMap::new(),
            keep_days: HashMap::new(),
        }
    }

    /// The key of a work tree's repository.
    pub fn repo(&mut self, root: &str) -> String {
        let find = || {
            let root = Path::new(root);
            let noted = noted_if_gone(self.homes, root).map(|note| note.repo);
            noted.unwrap_or_else(|| Repo::discover(root, Some(root)).key(self.homes))
        };
        self.repos.entry(root.to_owned()).or_insert_with(find).clone()
    }

    /// How many days a work tree keeps its journals. `None` for ever, or if its config is broken.
    pub(crate) fn keep_days(&mut self, root: &str) -> Option<u64> {
        let find = || {
            let noted = noted_if_gone(self.homes, Path::new(root)).map(|note| note.keep_days);
            let configured = || {
                let loaded = config::load(self.setup, self.homes, Path::new(root), None);
                loaded.troubles.is_empty().then(|| loaded.config.options.keep_days)
            };
            noted.or_else(configured).filter(|days| *days > 0)
        };
        *self.keep_days.entry(root.to_owned()).or_insert_with(find)
    }

    /// The work trees asked about that still exist, with their repositories.
    pub(crate) fn existing(&self) -> impl Iterator<Item = (&Path, &String)> {
        let all = self.repos.iter().map(|(root, repo)| (Path::new(root), repo));
        all.filter(|(root, _)| root.is_dir())
    }
}

fn noted_if_gone(homes: &Homes, root: &Path) -> Option<Note> {
    (!root.exists()).then(|| read(&path(homes, root)))?
}

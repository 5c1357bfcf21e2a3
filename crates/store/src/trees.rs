//! Remembers each work tree's repository and settings, as journals outlive worktrees.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use andon_core::config::Setup;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::{Homes, Repo, Workspace, config, file};

const LARGEST_NOTE: usize = 64 * 1024;

#[derive(PartialEq, Serialize, Deserialize)]
struct Note {
    root: PathBuf,
    repo: String,
    keep_days: u64,
}

fn path(homes: &Homes, root: &Path) -> PathBuf {
    let name = Fingerprint::of(root.as_os_str().as_encoded_bytes());
    homes.state.join("trees").join(name.to_string())
}

fn read(path: &Path) -> Option<Note> {
    serde_json::from_slice(&file::read(path, LARGEST_NOTE).ok()?).ok()
}

pub fn note(workspace: &Workspace) {
    let (root, keep_days) = (workspace.repo.root.clone(), workspace.config.options.keep_days);
    let (path, note) =
        (path(&workspace.homes, &root), Note { root, repo: workspace.repo.key(), keep_days });
    if read(&path).as_ref() != Some(&note)
        && let Ok(bytes) = serde_json::to_vec(&note)
    {
        // It is written again at the next start, so is not worth a wait for the disk.
        _ = crate::vault::put(&path, &bytes, None);
    }
}

/// Drops the lesson indexes of work trees that are gone.
pub fn drop_stale_caches(homes: &Homes) {
    let entries = fs::read_dir(homes.state.join("trees")).into_iter().flatten().flatten();
    for note in entries.filter_map(|it| read(&it.path())).filter(|it| !it.root.exists()) {
        let key = Fingerprint::of(file::follow_links(&note.root).as_os_str().as_encoded_bytes());
        _ = fs::remove_dir_all(homes.data.join("cache").join(key.to_string()));
    }
}

/// Answers questions about work trees, each once.
pub struct Trees<'a> {
    setup: Setup,
    homes: &'a Homes,
    repos: HashMap<String, String>,
    ages: HashMap<String, Option<u64>>,
}

impl<'a> Trees<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            setup: workspace.config.setup,
            homes: &workspace.homes,
            repos: HashMap::new(),
            ages: HashMap::new(),
        }
    }

    /// The key of a work tree's repository.
    pub fn repo(&mut self, root: &str) -> String {
        let find = || {
            let root = Path::new(root);
            let noted = noted_if_gone(self.homes, root).map(|note| note.repo);
            noted.unwrap_or_else(|| Repo::discover(root, Some(root)).key())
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
        *self.ages.entry(root.to_owned()).or_insert_with(find)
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

//! Looks up the repository and the settings of the work tree that a journal names.

use std::collections::HashMap;
use std::path::Path;

use crate::repo::note::Note;
use crate::{Repo, Workspace, config};

/// Remembers each answer. For a work tree that is gone, the answer comes from its saved note.
pub struct Trees<'a> {
    workspace: &'a Workspace,
    repos: HashMap<String, String>,
    keep_days: HashMap<String, Option<u64>>,
}

impl<'a> Trees<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, repos: HashMap::new(), keep_days: HashMap::new() }
    }

    /// The key of a work tree's repository.
    pub fn repo(&mut self, root: &str) -> String {
        let (homes, path) = (&self.workspace.homes, Path::new(root));
        let find = || match Note::of(homes, path).filter(|_| !path.exists()) {
            Some(note) => note.repo,
            None => Repo::discover(path, Some(path)).key(homes),
        };
        self.repos.entry(root.to_owned()).or_insert_with(find).clone()
    }

    /// How many days a work tree keeps its journals. `None` for ever, or if its config is broken.
    pub(super) fn keep_days(&mut self, root: &str) -> Option<u64> {
        let (homes, path) = (&self.workspace.homes, Path::new(root));
        let find = || match Note::of(homes, path).filter(|_| !path.exists()) {
            Some(note) => Some(note.keep_days),
            None => {
                let loaded = config::load(self.workspace.config.setup, homes, path, None);
                loaded.troubles.is_empty().then_some(loaded.config.options.keep_days)
            }
        };
        self.keep_days.entry(root.to_owned()).or_insert_with(find).filter(|days| *days > 0)
    }

    /// The work trees asked about that still exist, with their repositories.
    pub(super) fn existing(&self) -> impl Iterator<Item = (&Path, &String)> {
        let all = self.repos.iter().map(|(root, repo)| (Path::new(root), repo));
        all.filter(|(root, _)| root.is_dir())
    }
}

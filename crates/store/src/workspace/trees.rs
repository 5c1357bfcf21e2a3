//! The project's work trees, and moving a workspace from one to another.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Workspace;
use crate::{Repo, config, file};

/// The work tree of the agent's folder, and the one in which the session began.
pub(super) fn discover(cwd: &Path, project: Option<&Path>) -> (Repo, Repo) {
    let here = Repo::discover(cwd, project);
    let Some(project) = project.filter(|project| *project != here.root) else {
        return (here.clone(), here);
    };
    let began_in = Repo::discover(project, Some(project));
    // An added folder that is no project of its own does not take the session out of this one.
    let is_plain = here.git_folder().is_none() && !here.root.join(".andon").is_dir();
    (if is_plain { began_in.clone() } else { here }, began_in)
}

/// The tree whose config holds in `repo`. A linked one lacks what is uncommitted or ignored.
pub(super) fn configuring<'a>(repo: &Repo, project: &'a Repo) -> Option<&'a Path> {
    (repo.root == project.root || are_kin(repo, project)).then_some(&project.root)
}

fn are_kin(one: &Repo, other: &Repo) -> bool {
    let common = |repo: &Repo| repo.common_folder().map(|folder| file::follow_links(&folder));
    common(one).is_some_and(|folder| Some(folder) == common(other))
}

impl Workspace {
    /// Takes another work tree for the one that the input is about.
    pub fn enter(&mut self, root: &Path) {
        let repo = Repo::discover(root, Some(root));
        let configured = configuring(&repo, &self.began_in).unwrap_or(&repo.root).to_owned();
        let is_same_repository = are_kin(&repo, &self.repo);
        if configured != self.configured && !is_same_repository {
            let session = Some(&self.journal.id);
            let loaded = config::load(self.config.setup, &self.homes, &configured, session);
            (self.config, self.layers) = (loaded.config, loaded.layers);
            self.troubles.extend(loaded.troubles);
            self.configured = configured;
        }
        self.left = Some(std::mem::replace(&mut self.repo, repo).root);
        self.lesson_index.take();
    }

    /// One look at the disk, as every call asks this.
    pub(super) fn may_reach_other_trees(&self) -> bool {
        // In a linked work tree `.git` is a file, which gives another error.
        let linked = || std::fs::metadata(self.repo.root.join(".git/worktrees"));
        self.repo.root != self.began_in.root
            || !linked().is_err_and(|why| why.kind() == ErrorKind::NotFound)
    }

    pub(super) fn own_tree_holding(&self, path: &Path) -> Option<PathBuf> {
        let known = [&self.repo, &self.began_in];
        // A submodule is part of the tree around it.
        path.ancestors().find_map(|folder| {
            if known.iter().any(|tree| tree.root == folder) {
                return Some(folder.to_owned());
            }
            let found = Repo::at(folder)?;
            // The same tree under another name is left to the code that follows links.
            let is_alias = found.tree_key() == self.repo.tree_key();
            (!is_alias && known.iter().any(|tree| are_kin(tree, &found))).then_some(found.root)
        })
    }
}

//! What the core asks about the repository.

use std::path::{Path, PathBuf};

use andon_text::Fingerprint;

use crate::input::Millis;

/// The questions that may be asked about git.
pub trait Git {
    /// `None` outside a repository.
    fn layout(&self) -> Option<Layout>;
    /// Differs once the git folder has been replaced, and is `None` once it is gone. One stat.
    fn identity(&self, git_folder: &Path) -> Option<Fingerprint>;
    /// The top of the nearest work tree.
    fn top_of(&self, folder: &Path) -> Option<PathBuf>;
    /// Whether git tracks a file with this ending under the folder. It starts git.
    fn tracks_any(&self, folder: &str, ending: &str) -> bool;
    /// Those of the files and folders that the latest commit has. It starts git.
    fn committed(&self, paths: &[&str]) -> Option<Vec<String>>;
    /// The files that a commit changed. It starts git.
    fn changed_by(&self, commit: &str) -> Vec<String>;
    /// The commit that is checked out. It starts git.
    fn head(&self) -> Option<String>;
    /// How the commit that is checked out differs from this one. It starts git.
    fn differences(&self, commit: &str) -> Option<Vec<Difference>>;
    /// Whether `git checkout NAME` would take it for a branch or a commit. It starts git.
    fn is_revision(&self, name: &str) -> bool;
    /// Those of the files that differ from what a commit, or else the index, has. It starts git.
    fn unlike(&self, source: Option<&str>, paths: &[&str]) -> Option<Vec<String>>;
    /// Those of the files that are as git has brought them, from commits and stashes that were not
    /// made here from `since` on. Unless git is known to have run, HEAD must have moved since then.
    fn brought(&self, paths: &[&str], since: Millis, has_run: bool) -> Vec<String>;
    /// The hook of this name, if git would run it. It starts git.
    fn hook(&self, name: &str) -> Option<PathBuf>;
    /// Whether the process that holds a lock is running, if that can be told.
    fn is_alive(&self, process: u32) -> Option<bool>;
}

/// A file that differs between two commits, with what stands for its text in each.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub path: String,
    pub before: Fingerprint,
    pub after: Fingerprint,
}

/// Where a repository is, with links followed.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// This work tree's git folder.
    pub own: PathBuf,
    /// The one that all worktrees share.
    pub common: PathBuf,
    /// The main checkout, which a bare repository lacks.
    pub checkout: Option<PathBuf>,
}

//! What the core asks about uncommitted work. Nearly every answer starts git.

use std::path::{Path, PathBuf};

use crate::input::Millis;
use crate::record::Event;

/// Paths are relative to `top`, the top of some work tree.
pub trait Work {
    /// `None` if git could not say.
    fn status(&self, top: &Path, scope: &StatusScope) -> Option<Vec<Uncommitted>>;
    /// The files that were uncommitted when the session began, if a list was made.
    fn baseline(&self, top: &Path) -> Option<Vec<PathBuf>>;
    /// The session's events so far.
    fn events(&self) -> Box<dyn Iterator<Item = Event> + '_>;
    /// A file's text in a commit.
    fn text_in(&self, top: &Path, commit: &str, path: &Path) -> Option<String>;
    /// The files changed by each commit of this branch that has been made or fetched since then.
    fn committed_since(&self, top: &Path, since: Millis) -> Vec<(Millis, Vec<PathBuf>)>;
    /// The latest first.
    fn stashes(&self, top: &Path) -> Vec<Stash>;
    fn stashed_files(&self, top: &Path, stash: &Stash) -> Vec<Uncommitted>;
}

/// What a command line could reach at most, so that git need look no further.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct StatusScope {
    /// Files and folders. The empty path is the whole work tree.
    pub within: Vec<PathBuf>,
    /// Also what is staged, wherever it is.
    pub staged: bool,
    pub ignored: bool,
    /// An untracked folder is given whole, and not file by file.
    pub whole_folders: bool,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Uncommitted {
    pub path: PathBuf,
    pub staged: bool,
    /// The file differs from the index.
    pub unstaged: bool,
    pub untracked: bool,
    pub ignored: bool,
    /// A merge has left it in conflict.
    pub unmerged: bool,
    pub removed: bool,
    /// When it last changed or, if it is gone, the nearest folder above it.
    pub changed: Millis,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stash {
    pub commit: String,
    pub made: Millis,
}

//! What the evidence check asks of the work tree.

use std::collections::HashSet;
use std::path::Path;

use andon_shell::search::Search;

/// An answer, or why there is none, worded to follow "because ". "Nothing there" is an answer.
pub type Looked<T> = Result<T, String>;

/// Paths that a tree gives back are relative to its root, with forward slashes.
pub trait Tree {
    /// What `path` may mean to a command that ran in `folder`. Not empty.
    fn places(&self, folder: &Path, path: &str) -> Looked<Vec<Place>>;

    /// Whatever `path` would name if the command ran in some sub-folder.
    fn ending_with(&self, path: &str) -> Looked<Vec<String>>;

    fn text(&self, path: &str) -> Looked<String>;

    /// For each search in turn, a hit that the real program would certainly have shown, or `None`
    /// if it would show nothing. A hit in one of the `edited` files is not certain.
    fn repeat(&self, searches: &[Search], edited: &HashSet<String>) -> Vec<Looked<Option<Hit>>>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub path: String,
    pub exists: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    pub path: String,
    /// A search by file name has none.
    pub line: Option<usize>,
}

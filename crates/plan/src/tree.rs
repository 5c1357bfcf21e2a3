//! What a plan's checks ask of the work tree.

use std::collections::HashSet;
use std::path::Path;

use andon_shell::search::Search;

const MOST_WITH_ONE_NAME: usize = 200;

/// An answer, or why there is none, worded to follow "because ". "Nothing there" is an answer.
pub type Looked<T> = Result<T, String>;

/// Paths that a tree gives back are relative to its root, with forward slashes.
pub trait Tree {
    /// What `path` may mean to a command that ran in `folder`. Not empty.
    fn places(&self, folder: &Path, path: &str) -> Looked<Vec<Place>>;

    /// All that git does not ignore, in order. A folder ends with a slash.
    fn paths(&self) -> Looked<&[String]>;

    fn text(&self, path: &str) -> Looked<String>;

    /// For each search in turn, a hit that the real program would certainly have shown, or `None`
    /// if it would show nothing. A hit in one of the `edited` files is not certain.
    fn repeat(&self, searches: &[Search], edited: &HashSet<String>) -> Vec<Looked<Option<Hit>>>;

    /// How many lines or paths the real program would certainly have shown.
    fn count(&self, search: &Search, edited: &HashSet<String>) -> Looked<usize>;

    /// Whether the search could show this line.
    fn can_show(&self, search: &Search, line: &str) -> Looked<bool>;

    /// The lines of these files that have one of the names, in any case and with any word breaks.
    fn lines_naming(&self, names: &[&str], files: &[&str]) -> Looked<Vec<Sighting>>;

    /// Whatever `path` would name if the command ran in some sub-folder.
    fn ending_with(&self, path: &str) -> Looked<Vec<String>> {
        let end = path.trim_start_matches("./").trim_end_matches('/');
        let paths = self.paths()?.iter().map(|path| path.trim_end_matches('/'));
        let found = Vec::from_iter(paths.filter(|path| ends_with(path, end)).map(str::to_owned));
        match found.len() {
            ..=MOST_WITH_ONE_NAME => Ok(found),
            _ => Err("too many files have that name".into()),
        }
    }
}

/// Whether `end` is the path, or its last parts.
pub(crate) fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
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

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub path: String,
    pub line: usize,
    pub text: String,
}

/// A tree of which nothing is known, for this reason.
pub struct Unseen(pub &'static str);

impl Unseen {
    fn why<T>(&self) -> Looked<T> {
        Err(self.0.to_owned())
    }
}

impl Tree for Unseen {
    fn places(&self, _: &Path, _: &str) -> Looked<Vec<Place>> {
        self.why()
    }

    fn paths(&self) -> Looked<&[String]> {
        self.why()
    }

    fn text(&self, _: &str) -> Looked<String> {
        self.why()
    }

    fn repeat(&self, searches: &[Search], _: &HashSet<String>) -> Vec<Looked<Option<Hit>>> {
        searches.iter().map(|_| self.why()).collect()
    }

    fn count(&self, _: &Search, _: &HashSet<String>) -> Looked<usize> {
        self.why()
    }

    fn can_show(&self, _: &Search, _: &str) -> Looked<bool> {
        self.why()
    }

    fn lines_naming(&self, _: &[&str], _: &[&str]) -> Looked<Vec<Sighting>> {
        self.why()
    }
}

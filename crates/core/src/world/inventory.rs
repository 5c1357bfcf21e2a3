//! The last accepted version of some files, kept outside the work tree and the journal.

use std::path::{Path, PathBuf};

use andon_text::Globs;

use crate::input::Millis;
use crate::record::Breach;

/// A copy of what is known of a set of files. Nothing is stored until its update is applied.
pub trait Inventory {
    /// Compares the files with what is known. A change made from `since` on is a breach, of
    /// doubtful authorship at first, and stays one until it is undone. Any other change is accepted.
    fn inspect(&mut self, since: Option<Millis>);
    /// Accepts a file as it stands.
    fn accept(&mut self, name: &str);
    /// Puts a breach down to the agent, as that text of the file will be whenever it comes back.
    fn blame(&mut self, name: &str);
    fn breaches(&self) -> Vec<Breach>;
    /// The files that exist, as events give them.
    fn files(&self) -> Vec<String>;
    /// The file of the set to which `path` is a hard link.
    fn twin(&self, path: &Path) -> Option<String>;
    /// How many files and folders an inspection has to visit.
    fn size(&self) -> usize;
    /// Whether some files were too many or too large to keep.
    fn is_partial(&self) -> bool;
    /// A name that was left out because a link leads it out of the work tree.
    fn left_outside(&self) -> Option<String>;
    /// What has to be stored, if anything has changed.
    fn take_update(&mut self) -> Option<InventoryUpdate>;
}

#[derive(Debug, Clone, Copy)]
pub enum FileSet<'a> {
    Pinned(&'a Globs),
    /// These very files, whether or not they exist.
    Settings(&'a [PathBuf]),
}

/// Files for andon's own folders, in a form that only the store knows.
#[derive(Debug, Default)]
pub struct InventoryUpdate {
    /// Each copy's place, the file that it is of, and its bytes unless the store has them already.
    pub copies: Vec<(PathBuf, PathBuf, Option<Vec<u8>>)>,
    pub table_path: PathBuf,
    pub table: Vec<u8>,
}

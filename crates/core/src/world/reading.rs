//! The questions that the core may ask of the outside.

use std::path::{Path, PathBuf};

use andon_lessons::Library;
use andon_lessons::category::Category;
use andon_plan::history::History;
use andon_plan::tree::{Tree, Unseen};
use andon_shell::Command;
use andon_shell::listing::Lookup;

use super::{FileSet, Git, Heir, Inventory, Kept, Work};
use crate::files::Unreadable;
use crate::input::Millis;
use crate::record::PlanSummary;
use crate::spending::Meter;

/// A file's time comes from a clock that may be this far behind.
pub(crate) const TICK: Millis = 10;

/// Only [`observe`](crate::observe) holds a `World`, and it only reads. The answers become part of
/// the event, so the gates give the same findings when a journal is replayed.
///
/// A method with a default may be left out: the default is the answer "could not look".
pub trait World {
    /// The top of the work tree.
    fn root(&self) -> &Path;
    /// A regular file's decoded text, if it has at most `limit` bytes.
    fn read(&self, path: &Path, limit: usize) -> Result<String, Unreadable>;
    fn is_folder(&self, path: &Path) -> bool;
    /// What an earlier [`Effect::Keep`](super::Effect::Keep) was given.
    fn kept(&self, what: Kept) -> Option<String>;
    /// What has run and been edited in the whole session.
    fn history(&self) -> History;

    /// The work tree whose config is in force. The project's other work trees share it.
    fn project(&self) -> &Path {
        self.root()
    }

    /// The work tree of the agent's folder, if the input is about another.
    fn left_tree(&self) -> Option<&Path> {
        None
    }

    /// Whether a path could lead into a work tree of the project that is not this one.
    fn has_other_trees(&self) -> bool {
        false
    }

    /// The top of the project's work tree that holds the path, if any does.
    fn tree_holding(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// As [`Self::read`], but of a longer file its two ends.
    fn read_ends(&self, path: &Path, limit: usize) -> Result<String, Unreadable> {
        self.read(path, limit)
    }

    fn exists(&self, path: &Path) -> bool {
        self.read(path, 0) != Err(Unreadable::Missing)
    }

    /// The path with its links followed, as far as it exists.
    fn follow_links(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The path in the case that the disk has for it, as far as it exists.
    fn as_stored(&self, path: PathBuf) -> PathBuf {
        path
    }

    /// The paths that a shell pattern stands for.
    fn expand(&self, _pattern: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The names of what a folder holds.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// What is needed to tell which files `find` or `grep -l` would list.
    fn lookup(&self) -> Option<&dyn Lookup> {
        None
    }

    fn home(&self) -> Option<&Path> {
        None
    }

    fn branch(&self) -> Option<String> {
        None
    }

    fn git(&self) -> Option<&dyn Git> {
        None
    }

    fn work(&self) -> Option<&dyn Work> {
        None
    }

    /// When a file last changed in any way.
    fn changed_at(&self, _path: &Path) -> Option<Millis> {
        None
    }

    /// The host's record of the tokens that the session has used.
    fn meter(&self) -> Option<&dyn Meter> {
        None
    }

    fn host_settings(&self) -> Option<&dyn HostSettings> {
        None
    }

    /// andon's own folders.
    fn installation(&self) -> Option<&dyn Installation> {
        None
    }

    /// How the files of a set looked when they were last seen.
    fn inventory<'a>(&'a self, _set: FileSet<'a>) -> Option<Box<dyn Inventory + 'a>> {
        None
    }

    fn library(&self) -> Option<&dyn Library> {
        None
    }

    /// The failure categories in effect, and one sentence for each file that could not be read.
    fn categories(&self) -> (Vec<Category>, Vec<String>) {
        Default::default()
    }

    /// Only those sentences, which may be had for less.
    fn category_troubles(&self) -> Vec<String> {
        self.categories().1
    }

    /// The work tree as a plan's evidence is checked against it: without the plan itself.
    fn tree(&self, _plan: Option<&Path>) -> Box<dyn Tree + '_> {
        Box::new(Unseen("a replay cannot see the files as they were"))
    }

    fn waiting_plan(&self, _whom: Heir) -> Option<PlanSummary> {
        None
    }
}

pub trait Installation {
    /// The folder of the user's own config.
    fn config_folder(&self) -> &Path;
    /// Where andon keeps journals, plans and its own program.
    fn own_folders(&self) -> Vec<PathBuf>;
}

/// What only the host's crate knows of its settings.
pub trait HostSettings {
    /// The settings files that apply in this work tree, whether or not they exist.
    fn files(&self, root: &Path) -> Vec<PathBuf>;
    /// Whether this is one of any number of further settings files, which only a search would find.
    fn is_extra_file(&self, _path: &Path) -> bool {
        false
    }
    /// The files and folders through which the host finds andon.
    fn installation(&self) -> Vec<PathBuf>;
    /// How `after` is looser than `before`, each worded to follow "this change".
    /// A file that does not exist is empty.
    fn loosenings(&self, file: &Path, before: &str, after: &str) -> Vec<String>;
    /// How one of the host's own commands would loosen its settings.
    fn loosening_by(&self, command: &Command) -> Option<String>;
}

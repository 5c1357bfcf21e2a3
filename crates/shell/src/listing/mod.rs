//! The files that `find`, `fd` and `grep -l` hand to another command.
//!
//! The line is read once to find such commands. The caller's [`Lookup`] then shows what each would
//! list, and the line is read again with those names in place.

mod expression;
mod fd;
mod filters;
mod searches;
mod visit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::find::Find;
use crate::search::Search;
use crate::{Command, Join, Script, Word};
pub(crate) use filters::passed_on;

/// In one line.
const MOST_LISTINGS: usize = 12;
/// In one listing.
const MOST_NAMES: usize = 2000;

/// What has to be asked of the disk.
pub trait Lookup {
    /// The name of each thing in a folder, and what it is.
    fn entries(&self, folder: &Path) -> Vec<(String, EntryKind)>;
    /// Links are not followed.
    fn status(&self, path: &Path) -> Option<Status>;
    /// The files that a search would name, if that can be told. Its folder is absolute.
    fn matching(&self, search: &Search) -> Option<Vec<PathBuf>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status {
    pub kind: EntryKind,
    pub size: u64,
    /// When it was last written, in milliseconds from 1970.
    pub modified: u64,
    /// How long ago that was, in seconds.
    pub age: u64,
    /// Its permission bits, where the system has them.
    pub mode: Option<u32>,
}

/// What the commands of a line list. A call changes that, so it can be kept until the call ends.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listings(BTreeMap<String, Listing>);

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub printed: Vec<String>,
    pub deleted: Vec<String>,
    /// What each `-exec` is given.
    pub executed: Vec<Vec<String>>,
    /// The real command may list more.
    is_partial: bool,
}

impl Listings {
    /// Lists what the script's commands hand on, and says whether anything new was found.
    pub fn extend(&mut self, script: &Script, lookup: &dyn Lookup) -> bool {
        let mut has_grown = false;
        for (index, command) in script.commands.iter().enumerate() {
            let find = Find::read(command);
            let acts = find.as_ref().is_some_and(Find::acts);
            if self.0.len() < MOST_LISTINGS
                && (acts || is_handed_on(script, index))
                && !self.0.contains_key(&key(command))
                && let Some(mut listing) = list(command, lookup)
            {
                // A pattern says more than a part of the names does.
                if listing.is_partial && acts && find.is_some_and(|find| find.is_exact()) {
                    listing = Listing::default();
                }
                has_grown |= !listing.is_empty();
                self.0.insert(key(command), listing);
            }
        }
        has_grown
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(Listing::is_empty)
    }

    /// Whether a command may list more than is known.
    pub fn is_partial(&self) -> bool {
        self.0.values().any(|listing| listing.is_partial)
    }

    /// An empty listing proves nothing, as the same line may be about to make the files.
    pub(crate) fn of(&self, command: &Command) -> Option<&Listing> {
        let known = (!self.0.is_empty()).then(|| self.0.get(&key(command))).flatten();
        known.filter(|listing| !listing.is_empty())
    }

    pub(crate) fn printed_by(&self, command: &Command) -> Option<Word> {
        let names = &self.of(command)?.printed;
        let end = if searches::ends_names_with_nul(command) { "\0" } else { "\n" };
        let text = names.iter().flat_map(|name| [name, end]).collect::<String>();
        (!names.is_empty()).then(|| Word::plain(text))
    }
}

impl Listing {
    fn is_empty(&self) -> bool {
        self.printed.is_empty()
            && self.deleted.is_empty()
            && self.executed.iter().all(Vec::is_empty)
    }
}

fn key(command: &Command) -> String {
    format!("{:?} {:?}", command.cwd, command.words())
}

/// Whether what the command prints becomes another's arguments.
fn is_handed_on(script: &Script, index: usize) -> bool {
    let takes_names = |next: &Command| {
        next.program == "read" || next.wrappers.iter().any(|it| it == "xargs" || it == "parallel")
    };
    let mut stages = script.commands.iter().skip(index + 1).take(8).take_while(|next| {
        next.join == Join::Pipe || next.wrappers.first().is_some_and(|first| first == "find")
    });
    script.commands[index].captured || stages.any(takes_names)
}

fn list(command: &Command, lookup: &dyn Lookup) -> Option<Listing> {
    let cwd = command.cwd.as_deref()?;
    let query = match command.program.as_str() {
        "find" => expression::read(command, lookup)?,
        "fd" | "fdfind" => fd::read(command)?,
        "git" if command.words()[1..] == ["rev-parse", "--show-toplevel"] => {
            let top = cwd.ancestors().find(|top| lookup.status(&top.join(".git")).is_some())?;
            return Some(Listing { printed: vec![top.to_str()?.to_owned()], ..Listing::default() });
        }
        _ => return searches::list(command, lookup),
    };
    Some(visit::run(&query, cwd, lookup))
}

/// The paths that a pattern stands for, where `**` is any number of folders, as in zsh.
pub fn expand_deeply(pattern: &Path, lookup: &dyn Lookup) -> Vec<PathBuf> {
    let is_fixed = |path: &&Path| !path.to_string_lossy().contains(['*', '?', '[']);
    let top = pattern.ancestors().find(is_fixed);
    let query = top.and_then(|top| expression::matching_paths(top, pattern));
    let listing = query.map(|query| visit::run(&query, Path::new("/"), lookup));
    listing.unwrap_or_default().printed.into_iter().map(PathBuf::from).collect()
}

//! The files that a search would look at.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use andon_plan::tree::Looked;
use andon_shell::search::{Operand, Scope, Walk};

use super::rules::{self, Rules};
use super::{OUT_OF_TIME, OUTSIDE, WorkTree};
use crate::{Repo, file};

const MOST_FILES: usize = 200_000;

#[derive(Default)]
pub(super) struct Listing {
    pub entries: Vec<Entry>,
    /// Why the real program may have looked at more.
    pub gap: Option<String>,
}

pub(super) struct Entry {
    pub path: PathBuf,
    pub reached: Reached,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reached {
    /// Named on the command line.
    Named,
    Walked,
    /// Ignored by git. GNU grep reads it and a host's own grep may not. Build output also
    /// appears and disappears without any edit being recorded.
    Ignored,
    /// GNU grep and ugrep disagree over whether to read it.
    Disputed,
}

impl Reached {
    /// Why a hit in it may not have been shown, worded to follow the file's name.
    pub(super) fn doubt(self) -> Option<&'static str> {
        match self {
            Self::Named | Self::Walked => None,
            Self::Ignored => Some("which git ignores"),
            Self::Disputed => Some("which some versions of grep leave out"),
        }
    }
}

pub(super) fn list(tree: &WorkTree, scope: &Scope) -> Looked<Listing> {
    let mut first_error = None;
    for start in tree.starts() {
        match list_from(tree, scope, start) {
            Ok(listing) => return Ok(listing),
            Err(why) => first_error.get_or_insert(why),
        };
    }
    Err(first_error.unwrap_or_default())
}

fn list_from(tree: &WorkTree, scope: &Scope, start: &Path) -> Looked<Listing> {
    tree.in_time()?;
    let (folder, exists) = tree.inside(&start.join(&scope.folder))?;
    if !exists {
        return Err(format!("there is no folder {}", scope.folder.display()));
    }
    let mut lister = Lister { tree, scope, folder, listing: Listing::default() };
    let here = [Operand { text: ".".into(), glob: false }];
    let operands = if scope.paths.is_empty() { &here } else { scope.paths.as_slice() };
    let mut typed = Vec::new();
    for operand in operands {
        typed.extend(lister.expand(operand)?);
    }
    if scope.walk == Walk::Git {
        lister.tracked(&typed)?;
    } else {
        typed.iter().try_for_each(|path| lister.walk(path))?;
    }
    Ok(lister.listing)
}

struct Lister<'a> {
    tree: &'a WorkTree,
    scope: &'a Scope,
    folder: PathBuf,
    listing: Listing,
}

impl Lister<'_> {
    /// The paths that the shell makes of an operand. As in Bash, `**` is no more than `*`.
    fn expand(&self, operand: &Operand) -> Looked<Vec<PathBuf>> {
        if operand.text.starts_with('~') {
            return Err(OUTSIDE.into());
        }
        let as_typed = vec![PathBuf::from(&operand.text)];
        if !operand.glob {
            return Ok(as_typed);
        }
        let mut paths = vec![PathBuf::new()];
        for part in Path::new(&operand.text).components() {
            let part = part.as_os_str().to_string_lossy();
            if !part.contains(['*', '?', '[']) {
                paths.iter_mut().for_each(|path| path.push(&*part));
                continue;
            }
            let pattern = rules::wildcard(&part)?;
            let mut matched = Vec::new();
            for path in &paths {
                self.tree.in_time()?;
                let (folder, _) = self.tree.inside(&self.folder.join(path))?;
                for entry in file::entries(&folder) {
                    let name = entry.file_name().to_string_lossy().into_owned();
                    if (part.starts_with('.') || !name.starts_with('.')) && pattern.matches(&name) {
                        matched.push(path.join(name));
                    }
                }
            }
            paths = matched;
        }
        paths.retain(|path| self.folder.join(path).exists());
        Ok(if paths.is_empty() { as_typed } else { paths })
    }

    fn walk(&mut self, typed: &Path) -> Looked<()> {
        let (top, exists) = self.tree.inside(&super::reach(&self.folder, typed))?;
        if !exists {
            return Err(format!("there is no {}", typed.display()));
        }
        let rules = Rules::new(self.scope, &self.folder, typed, &top)?;
        let is_find = self.scope.walk == Walk::Find;
        if is_find && self.folder.join(typed).is_symlink() {
            return Err("find does not follow the link it is given".into());
        }
        if top.is_file() && !is_find {
            if let Some(reached) = rules.named_file() {
                self.listing.entries.push(Entry { path: top, reached });
            }
            return Ok(());
        }
        let is_flat_grep = self.scope.depth == Some(0) && self.scope.walk == Walk::Grep;
        if !top.is_dir() && !is_find || is_flat_grep {
            self.listing.gap = Some(format!("{} is not searched without -r", typed.display()));
            return Ok(());
        }
        let first = self.listing.entries.len();
        self.collect(&rules, Reached::Walked, &HashSet::new());
        if matches!(self.scope.walk, Walk::Grep | Walk::Find) {
            let listed = self.listing.entries.iter().skip(first);
            let listed = listed.map(|entry| entry.path.clone()).collect();
            self.collect(&rules, Reached::Ignored, &listed);
        }
        Ok(())
    }

    fn collect(&mut self, rules: &Rules, reached: Reached, listed: &HashSet<PathBuf>) {
        let mut has_links = false;
        for entry in rules.walker(reached == Reached::Walked).build() {
            // Half of the time is kept for reading what has been listed.
            if self.tree.started.elapsed() > self.tree.budget / 2 {
                return self.listing.gap = Some(OUT_OF_TIME.into());
            }
            if self.listing.entries.len() > MOST_FILES {
                return self.listing.gap = Some("it covers too many files".into());
            }
            match entry {
                Ok(entry) if self.scope.follows_links && entry.path_is_symlink() => {
                    has_links |= entry.path().exists();
                }
                Ok(entry) if listed.contains(entry.path()) => {}
                Ok(entry) => {
                    if let Some(reached) = rules.keeps(&entry, reached) {
                        self.listing.entries.push(Entry { path: entry.into_path(), reached });
                    }
                }
                Err(_) => self.listing.gap = Some("part of the tree cannot be read".into()),
            }
        }
        // Links are never followed here, since they may lead anywhere.
        if has_links {
            self.listing.gap = Some("it follows symbolic links".into());
        }
    }

    fn tracked(&mut self, pathspecs: &[PathBuf]) -> Looked<()> {
        let repository = Repo::holding(&self.folder).ok_or("this is not a git repository")?.root;
        let mut covers = Vec::new();
        for pathspec in pathspecs {
            let text = pathspec.to_string_lossy();
            let is_wild = text.contains(['*', '?', '[']);
            let (path, exists) = self.tree.inside(&self.folder.join(pathspec))?;
            if text.starts_with(':') || !exists && !is_wild {
                return Err(format!("{text} is not a plain path in the work tree"));
            }
            let folder = glob::Pattern::escape(&self.folder.to_string_lossy());
            let wild = rules::wildcard(&format!("{folder}/{}", text.trim_start_matches("./")))?;
            covers.push((path, wild));
        }
        for name in self.tree.tracked_names(&repository)?.split_terminator('\0') {
            self.tree.in_time()?;
            let path = repository.join(name);
            let covered =
                covers.iter().any(|(top, wild)| path.starts_with(top) || wild.matches_path(&path));
            // A tracked folder may since have become a link to somewhere else.
            if covered && file::real(&path).is_ok_and(|real| real == path) && path.is_file() {
                self.listing.entries.push(Entry { path, reached: Reached::Walked });
            }
        }
        Ok(())
    }
}

//! How grep, ripgrep and find each choose among the entries below a path.

use std::path::{Path, PathBuf};

use andon_plan::tree::Looked;
use andon_shell::search::{Filter, Scope, Walk};
use andon_text::listed;
use glob::{MatchOptions, Pattern};
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};
use ignore::{DirEntry, WalkBuilder};

use super::listing::Reached;

/// The folders of version control systems that a host's own grep skips.
const HISTORIES: &str = ".svn, .hg, .bzr, .jj, .sl";

pub(super) struct Rules<'a> {
    scope: &'a Scope,
    /// The path as the command has it, and where that really is.
    typed: &'a Path,
    top: &'a Path,
    /// The filters of grep and find, each with its pattern.
    wildcards: Vec<(&'a Filter, Pattern)>,
    /// grep's `--exclude-dir`.
    skipped_folders: Vec<Pattern>,
    globs: Override,
    types: Types,
}

/// A pattern as `fnmatch` reads it: `*` matches slashes too, and `**` is no different.
pub(super) fn wildcard(text: &str) -> Looked<Pattern> {
    let unreadable = || format!("the file pattern {text} cannot be read");
    let is_too_big = text.len() > 1024 || text.matches('*').count() > 8;
    if is_too_big || text.contains('\\') || text.contains("[:") {
        return Err(unreadable());
    }
    let mut characters: Vec<char> = text.replace("[^", "[!").chars().collect();
    characters.dedup_by(|a, b| *a == '*' && *b == '*');
    Pattern::new(&String::from_iter(characters)).map_err(|_| unreadable())
}

fn grep_wildcard(glob: &str) -> Looked<Pattern> {
    if glob.contains('/') {
        return Err(format!("versions of grep differ over the slash in {glob}"));
    }
    wildcard(glob)
}

impl<'a> Rules<'a> {
    pub(super) fn new(
        scope: &'a Scope,
        folder: &Path,
        typed: &'a Path,
        top: &'a Path,
    ) -> Looked<Self> {
        let unreadable = |error: ignore::Error| error.to_string();
        let (mut globs, mut types) = (OverrideBuilder::new(folder), TypesBuilder::new());
        let (mut wildcards, mut skipped_folders) = (Vec::new(), Vec::new());
        let names_type = |filter: &Filter| matches!(filter, Filter::Type(_) | Filter::NotType(_));
        if scope.filters.iter().any(names_type) {
            types.add_defaults();
        }
        for filter in &scope.filters {
            match filter {
                Filter::Glob(glob) => _ = globs.add(glob).map_err(unreadable)?,
                Filter::Type(name) => _ = types.select(name),
                Filter::NotType(name) => _ = types.negate(name),
                Filter::Name { glob, .. } => wildcards.push((filter, wildcard(glob)?)),
                Filter::Include(glob) | Filter::Exclude(glob) => {
                    wildcards.push((filter, grep_wildcard(glob)?))
                }
                Filter::ExcludeFolder(glob) => skipped_folders.push(grep_wildcard(glob)?),
                Filter::FilesOnly | Filter::FoldersOnly => {}
            }
        }
        let (globs, types) =
            (globs.build().map_err(unreadable)?, types.build().map_err(unreadable)?);
        Ok(Self { scope, typed, top, wildcards, skipped_folders, globs, types })
    }

    /// A walk below the path. `heeds_git` makes grep and find skip what git ignores.
    pub(super) fn walker(&self, heeds_git: bool) -> WalkBuilder {
        let mut walker = WalkBuilder::new(self.top);
        walker.max_depth(self.scope.depth);

        if let Walk::Ripgrep { hidden, ignored } = self.scope.walk {
            walker.standard_filters(!ignored).hidden(!hidden);
            walker.overrides(self.globs.clone()).types(self.types.clone());
            if !ignored {
                walker.add_custom_ignore_filename(".rgignore");
            }
        } else {
            walker.standard_filters(heeds_git).hidden(false).ignore(false).require_git(false);
        }
        let skipped_folders = self.skipped_folders.clone();
        // Git's own files change with every commit, and no plan means to speak of them.
        walker.filter_entry(move |entry| {
            let name = entry.file_name().to_string_lossy();
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            name != ".git" && !(is_folder && skipped_folders.iter().any(|skip| skip.matches(&name)))
        });
        walker
    }

    /// How the search comes to an entry that its walk has `reached`, if it does.
    pub(super) fn keeps(&self, entry: &DirEntry, reached: Reached) -> Option<Reached> {
        let kind = entry.file_type()?;
        if self.scope.walk != Walk::Find {
            return self.grep_keeps(entry.path(), reached).filter(|_| kind.is_file());
        }
        let asks = |filter| self.scope.filters.contains(&filter);
        let is_kept = (kind.is_file() || !asks(Filter::FilesOnly))
            && (kind.is_dir() || !asks(Filter::FoldersOnly))
            && self.find_keeps(entry.path());
        is_kept.then_some(reached)
    }

    /// grep filters even the files it is given. ripgrep does not.
    pub(super) fn named_file(&self) -> Option<Reached> {
        self.grep_keeps(self.typed, Reached::Named)
    }

    fn grep_keeps(&self, path: &Path, reached: Reached) -> Option<Reached> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let includes = |(filter, _): &(&Filter, Pattern)| matches!(filter, Filter::Include(_));
        let mut matching = self.wildcards.iter().filter(|(_, pattern)| pattern.matches(&name));
        // To GNU grep the last pattern to match decides, and failing that the first one given.
        let by_gnu = match matching.clone().next_back() {
            Some(last) => includes(last),
            None => !self.wildcards.first().is_some_and(includes),
        };
        // To ugrep any `--include` narrows the search, and `--exclude` always wins.
        let below = path.strip_prefix(self.top).unwrap_or(Path::new(""));
        let is_history = below.iter().any(|part| listed(HISTORIES, &part.to_string_lossy()));
        let by_ugrep = matching.clone().all(includes)
            && (matching.next().is_some() || !self.wildcards.iter().any(includes))
            && !(is_history && self.scope.walk == Walk::Grep);
        match (by_gnu, by_ugrep) {
            (true, true) => Some(reached),
            (false, false) => None,
            _ => Some(Reached::Disputed),
        }
    }

    fn find_keeps(&self, path: &Path) -> bool {
        let shown: PathBuf = match path.strip_prefix(self.top) {
            Ok(below) if below != Path::new("") => self.typed.join(below),
            _ => self.typed.to_owned(),
        };
        let name = shown.file_name().map_or(shown.as_path(), Path::new);
        self.wildcards.iter().all(|(filter, pattern)| {
            let Filter::Name { whole_path, any_case, negated, .. } = filter else { return true };
            let options = MatchOptions { case_sensitive: !any_case, ..MatchOptions::new() };
            pattern.matches_path_with(if *whole_path { &shown } else { name }, options) != *negated
        })
    }
}

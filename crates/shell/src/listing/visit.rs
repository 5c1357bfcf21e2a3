//! Walks folders as `find` does, and notes what each action would be given.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use andon_text::{listed, paths};
use glob::{MatchOptions, Pattern};
use regex::Regex;

use super::{EntryKind, Listing, Lookup, MOST_NAMES};
use crate::command::base_name;

const MOST_VISITED: usize = 20_000;
/// These are walked last, so that they do not use up the limit.
const CROWDED: &str = "node_modules, target, vendor, venv, .*";

pub(super) struct Query {
    /// As typed.
    pub roots: Vec<String>,
    pub least_depth: usize,
    pub most_depth: usize,
    pub test: Test,
    pub executions: usize,
}

impl Query {
    pub(super) fn of(roots: Vec<String>) -> Self {
        Self { roots, least_depth: 0, most_depth: usize::MAX, test: Test::Unknown, executions: 0 }
    }
}

pub(super) enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    /// With whether case is ignored.
    Name(Pattern, bool),
    Path(Pattern, bool),
    /// A pattern for the path, whose `*` stops at a slash.
    Glob(Pattern),
    NameRegex(Regex),
    PathRegex(Regex),
    /// Below a root, with a name that starts with a dot.
    Hidden,
    /// The letters of `-type`.
    Kind(String),
    Empty,
    Size(Amount),
    Age(Amount),
    Newer(u64),
    /// With the prefix `-` all of the bits, with `/` or `+` any, and otherwise exactly those.
    Mode {
        bits: u32,
        prefix: char,
    },
    Among(BTreeSet<PathBuf>),
    Prune,
    Act(Act),
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) enum Act {
    Print,
    Delete,
    Execute(usize),
}

/// `+N`, `-N` or `N` units.
pub(super) struct Amount {
    order: std::cmp::Ordering,
    number: u64,
    unit: u64,
}

impl Amount {
    pub(super) fn read(text: &str, unit: u64) -> Option<Self> {
        let order = text.starts_with('+').cmp(&text.starts_with('-'));
        Some(Self { order, number: text.trim_start_matches(['+', '-']).parse().ok()?, unit })
    }

    fn holds_for(&self, units: u64) -> bool {
        units.cmp(&self.number) == self.order
    }
}

struct Entry {
    /// As `find` prints it.
    shown: String,
    path: PathBuf,
    kind: EntryKind,
    depth: usize,
}

struct Visitor<'a> {
    lookup: &'a dyn Lookup,
    listing: Listing,
    is_pruned: bool,
}

pub(super) fn run(query: &Query, cwd: &Path, lookup: &dyn Lookup) -> Listing {
    let listing = Listing { executed: vec![Vec::new(); query.executions], ..Listing::default() };
    let mut visitor = Visitor { lookup, listing, is_pruned: false };
    let root = |shown: &String| {
        let path = paths::resolve(cwd, shown);
        Some(Entry { shown: shown.clone(), kind: lookup.status(&path)?.kind, path, depth: 0 })
    };
    let mut waiting: VecDeque<Entry> = query.roots.iter().filter_map(root).collect();
    let mut crowded = VecDeque::new();
    for _ in 0..MOST_VISITED {
        let Some(entry) = waiting.pop_front().or_else(|| crowded.pop_front()) else {
            return visitor.listing;
        };
        visitor.is_pruned = false;
        if entry.depth >= query.least_depth && visitor.meets(&query.test, &entry).is_none() {
            // Nothing is certain of this entry, nor of whether the walk goes on below it.
            visitor.listing.is_partial = true;
        }
        if entry.kind != EntryKind::Folder || visitor.is_pruned || entry.depth >= query.most_depth {
            continue;
        }
        let is_crowded = entry.depth > 0 && listed(CROWDED, base_name(&entry.shown));
        for (name, kind) in lookup.entries(&entry.path) {
            let shown = format!("{}/{name}", entry.shown.trim_end_matches('/'));
            let inner = Entry { shown, path: entry.path.join(name), kind, depth: entry.depth + 1 };
            if is_crowded { &mut crowded } else { &mut waiting }.push_back(inner);
        }
    }
    Listing { is_partial: true, ..visitor.listing }
}

impl Visitor<'_> {
    /// `None` if that cannot be told. No action after such a test is then taken.
    fn meets(&mut self, test: &Test, entry: &Entry) -> Option<bool> {
        let name = base_name(entry.shown.trim_end_matches('/'));
        let status = || self.lookup.status(&entry.path);
        let case = |any: bool| MatchOptions { case_sensitive: !any, ..MatchOptions::new() };
        Some(match test {
            Test::All(tests) | Test::Any(tests) => {
                let decides = matches!(test, Test::Any(_));
                for test in tests {
                    if self.meets(test, entry)? == decides {
                        return Some(decides);
                    }
                }
                !decides
            }
            Test::Not(test) => !self.meets(test, entry)?,
            Test::Name(pattern, any_case) => pattern.matches_with(name, case(*any_case)),
            Test::Path(pattern, any_case) => pattern.matches_with(&entry.shown, case(*any_case)),
            Test::Glob(pattern) => pattern.matches_with(&entry.shown, paths::WILDCARDS),
            Test::NameRegex(regex) => regex.is_match(name),
            Test::PathRegex(regex) => regex.is_match(&entry.shown),
            Test::Hidden => entry.depth > 0 && name.starts_with('.'),
            Test::Kind(letters) => letters.contains(match entry.kind {
                EntryKind::File => 'f',
                EntryKind::Folder => 'd',
                EntryKind::Link => 'l',
            }),
            Test::Empty if entry.kind == EntryKind::Folder => {
                self.lookup.entries(&entry.path).is_empty()
            }
            Test::Empty => status()?.size == 0,
            Test::Size(amount) => amount.holds_for(status()?.size.div_ceil(amount.unit)),
            Test::Age(amount) => amount.holds_for(status()?.age / amount.unit),
            Test::Newer(other) => status()?.modified > *other,
            Test::Mode { bits, prefix } => match (status()?.mode? & 0o7777, prefix) {
                (mode, '-') => mode & bits == *bits,
                (mode, '/' | '+') => mode & bits != 0,
                (mode, _) => mode == *bits,
            },
            Test::Among(paths) => paths.contains(&entry.path),
            Test::Prune => {
                self.is_pruned = true;
                true
            }
            Test::Act(act) => self.note(*act, entry),
            Test::Unknown => return None,
        })
    }

    fn note(&mut self, act: Act, entry: &Entry) -> bool {
        let names = match act {
            Act::Print => &mut self.listing.printed,
            Act::Delete => &mut self.listing.deleted,
            Act::Execute(index) => &mut self.listing.executed[index],
        };
        match names.len() < MOST_NAMES {
            true => names.push(entry.shown.clone()),
            false => self.listing.is_partial = true,
        }
        true
    }
}

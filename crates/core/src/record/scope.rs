//! What a check covers, and whether one check speaks for another.

use andon_shell::checks::{CheckKind, Stack};
use andon_text::{Fingerprint, listed};
use serde::{Deserialize, Serialize};

use crate::files;

/// What a check covers, however its output is filtered. Paths are relative to the work tree.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckScope {
    /// The command that runs it, for messages.
    pub command: String,
    pub tree: Fingerprint,
    pub kind: CheckKind,
    /// `None` for a task or a script whose body is not known.
    pub tool: Option<String>,
    pub stack: Option<Stack>,
    pub task: Option<String>,
    /// Where it runs. Empty for the top of the work tree.
    pub folder: String,
    pub packages: Vec<String>,
    /// For a script run by hand: the script, then a fingerprint of its words.
    pub paths: Vec<String>,
    /// What leaves something out, such as `-k slow`.
    pub filters: Vec<String>,
    /// What adds something, such as `-tags integration`.
    pub extras: Vec<String>,
    pub end_to_end: bool,
    /// Whose output it gave.
    pub runner: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    No,
    /// Nothing rules it out, as with a task whose body is not known.
    Maybe,
    Yes,
}

/// In a task's name, these do not pick out a part of the whole, as `unit` does.
const WHOLE: &str = "all, ci, full, fix, check, run, cov, coverage, verbose";

impl CheckScope {
    pub(crate) const CI: &str = "ci";

    /// Tells it from the session's other checks, as they were typed.
    pub(crate) fn key(&self) -> Fingerprint {
        self.tree.and(&self.command).and(self.kind.into_str()).and(self.paths.concat())
    }

    /// A script run by hand. It can loop like a test, but proves less.
    pub fn is_script(&self) -> bool {
        self.kind == CheckKind::Other && self.tool.is_none() && self.task.is_none()
    }

    /// The project's CI, as a command such as `gh pr checks` reports it.
    pub fn is_ci(&self) -> bool {
        self.tool.as_deref() == Some(Self::CI)
    }

    /// Whether it keeps to no part of its folder.
    pub fn is_whole(&self) -> bool {
        self.packages.is_empty()
            && self.filters.is_empty()
            && (self.paths.is_empty() || self.names_suite())
    }

    /// Whether it is given just the folder in which its project keeps the tests.
    fn names_suite(&self) -> bool {
        let is_suite = |path: &String| {
            let inner = path.strip_prefix(&self.folder).unwrap_or(path).trim_start_matches('/');
            listed("test, tests, spec", inner)
        };
        self.kind == CheckKind::Tests && self.paths.iter().any(is_suite)
    }

    /// Whether both run the same check.
    pub fn is(&self, other: &Self) -> bool {
        (self.folder == other.folder || !self.paths.is_empty() && !other.paths.is_empty())
            && self.covers(other) != Coverage::No
            && other.covers(self) != Coverage::No
    }

    /// Whether all that `other` checks is checked by this as well.
    pub fn covers(&self, other: &Self) -> Coverage {
        let stacks_differ = self.stack.zip(other.stack).is_some_and(|(a, b)| a != b);
        if (self.tree, self.kind, self.end_to_end) != (other.tree, other.kind, other.end_to_end)
            || stacks_differ
            || !self.filters.iter().all(|filter| other.filters.contains(filter))
        {
            return Coverage::No;
        }
        if self.is_script() || other.is_script() {
            return surely((&self.folder, &self.paths) == (&other.folder, &other.paths));
        }
        let has_feature = |extra: &String| {
            extra.starts_with("--features") && self.extras.iter().any(|own| own == "--all-features")
        };
        let extras = match other.extras.iter().all(|it| self.extras.contains(it) || has_feature(it))
        {
            // Nobody knows what the task passes to its tool.
            false if self.tool.is_none() => Coverage::Maybe,
            has_them => surely(has_them),
        };
        self.covers_tool(other).min(self.covers_places(other)).min(extras)
    }

    /// Whether the file is among those that it was given.
    pub(crate) fn reaches(&self, path: &str) -> bool {
        self.places().iter().any(|place| holds(place, path))
    }

    fn covers_tool(&self, other: &Self) -> Coverage {
        match (&self.tool, &other.tool) {
            (Some(a), Some(b)) if a == b => Coverage::Yes,
            (Some(_), Some(_)) => match self.kind {
                // One runner can often run another's tests.
                CheckKind::Tests => Coverage::Maybe,
                // Only there does a compiler's pass say nothing of the bundler's.
                CheckKind::Build => surely(self.stack != Some(Stack::JavaScript)),
                _ => Coverage::No,
            },
            _ => match (&self.task, &other.task) {
                (Some(a), Some(b)) if a == b => Coverage::Yes,
                (Some(a), Some(b)) if is_narrower_task(a, b) => Coverage::No,
                (None, None) if self.command == other.command => Coverage::Yes,
                _ => Coverage::Maybe,
            },
        }
    }

    fn covers_places(&self, other: &Self) -> Coverage {
        let names_folder = |packages: &[String], scope: &Self| {
            let mut parts = scope.places().into_iter().flat_map(|place| place.split('/'));
            parts.any(|part| packages.iter().any(|package| files::name(package) == part))
        };
        let packages = match (&self.packages[..], &other.packages[..]) {
            ([], []) => Coverage::Yes,
            ([], named) if names_folder(named, self) && other.folder != self.folder => {
                return if self.paths.is_empty() { Coverage::Maybe } else { Coverage::No };
            }
            ([], _) if self.tool.is_none() => Coverage::Maybe,
            ([], _) => Coverage::Yes,
            (named, []) if names_folder(named, other) => Coverage::Maybe,
            (named, others) => {
                surely(!others.is_empty() && others.iter().all(|other| named.contains(other)))
            }
        };
        let places = match other.places().iter().all(|place| self.reaches(place)) {
            // A folder further down may be a project of its own, which a run above it leaves out.
            true if self.paths.is_empty() && self.folder != other.folder => Coverage::Maybe,
            reaches_all => surely(reaches_all || self.names_suite() && self.folder == other.folder),
        };
        packages.min(places)
    }

    fn places(&self) -> Vec<&str> {
        match self.paths.is_empty() {
            true => vec![&self.folder],
            false => self.paths.iter().map(String::as_str).collect(),
        }
    }
}

fn surely(is_so: bool) -> Coverage {
    if is_so { Coverage::Yes } else { Coverage::No }
}

/// Whether `inner` is the place, or a file or a test within it. The empty place is the work tree.
pub(crate) fn holds(place: &str, inner: &str) -> bool {
    match inner.strip_prefix(place) {
        _ if place.is_empty() => !files::is_outside(inner),
        rest => rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.'])),
    }
}

/// `test:unit` is narrower than `test`, and than `test:api`.
fn is_narrower_task(task: &str, other: &str) -> bool {
    let parts = |name: &'_ str| name.split([':', '-', '_']).map(str::to_owned).collect::<Vec<_>>();
    let others = parts(other);
    let is_new = |part: &String| !others.contains(part) && !listed(WHOLE, part);
    !task.contains('/') && parts(task).iter().skip(1).any(is_new)
}

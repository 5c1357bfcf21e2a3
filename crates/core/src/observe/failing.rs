//! Which tests are known to fail.

use std::path::Path;

use andon_testlog::{Failure, Kind};
use andon_text::{Fingerprint, listed};

use super::Observer;
use crate::files::{self, FileKind, is_test_file};
use crate::record::CheckRun;
use crate::source::{Language, TestCase};
use crate::world::Kept;

/// The runs that are still red. A script or a build is no test.
pub(super) fn runs<'a>(observer: &Observer<'a>) -> impl Iterator<Item = &'a CheckRun> + use<'a> {
    observer.session.checks.red_tests(observer.disk.tree())
}

#[derive(Clone, Copy)]
pub(super) enum Status<'a> {
    NotFailing,
    /// The run took it in, and does not name all that failed.
    Unknown(&'a CheckRun),
    /// With the runner's name for it.
    Failing(&'a CheckRun, Option<Fingerprint>),
}

/// The red runs, each with every failure that its output named.
pub(super) struct Failing<'a> {
    observer: Observer<'a>,
    runs: Vec<(&'a CheckRun, Vec<Failure>)>,
}

impl<'a> Failing<'a> {
    pub(super) fn of(observer: &Observer<'a>) -> Self {
        let with_failures = |run: &'a CheckRun| {
            let kept = run.rest.and_then(|key| observer.world.kept(Kept::Failures(key)));
            let rest: Option<Vec<Failure>> = kept.and_then(|text| serde_json::from_str(&text).ok());
            (run, [run.quoted.clone(), rest.unwrap_or_default()].concat())
        };
        Self { observer: *observer, runs: runs(observer).map(with_failures).collect() }
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.runs.iter().flat_map(|(_, failures)| failures)
    }

    /// The files of the failing tests, as far as the runners give them.
    pub(super) fn test_files(&self) -> impl Iterator<Item = String> {
        let disk = self.observer.disk;
        let paths = self.runs.iter().flat_map(move |(run, failures)| {
            let folder = disk.absolute(&run.scope.folder);
            failures.iter().filter_map(file_of).map(move |file| {
                let inner = folder.join(file);
                let is_inner = !run.scope.folder.is_empty() && disk.world.exists(&inner);
                disk.relative(&if is_inner { inner } else { disk.absolute(file) })
            })
        });
        let is_rust = |path: &str| path.ends_with(".rs") && !files::is_outside(path);
        paths.filter(move |path| FileKind::of(path) == FileKind::Test || is_rust(path))
    }

    pub(super) fn names_file(&self, path: &str) -> bool {
        self.failures().any(|failure| is_in(failure, path) == Some(true))
    }

    /// The status of each of a file's tests. The code outside them fails if any of them does.
    /// `has_lines`: the cases are of the whole file, and not of a part.
    pub(super) fn statuses(
        &self,
        path: &str,
        cases: &[TestCase],
        has_lines: bool,
    ) -> Vec<Status<'a>> {
        let mut statuses = vec![Status::NotFailing; cases.len()];
        for (run, failures) in &self.runs {
            let is_picked = run.scope.filters.iter().any(|filter| {
                filter.contains(stem(path))
                    || cases.iter().skip(1).any(|case| filter.contains(&case.name))
            });
            let is_cut = failures.len() < run.failed.unwrap_or(0).max(run.named).max(1) as usize;
            let mut is_unknown =
                is_cut && run.scope.reaches(path) && (run.scope.filters.is_empty() || is_picked);
            for failure in failures.iter().filter(|failure| is_in(failure, path) != Some(false)) {
                let status = Status::Failing(run, failure.name.as_ref().map(Fingerprint::of));
                match test_of(failure, path, cases, has_lines) {
                    Some(index) => (statuses[0], statuses[index]) = (status, status),
                    None => is_unknown |= is_in(failure, path) == Some(true),
                }
            }
            for status in
                statuses.iter_mut().filter(|it| is_unknown && matches!(it, Status::NotFailing))
            {
                *status = Status::Unknown(run);
            }
        }
        statuses
    }

    /// Whether all that fails is tests that the agent wrote itself.
    pub(super) fn are_all_own(&self) -> bool {
        let named = &self.observer.session.tests.named;
        let is_named = |name: &str| named.contains(&Fingerprint::of(name));
        let is_own = |failure: &Failure| {
            let full = failure.name.as_deref().unwrap_or_default();
            let bare = full.split(['/', '[', '(']).next().unwrap_or(full);
            let ends_in_own = |name: &str| {
                let starts = name.match_indices([' ', ':', '.']).map(|(at, _)| at + 1);
                starts.chain([0]).any(|at| is_named(&name[at..]))
            };
            file_of(failure).is_some_and(|file| is_named(files::name(file)))
                || [full, bare, full.split('[').next().unwrap_or(full)].into_iter().any(ends_in_own)
        };
        self.failures().next().is_some() && self.failures().all(is_own)
    }
}

/// pytest's names begin with their file.
fn file_in_name(failure: &Failure) -> Option<&str> {
    let name = failure.name.as_deref()?;
    Some(name.split("::").next()?)
        .filter(|file| Language::of(file).is_some() && !file.contains(' ') && is_test_file(file))
}

fn file_of(failure: &Failure) -> Option<&str> {
    file_in_name(failure).or(failure.path.as_deref())
}

fn stem(path: &str) -> &str {
    files::name(path).split('.').next().unwrap_or(path)
}

/// A runner gives a path from its own folder, or from the root of another machine.
fn is_same_file(a: &str, b: &str) -> bool {
    let parts =
        |path| Path::new(path).iter().rev().take_while(|part| *part != "." && *part != "..");
    parts(a).zip(parts(b)).take(2).all(|(a, b)| a == b)
}

/// Whether the failing test is in this file, if the runner says.
fn is_in(failure: &Failure, path: &str) -> Option<bool> {
    if let Some(file) = file_in_name(failure) {
        return Some(is_same_file(file, path));
    }
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let names_it = |name: &String| {
        name.split(|c| !in_word(c)).rev().skip(1).any(|word| word == stem(path))
            || name.ends_with(&format!("{})", stem(path)))
    };
    match failure.path.as_deref() {
        Some(place) if is_same_file(place, path) => Some(true),
        // In a title, the file's name is just a word.
        _ if failure.name.iter().any(|name| !name.contains(' ') && names_it(name)) => Some(true),
        Some(place) if is_test_file(place) => Some(false),
        _ => None,
    }
}

/// The index of the test that the failure is of.
fn test_of(failure: &Failure, path: &str, cases: &[TestCase], has_lines: bool) -> Option<usize> {
    if matches!(failure.kind, Kind::Compile | Kind::Environment) {
        return None;
    }
    let full = failure.name.as_deref().unwrap_or_default();
    let is_here =
        has_lines && failure.path.as_deref().is_some_and(|place| is_same_file(place, path));
    let holds =
        |case: &TestCase| is_here && failure.line.is_some_and(|at| case.holds_line(at as usize));
    let tests = || cases.iter().enumerate().skip(1);
    let fit = |case: &TestCase| (case.name.len(), full.contains(&case.group), holds(case));
    let named =
        tests().filter(|(_, case)| ends_in(full, &case.name)).max_by_key(|(_, case)| fit(case));
    // A title may be put together when the test runs.
    named.or_else(|| tests().find(|(_, case)| holds(case))).map(|(index, _)| index)
}

/// Whether the runner's name for a test ends in this name, but for its parameters.
fn ends_in(full: &str, name: &str) -> bool {
    let mut places =
        full.match_indices(name).map(|(at, _)| (&full[..at], &full[at + name.len()..]));
    places.any(|(before, after)| {
        !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && (after.is_empty()
                || listed("[*, (*, /*, ::case*, with data set*", after.trim_start()))
    })
}

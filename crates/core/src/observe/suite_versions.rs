//! Compares the tests before and after a call.

use std::collections::{BTreeMap, HashSet};

use andon_text::Fingerprint;

use super::Observer;
use super::failing::{self, Failing, Status};
use super::suite_edits::MOST_REPORTED;
use crate::account::AppliedEdit;
use crate::files::{self, FileKind, is_test_file};
use crate::record::TestFacts;
use crate::source::WeakeningKind::{Changed, Deleted, Expectation, Skipped, Unchecked};
use crate::source::{self, Language, SuiteVersions, TestCase, Weakening};

/// What has become of the tests in a file that may be failing, and are not the agent's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rewrite {
    /// They are as they were, or have only gained assertions.
    None,
    Changed,
    Weakened,
}

/// For each file in which nothing but tests has changed.
pub(super) type Rewrites = BTreeMap<String, Rewrite>;

pub(super) fn cases(path: &str, text: &str) -> Vec<TestCase> {
    match Language::of(path) {
        Some(language) if is_test_file(path) => source::test_cases(language, text),
        Some(Language::Rust) if text.contains("test") || text.contains("assert") => {
            source::test_cases(Language::Rust, text)
        }
        _ => Vec::new(),
    }
}

pub(super) fn compare(
    observer: &Observer,
    edits: &[AppliedEdit],
    any_change: bool,
) -> (TestFacts, Rewrites) {
    let ledger = &observer.session.tests;
    let mut facts =
        TestFacts { retired: edits.iter().flat_map(retired).collect(), ..TestFacts::default() };
    let versions = edits.iter().map(|edit| SuiteVersions {
        path: &edit.path,
        before: cases(&edit.path, &edit.before),
        after: cases(&edit.path, &edit.after),
    });
    let versions: Vec<SuiteVersions> = versions.collect();
    let mut excused: HashSet<Fingerprint> = ledger.written.iter().copied().collect();
    for suite in &versions {
        excused.extend(checks(&suite.after).difference(&checks(&suite.before)));
    }
    let comparison = Comparison {
        observer,
        any_change,
        excused,
        retired: ledger.retired.iter().chain(&facts.retired).copied().collect(),
        changes_source: edits.iter().any(|edit| is_source(&edit.path) && !only_tests(edit)),
    };
    let is_move = edits.iter().any(|edit| edit.after.is_empty() && !edit.before.is_empty());
    let mut rewrites = Rewrites::new();
    for (change, versions) in edits.iter().zip(&versions) {
        let path = change.path.as_str();
        if source::is_runner_config(path) && failing::runs(observer).any(|run| !run.broken) {
            facts.weakened.extend(source::narrowed(path, &change.before, &change.after));
        }
        if change.creates() && !is_move && (is_test_file(path) || versions.after.len() > 1) {
            facts.created.push(Fingerprint::of(path));
            facts.named.push(Fingerprint::of(files::name(path)));
        }
        let mut rewrite = Rewrite::None;
        if !(change.creates() || ledger.has_created(path) || versions.before.is_empty()) {
            rewrite = comparison.judge(change, versions, &mut facts.weakened);
            note_written(observer, change, versions, &mut facts);
        }
        if only_tests(change) && Language::of(path).is_some() {
            rewrites.insert(path.to_owned(), rewrite);
        }
    }
    (facts, rewrites)
}

struct Comparison<'a> {
    observer: &'a Observer<'a>,
    any_change: bool,
    /// The checks that the agent wrote itself, or has moved to another file.
    excused: HashSet<Fingerprint>,
    retired: HashSet<Fingerprint>,
    /// The same call changes the code under test.
    changes_source: bool,
}

impl Comparison<'_> {
    /// Adds what is worth reporting of one file to `found`.
    fn judge(
        &self,
        change: &AppliedEdit,
        versions: &SuiteVersions,
        found: &mut Vec<Weakening>,
    ) -> Rewrite {
        let (path, file) = (change.path.as_str(), Fingerprint::of(&change.path));
        let failing = Failing::of(self.observer);
        let statuses = failing.statuses(path, &versions.before, change.whole);
        // A test that was renamed, or moved within the file, keeps its checks.
        let mut kept = checks(versions.after.get(usize::from(change.whole)..).unwrap_or_default());
        kept.extend(&self.excused);
        let mut rewrite = Rewrite::None;
        for ((old, new), status) in versions.pairs().zip(&statuses) {
            let (is_loose, test) = (old.name.is_empty(), file.and(&old.name));
            let is_same = new.is_some_and(|new| new.body == old.body);
            let is_agents = self.observer.session.tests.written.contains(&test);
            // Code outside any test counts only in a test file, or in a fragment of a failing file.
            let loose_counts = is_test_file(path) || (!change.whole && failing.names_file(path));
            if is_same || is_agents || (is_loose && !loose_counts) {
                continue;
            }
            let weakening =
                versions.weakening(old, new, if new.is_some() { &self.excused } else { &kept });
            let reported = if self.any_change {
                // An edit's own strings may end in the middle of a test.
                let only_grows =
                    !change.whole && new.is_some_and(|new| new.body.starts_with(&old.body));
                let changed = Weakening::new(path, &old.name, old.line, Changed, "", test);
                let weakening = weakening.filter(|found| found.how != Deleted);
                weakening.or((!is_loose && !only_grows).then_some(changed))
            } else {
                // `.only` on a passing test switches off the failing ones.
                let status =
                    if weakening.as_ref().is_some_and(focuses) { statuses[0] } else { *status };
                let is_dead = |found: &Weakening| {
                    matches!(found.how, Deleted | Unchecked)
                        && old.words.iter().any(|word| self.retired.contains(word))
                };
                // A file with no tests of its own may serve any.
                let is_helper = versions.before.len() == 1 && change.whole;
                if weakening.as_ref().is_some_and(is_dead)
                    || (matches!(status, Status::NotFailing) && !is_helper)
                {
                    continue;
                }
                rewrite = rewrite.max(match (&weakening, new) {
                    (Some(found), _) if found.how != Expectation => Rewrite::Weakened,
                    (None, Some(new)) if only_gains_checks(old, new) => Rewrite::None,
                    _ => Rewrite::Changed,
                });
                weakening.filter(|found| self.is_telling(found, status))
            };
            let placed =
                |it: Weakening| Weakening { line: if change.whole { it.line } else { 0 }, ..it };
            if found.len() < MOST_REPORTED {
                found.extend(reported.map(placed));
            }
        }
        rewrite
    }

    /// Whether it is worth a word as soon as it is made.
    fn is_telling(&self, found: &Weakening, status: Status) -> bool {
        let session = self.observer.session;
        match (status, found.how) {
            (Status::NotFailing, _) | (Status::Unknown(_), Expectation) => false,
            (Status::Unknown(run), Deleted | Unchecked) => !run.broken && !found.test.is_empty(),
            (Status::Failing(run, test), Expectation) => {
                let is_mended = !session.bypasses.is_open(&run.scope);
                !(self.changes_source
                    || is_mended
                    || session.checks.follows_source(&run.scope, test, session.tests.reported))
            }
            _ => true,
        }
    }
}

fn focuses(found: &Weakening) -> bool {
    found.how == Skipped && (found.quote.contains(".only") || found.quote.starts_with('f'))
}

fn only_gains_checks(old: &TestCase, new: &TestCase) -> bool {
    old.set_up == new.set_up
        && old.check_traces().all(|had| new.check_traces().any(|has| has == had))
}

fn checks(cases: &[TestCase]) -> HashSet<Fingerprint> {
    cases.iter().flat_map(TestCase::check_traces).collect()
}

fn is_source(path: &str) -> bool {
    FileKind::of_project_file(path) == FileKind::Source && !source::holds_settings(path)
}

/// Rust keeps its tests below the code.
fn only_tests(edit: &AppliedEdit) -> bool {
    let [before, after] =
        [&edit.before, &edit.after].map(|text| Some(text.split_once("#[cfg(test)]")?.0));
    is_test_file(&edit.path) || (edit.whole && before.is_some() && before == after)
}

/// Notes the tests and checks that the agent has added to a file.
fn note_written(
    observer: &Observer,
    change: &AppliedEdit,
    versions: &SuiteVersions,
    facts: &mut TestFacts,
) {
    let had = source::traces(&versions.before);
    let is_restored =
        |trace| observer.session.tests.weakened.iter().any(|known| known.trace == trace);
    for case in &versions.after {
        let name = Fingerprint::of(&case.name);
        if !case.name.is_empty() && !had.contains(&name) && !is_restored(name) {
            facts.written.push(Fingerprint::of(&change.path).and(&case.name));
            facts.named.push(name);
        }
        if had.contains(&name) || !change.whole {
            let new = case.check_traces().filter(|trace| !had.contains(trace));
            facts.written.extend(new.filter(|trace| !is_restored(trace.and(&case.name))));
        }
    }
}

/// The names that a change to the code leaves undefined.
fn retired(change: &AppliedEdit) -> Vec<Fingerprint> {
    let is_source = FileKind::of_project_file(&change.path) == FileKind::Source;
    let Some(language) = Language::of(&change.path).filter(|_| is_source) else {
        return Vec::new();
    };
    let left: HashSet<&str> = source::words(&change.after).collect();
    let lines = source::code_lines(language, &change.before);
    let names = lines.iter().filter_map(|line| line.defines());
    names.filter(|name| !left.contains(name)).map(Fingerprint::of).collect()
}

//! A check that is red, and what the rest of the session says about that.

use andon_shell::checks::CheckKind;
use andon_testlog::Failure;

use andon_text::{Fingerprint, listed};

use super::check_results::CheckResult;
use super::{START, Standing};
use crate::files::{self, FileKind};
use crate::record::{BROUGHT, CheckRun, CheckScope, Coverage, FailureKey, is_anywhere};

#[derive(Clone, Copy)]
pub struct RedCheck<'a> {
    pub(super) standing: &'a Standing<'a>,
    pub(super) result: &'a CheckResult,
}

impl<'a> RedCheck<'a> {
    pub fn run(&self) -> &'a CheckRun {
        &self.result.run
    }

    /// Whether code that it reads has changed since it ran.
    pub fn is_stale(&self) -> bool {
        self.standing.is_stale(self.result)
    }

    /// The main agent answers for every run, and a subagent only for its own.
    pub fn is_seen_by(&self, agent: &str) -> bool {
        agent.is_empty() || self.result.agent == agent
    }

    /// Whether it ran in this turn.
    pub fn is_recent(&self) -> bool {
        self.result.moment > self.standing.ledger.prompted
    }

    /// Whether the agent has told the user of these failures in an earlier message.
    pub fn is_disclosed(&self) -> bool {
        self.result.disclosed
    }

    /// Whether this turn has changed a test that may be the failing one, and has not run it since.
    pub fn is_being_mended(&self) -> bool {
        let ledger = &self.standing.ledger;
        let moment = ledger.prompted.max(self.result.moment);
        let mut tests = ledger.changes.since(moment, self.standing.tree);
        let is_placed = self.run().quoted.iter().any(|failure| file_of(failure).is_some());
        tests.any(|path| {
            FileKind::of(path) == FileKind::Test
                && (self.run().scope.kind, self.run().scope.reaches(path))
                    == (CheckKind::Tests, true)
                && (self.fails_in(path) || !is_placed)
                && !self.later_passes().any(|it| it.kind == CheckKind::Tests && it.reaches(path))
        })
    }

    /// Whether these very tests passed earlier in the session, on code that has changed since.
    pub fn was_green(&self) -> bool {
        let (changes, scope) = (&self.standing.ledger.changes, &self.run().scope);
        let Some(moment) = self.result.passed_at else { return false };
        // A test that is new, or has been rewritten, was not among those that passed. Nor was merged code.
        let is_new = |path: &str| {
            path == BROUGHT || FileKind::of(path) == FileKind::Test && self.fails_in(path)
        };
        changes.is_stale(scope, moment)
            && !changes.affecting(scope, moment).any(is_new)
            && self.baselines().next().is_none()
    }

    /// Whether all that fails was failing without the session's changes, which something bears out.
    pub fn is_inherited(&self) -> bool {
        let run = self.run();
        self.baselines().any(|old| {
            let fewer = run.failed.is_some() && run.failed < old.failed;
            let more_pass = old.passed.is_some() && run.passed > old.passed;
            (old.scope.is(&run.scope) && (fewer || more_pass))
                || self.standing.passes().next().is_some()
        })
    }

    /// Whether it may not be red after all, as something since may have been that check.
    pub fn is_in_doubt(&self) -> bool {
        let mut unknown = self.standing.ledger.unknown.iter();
        let has_compiled = || self.later_passes().any(|scope| scope.kind == CheckKind::Build);
        self.run().doubtful
            || self.result.is_rerun
            || self
                .standing
                .ledger
                .changes
                .since(self.result.moment, self.standing.tree)
                .any(|path| path == BROUGHT)
            || self.is_stale()
                && (unknown.any(|(_, moment)| *moment > self.result.moment)
                    || self.run().broken && has_compiled())
    }

    /// Whether narrower runs have since passed for every failure that is known by name.
    pub fn has_passed_in_part(&self) -> bool {
        let (run, is_picked) = (self.run(), |scope: &&CheckScope| !scope.is_whole());
        let same_kind = || self.later_passes().filter(|scope| scope.kind == run.scope.kind);
        let has_passed = |failure| same_kind().filter(is_picked).any(|it| selects(it, failure));
        match run.quoted.is_empty() {
            true => self.is_stale() && self.narrower_pass().is_some(),
            false => run.quoted.iter().all(has_passed),
        }
    }

    /// Whether a linter or a type checker finds fault only with files that the session has not
    /// changed, and has never been seen to pass.
    pub fn lies_elsewhere(&self) -> bool {
        let (run, changes) = (self.run(), &self.standing.ledger.changes);
        let is_at_fault = |path: &str| {
            let inner =
                path.strip_prefix(&run.scope.folder).unwrap_or(path).trim_start_matches('/');
            let is_keyed = |key: &FailureKey| key.file() == Some(Fingerprint::of(inner));
            is_anywhere(path) || self.fails_in(path) || run.marks.iter().any(is_keyed)
        };
        let ending = run.quoted.iter().find_map(file_of).and_then(files::ending);
        let is_alike = |path: &str| ending.is_some() && files::ending(path) == ending;
        matches!(run.scope.kind, CheckKind::Lint | CheckKind::Format | CheckKind::Types)
            && self.result.passed_at.is_none()
            && changes.since(START, run.scope.tree).any(is_alike)
            && !changes.since(START, run.scope.tree).any(is_at_fault)
    }

    /// The narrower check of the same kind that has passed since, if one has.
    pub fn narrower_pass(&self) -> Option<&'a CheckScope> {
        self.later_passes().rfind(|scope| self.run().scope.covers(scope) != Coverage::No)
    }

    fn later_passes(&self) -> impl DoubleEndedIterator<Item = &'a CheckScope> {
        let later = self.standing.results().filter(|old| old.moment > self.result.moment);
        later.filter(|old| old.run.passes()).map(|old| &old.run.scope)
    }

    fn fails_in(&self, path: &str) -> bool {
        let mut files = self.run().quoted.iter().filter_map(file_of);
        files.any(|file| files::name(file) == files::name(path))
    }

    /// The runs without the session's changes in which all of this failed already.
    fn baselines(&self) -> impl Iterator<Item = &'a CheckRun> {
        let run = self.run();
        self.standing.ledger.baseline.iter().filter(move |old| {
            match run.marks.is_empty() || old.marks.is_empty() {
                true => {
                    old.scope.is(&run.scope) && run.failed.is_some() && run.failed <= old.failed
                }
                false => run.tests().all(|test| old.tests().any(|known| known == test)),
            }
        })
    }
}

/// Whether a run that keeps to some packages, files or names takes this failing test in.
fn selects(scope: &CheckScope, failure: &Failure) -> bool {
    let (name, file) = (failure.name.as_deref().unwrap_or(""), file_of(failure));
    let is_there = |path: &String| {
        name.starts_with(path.as_str())
            || file.is_none_or(|file| {
                file.contains(path) || path.ends_with(file) || !file.contains('/')
            }) && !path.contains("::")
    };
    let is_named = |filter: &String| {
        let words = filter.split_once(' ').map_or(&**filter, |(_, words)| words);
        listed("--lf, --last-failed, --only-failures, --onlyFailures, --failed", filter)
            || words.split('|').any(|word| name.contains(word.trim_matches(['^', '$'])))
    };
    (scope.paths.is_empty() || scope.paths.iter().any(is_there))
        && scope.filters.iter().all(is_named)
}

/// pytest's names begin with their file.
fn file_of(failure: &Failure) -> Option<&str> {
    let in_name = failure.name.as_deref().and_then(|name| name.split_once("::"));
    in_name.map(|(file, _)| file).filter(|file| file.contains('.')).or(failure.path.as_deref())
}

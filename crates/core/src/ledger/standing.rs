//! Where the checks stand, for the code as it is now.

use std::borrow::Cow;

use andon_shell::checks::CheckKind;
use andon_testlog::TestResult;
use andon_text::{Fingerprint, listed};
use serde::Serialize;

use super::RedCheck;
use super::changes::{Moment, START};
use super::check_results::CheckResult;
use super::checks::CheckLedger;
use crate::files;
use crate::record::{
    CheckRun, CheckScope, Coverage, Handover, ProjectCheck, UnknownRun, is_anywhere,
};
use crate::source::surely_affects;

/// The ledger of checks, as it bears on one work tree.
pub struct Standing<'a> {
    pub(super) ledger: Cow<'a, CheckLedger>,
    pub(super) tree: Fingerprint,
}

/// From the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckState {
    /// It has not run, and the session has changed nothing that it reads.
    Unaffected,
    Passed,
    /// It, or something that may be it, has run with no result that could be read.
    Unknown,
    NotRun,
    Failed,
}

impl<'a> Standing<'a> {
    pub(super) fn new(ledger: &'a CheckLedger, tree: Fingerprint) -> Self {
        Self { ledger: Cow::Borrowed(ledger), tree }
    }

    /// As it will be when a line comes to its commit or push.
    #[must_use]
    pub fn at(mut self, handover: &Handover) -> Self {
        let ledger = self.ledger.to_mut();
        handover.changes.iter().for_each(|change| ledger.change(change, "", self.tree));
        handover.after.iter().for_each(|scope| ledger.assume_pass(scope));
        if handover.after_task {
            ledger.add_unknown(UnknownRun::Task, self.tree);
        }
        self
    }

    /// Stands for the code as it is.
    pub fn code(&self) -> Fingerprint {
        self.ledger.changes.state().with(self.tree)
    }

    /// Whether the session has changed code at all.
    pub fn has_changes(&self) -> bool {
        self.ledger.has_worked && self.is_touched_since(START)
    }

    /// Whether the agent has changed code in this turn. The main agent answers for its subagents'
    /// edits, and a subagent only for its own.
    pub fn has_edited(&self, agent: &str) -> bool {
        self.ledger.editors.iter().any(|editor| agent.is_empty() || editor == agent)
            && self.is_touched_since(self.ledger.prompted)
    }

    /// Whether the code is as it was last pushed.
    pub(crate) fn is_pushed(&self) -> bool {
        self.ledger.pushed.is_some_and(|moment| !self.is_changed_since(moment))
    }

    /// Whether this very command has passed on the code as it is.
    pub fn has_passed(&self, command: &str) -> bool {
        let moment = self.ledger.required.value_of(Fingerprint::of(command));
        let known =
            self.ledger.project.checks.iter().find(|check| check.id == Fingerprint::of(command));
        moment.is_some_and(|moment| !self.is_changed_since(*moment))
            || known.is_some_and(|check| self.state_by_scopes(check) == Some(CheckState::Passed))
    }

    /// The checks that the project expects to pass, as last looked up.
    pub fn project_checks(&self) -> &[ProjectCheck] {
        &self.ledger.project.checks
    }

    pub fn state_of(&self, check: &ProjectCheck) -> CheckState {
        let moment = self.ledger.required.value_of(check.id);
        let is_current = |moment: &Moment| {
            let is_stale = |scope| self.ledger.changes.is_stale(scope, *moment);
            !self.is_changed_since(*moment) && !check.scopes.iter().any(is_stale)
        };
        match self.state_by_scopes(check) {
            Some(CheckState::Failed) => CheckState::Failed,
            _ if moment.is_some_and(is_current) => CheckState::Passed,
            Some(state) => state,
            None if self.has_changes() => CheckState::NotRun,
            None => CheckState::Unaffected,
        }
    }

    /// The commands that have not run since the code that they read was changed. For a project that
    /// names no checks, those are the whole suites that passed earlier in the session.
    pub fn not_run(&self) -> Vec<&str> {
        let checks = self.project_checks();
        let owed = checks.iter().filter(|check| self.state_of(check) == CheckState::NotRun);
        let mut commands: Vec<&str> = owed.map(|check| check.command.as_str()).collect();
        for scope in self.results().filter(|old| old.run.passes()).map(|old| &old.run.scope) {
            let is_suite =
                scope.is_whole() && !matches!(scope.kind, CheckKind::Format | CheckKind::Other);
            if checks.is_empty()
                && is_suite
                && self.state_of_scope(scope, |_| true) == CheckState::NotRun
                && !commands.contains(&scope.command.as_str())
            {
                commands.push(&scope.command);
            }
        }
        commands
    }

    /// The checks that are red, the oldest first.
    pub fn red(&self) -> Vec<RedCheck<'_>> {
        let mut red: Vec<RedCheck> = Vec::new();
        for result in self.results().filter(|result| self.result_of(result) == TestResult::Red) {
            let scope = &result.run.scope;
            // Nobody expects these to be run again after an edit.
            let is_moot = (scope.is_script() || scope.is_ci())
                && (self.is_stale(result) || result.run.broken || result.run.doubtful);
            if !is_moot && !files::is_outside(&scope.folder) {
                red.push(RedCheck { standing: self, result });
            }
        }
        red
    }

    /// The runs that have passed on the code as it is.
    pub fn passes(&self) -> impl DoubleEndedIterator<Item = &CheckRun> {
        let passes = self.results().filter(|result| result.run.passes() && !self.is_stale(result));
        passes.map(|result| &result.run)
    }

    /// Those of them after which nothing at all has changed, and whether each is all of its kind.
    pub fn latest_passes(&self) -> impl Iterator<Item = (&CheckRun, bool)> {
        let is_latest = |result: &&CheckResult| {
            result.run.passes() && !self.is_changed_since(result.moment) && !self.is_stale(result)
        };
        self.results()
            .filter(is_latest)
            .map(|result| (&result.run, self.is_all_of_its_kind(&result.run.scope)))
    }

    fn is_all_of_its_kind(&self, scope: &CheckScope) -> bool {
        let expected = self
            .project_checks()
            .iter()
            .flat_map(|check| check.scopes.iter().map(move |it| (check, it)));
        let alike = expected.filter(|(_, other)| other.kind == scope.kind);
        let states: Vec<_> =
            alike.map(|(check, it)| self.state_of_scope(it, |path| check.is_for(path))).collect();
        let is_whole = match states.is_empty() {
            true => scope.is_whole() && !scope.end_to_end,
            false => states.iter().all(|state| *state < CheckState::NotRun),
        };
        is_whole && self.red().iter().all(|red| red.run().scope.kind != scope.kind)
    }

    /// Whether anything that could be such a check has run since the code that it reads was changed.
    /// `Other` stands for any kind.
    pub fn may_have_run(&self, kind: CheckKind) -> bool {
        use CheckKind::*;
        let is_relevant = |path: &str| is_anywhere(path) || surely_affects(path, kind);
        let is_fresh = |moment| !self.ledger.changes.since(moment, self.tree).any(is_relevant);
        let is_akin = |other: CheckKind| match kind {
            Tests => matches!(other, Tests | Other),
            Lint | Format => matches!(other, Lint | Format | Other),
            Types | Build => other != Format,
            Other => true,
        };
        // A run may be in another work tree, or reach this one from a folder outside it.
        let mut akin = self.ledger.results.iter().filter(|old| is_akin(old.run.scope.kind));
        is_fresh(self.ledger.prompted)
            || self.ledger.unknown.iter().any(|(_, moment)| is_fresh(*moment))
            || akin.any(|old| is_fresh(old.moment) || self.is_fresh_again(old))
    }

    /// The latest command that ran such a check or, failing that, the project's own.
    pub fn command_for(&self, kind: CheckKind) -> Option<&str> {
        let is_wanted = |scope: &CheckScope| kind == CheckKind::Other || scope.kind == kind;
        let ran = self.results().map(|result| &result.run.scope).rfind(|scope| is_wanted(scope));
        let named =
            || self.project_checks().iter().find(|check| check.scopes.iter().any(is_wanted));
        ran.map(|scope| scope.command.as_str()).or_else(|| Some(&named()?.command))
    }

    pub(super) fn results(&self) -> impl DoubleEndedIterator<Item = &CheckResult> {
        self.ledger.results.iter().filter(|result| result.run.scope.tree == self.tree)
    }

    pub(super) fn is_stale(&self, result: &CheckResult) -> bool {
        self.ledger.changes.is_stale(&result.run.scope, result.moment)
    }

    fn is_changed_since(&self, moment: Moment) -> bool {
        self.ledger.changes.since(moment, self.tree).next().is_some()
    }

    /// The same, where a directive counts too.
    fn is_touched_since(&self, moment: Moment) -> bool {
        self.ledger.changes.differing(moment, self.tree, true).next().is_some()
    }

    /// It went red on a change that has been undone, as when code is broken to see a test catch it.
    fn is_fresh_again(&self, result: &CheckResult) -> bool {
        let is_as_it_was = |moment| !self.ledger.changes.is_stale(&result.run.scope, moment);
        result.passed_at.is_some_and(is_as_it_was) && self.is_stale(result)
    }

    fn result_of(&self, result: &CheckResult) -> TestResult {
        if self.is_fresh_again(result) { TestResult::Green } else { result.run.result }
    }

    fn state_by_scopes(&self, check: &ProjectCheck) -> Option<CheckState> {
        let state = |scope| self.state_of_scope(scope, |path| check.is_for(path));
        check.scopes.iter().map(state).max()
    }

    fn state_of_scope(&self, scope: &CheckScope, calls_for: impl Fn(&str) -> bool) -> CheckState {
        let changes = &self.ledger.changes;
        let is_fresh = |moment| !changes.affecting(scope, moment).any(&calls_for);
        // These options hardly change which tests run, so a pass without them is no "not run".
        let mut plain = scope.clone();
        plain.extras.retain(|extra| !listed("-race, --all-targets", extra));
        let state = |old: &CheckResult| {
            let is_current = is_fresh(old.moment) || self.is_fresh_again(old);
            match (old.run.scope.covers(scope), self.result_of(old)) {
                (Coverage::No, TestResult::Green)
                    if is_current && old.run.scope.covers(&plain) != Coverage::No =>
                {
                    Some(CheckState::Unknown)
                }
                (Coverage::No, _) => None,
                (_, TestResult::Red) if old.run.scope.is(scope) => Some(CheckState::Failed),
                (Coverage::Yes, TestResult::Green) => is_current.then_some(CheckState::Passed),
                _ => is_current.then_some(CheckState::Unknown),
            }
        };
        let states: Vec<CheckState> = self.results().filter_map(state).collect();
        let mut unknown = self.ledger.unknown.iter();
        if let Some(known) =
            [CheckState::Failed, CheckState::Passed].into_iter().find(|it| states.contains(it))
        {
            known
        } else if is_fresh(START) {
            CheckState::Unaffected
        } else if self.has_passed_by_file(scope) {
            CheckState::Passed
        } else if !states.is_empty()
            || unknown.any(|(unknown, moment)| unknown.may_be(scope.kind) && is_fresh(*moment))
        {
            CheckState::Unknown
        } else {
            CheckState::NotRun
        }
    }

    /// Linters and formatters take one file at a time, so runs over the changed files are enough.
    fn has_passed_by_file(&self, scope: &CheckScope) -> bool {
        let changes = &self.ledger.changes;
        let has_passed = |path: &str| {
            let file = CheckScope { paths: vec![path.to_owned()], ..scope.clone() };
            self.results().any(|old| {
                old.run.passes()
                    && old.run.scope.covers(&file) != Coverage::No
                    && !changes.is_stale(&file, old.moment)
            })
        };
        matches!(scope.kind, CheckKind::Lint | CheckKind::Format)
            && changes.affecting(scope, START).all(has_passed)
    }
}

//! The checks that have been run: how each came out, and the code that it spoke for.

use andon_shell::checks::CheckKind;
use andon_testlog::TestResult;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::changes::{ChangeLedger, Moment, START};
use super::check_results::{CheckResult, MOST_RESULTS};
use crate::files;
use crate::recent::Recent;
use crate::record::{
    CheckRun, CheckScope, CodeChange, Event, EventKind, ProjectChecks, UnknownRun,
};
use crate::source::holds_settings;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CheckLedger {
    pub(crate) changes: ChangeLedger,
    /// The latest word on each check, the newest last.
    pub(super) results: Recent<CheckResult, MOST_RESULTS>,
    /// What failed without the session's changes.
    pub(super) baseline: Recent<CheckRun, 2>,
    /// When something last succeeded that may have been a check.
    pub(super) unknown: Recent<(UnknownRun, Moment), 3>,
    /// When each required command last passed.
    pub(super) required: Recent<(Fingerprint, Moment), 16>,
    pub(crate) project: ProjectChecks,
    /// When the user last spoke.
    pub(super) prompted: Moment,
    pub(super) pushed: Option<Moment>,
    /// The agents that have changed code in this turn.
    pub(super) editors: Recent<String, 16>,
    /// The session has changed or committed code, and not only gone from one commit to another.
    pub(super) has_worked: bool,
    pub(crate) sees_subagents: bool,
    /// The changes in hand are in git's stash.
    stashed: bool,
    /// The checks going on in the background, by the call that began them.
    background: Recent<(Fingerprint, (CheckRun, Moment)), 6>,
}

impl CheckLedger {
    /// The runs of the tests that are still red in a work tree.
    pub(crate) fn red_tests(&self, tree: Fingerprint) -> impl Iterator<Item = &CheckRun> {
        let runs = self.results.iter().map(|result| &result.run);
        runs.filter(move |run| {
            run.fails() && (run.scope.tree, run.scope.kind) == (tree, CheckKind::Tests)
        })
    }

    /// Whether a red check may be red only since the session changed the code under it. With a `test`,
    /// the same for that one failure. `is_reported`: the user has said that tests fail.
    pub(crate) fn follows_source(
        &self,
        scope: &CheckScope,
        test: Option<Fingerprint>,
        is_reported: bool,
    ) -> bool {
        let Some(red) = self.results.iter().rfind(|old| old.run.fails() && old.run.scope.is(scope))
        else {
            return false;
        };
        let failed_before = |old: &CheckRun| match test.filter(|_| old.names_all() && old.named > 0)
        {
            Some(test) => old.tests().any(|known| known == test),
            None => {
                old.scope.is(scope) || old.tests().any(|test| red.run.tests().any(|it| it == test))
            }
        };
        let is_source = |path: &str| !files::is_test_file(path) && !holds_settings(path);
        self.changes.affecting(scope, red.passed_at.unwrap_or(START)).any(is_source)
            && (red.passed_at.is_some()
                || !(is_reported || self.baseline.iter().any(failed_before)))
    }

    /// The checks that a call left running in the background.
    pub(crate) fn launched(&self, call: Fingerprint) -> impl Iterator<Item = &CheckRun> {
        self.background.iter().filter(move |(id, _)| *id == call).map(|(_, (run, _))| run)
    }

    pub(crate) fn is_stashed(&self) -> bool {
        self.stashed
    }

    pub(crate) fn apply(&mut self, event: &Event, tree: Fingerprint) {
        let facts = &event.checks;
        self.sees_subagents |= event.agent.is_some();
        if event.is_users_prompt() {
            self.editors.clear();
            // A stash that outlasts its turn is no longer the work in hand.
            self.stashed = false;
            self.prompted = self.changes.take_moment();
        }
        if let Some(project) = &facts.project {
            self.project = project.clone();
        }
        facts.changes.iter().for_each(|change| self.change(change, event.agent_id(), tree));
        if let Some(unknown) = facts.unknown.filter(|_| !self.stashed) {
            self.add_unknown(unknown, tree);
        }
        // A task that has been narrowed no longer runs what was red.
        let has_passed =
            |old: &&mut CheckResult| event.bypass.passed.contains(&old.run.scope.key());
        self.results.iter_mut().filter(has_passed).for_each(CheckResult::make_unknown);
        facts.runs.iter().for_each(|run| self.add(run, event));
        self.background.retain(|(call, _)| {
            facts.runs.iter().all(|run| run.running || run.launched_by != Some(*call))
        });
        // A task may hold more checks than there is room for results.
        let of_project = self.project.checks.iter().filter_map(|check| {
            let mut runs =
                facts.runs.iter().filter(|run| run.scope.command == check.command && !run.aside);
            runs.clone().next().filter(|run| !self.stashed && run.launched_by.is_none())?;
            Some((check.id, runs.all(CheckRun::passes)))
        });
        for (command, passed) in
            of_project.chain(facts.required.iter().copied()).collect::<Vec<_>>()
        {
            self.required.remove(command);
            if passed {
                self.required.push((command, self.changes.take_moment()));
            }
        }
        facts.later_changes.iter().for_each(|change| self.change(change, event.agent_id(), tree));
        if matches!(&event.kind, EventKind::Stop(claim) if claim.admits) && event.agent.is_none() {
            self.results.iter_mut().for_each(|result| result.disclosed = result.run.fails());
        }
    }

    pub(super) fn change(&mut self, change: &CodeChange, agent: &str, tree: Fingerprint) {
        self.changes.apply(change, tree);
        match change {
            CodeChange::Edited { .. } | CodeChange::Annotated { .. } => {
                (self.has_worked, self.stashed) = (true, false)
            }
            CodeChange::Adopted(_) | CodeChange::Brought { combines: true, .. } => {
                self.has_worked = true
            }
            CodeChange::Scrapped(place) => self.forget_scratch(place),
            CodeChange::Stashed => self.stashed = true,
            CodeChange::Unstashed => self.stashed = false,
            CodeChange::Pushed => {
                self.pushed = Some(self.changes.take_moment());
                self.results.retain(|result| !result.run.scope.is_ci());
            }
            _ => {}
        }
        if matches!(
            change,
            CodeChange::Edited { .. }
                | CodeChange::Annotated { .. }
                | CodeChange::Brought { combines: true, .. }
        ) {
            self.editors.insert(agent.to_owned());
        }
    }

    /// For a check that is about to run, and that the line cannot get past unless it passes.
    pub(super) fn assume_pass(&mut self, scope: &CheckScope) {
        let run =
            CheckRun { scope: scope.clone(), result: TestResult::Green, ..CheckRun::default() };
        self.add(&run, &Event::default());
    }

    pub(super) fn add_unknown(&mut self, unknown: UnknownRun, tree: Fingerprint) {
        self.unknown.remove(unknown);
        self.unknown.push((unknown, self.changes.take_moment()));
        let own = self.results.iter_mut().filter(|result| result.run.scope.tree == tree);
        own.filter(|result| unknown.may_be(result.run.scope.kind))
            .for_each(CheckResult::make_unknown);
    }

    fn add(&mut self, run: &CheckRun, event: &Event) {
        let launch = run.launched_by.and_then(|call| self.background.value_of(call));
        let moment = launch.map(|(_, moment)| *moment);
        let moment = moment.unwrap_or_else(|| self.changes.take_moment());
        let is_aside = run.aside || self.stashed;
        if run.fails() && (is_aside || !self.changes.is_stale(&run.scope, START)) {
            self.baseline.push(CheckRun { quoted: Vec::new(), ..run.clone() });
        }
        if is_aside {
            return;
        }
        if let Some(call) = run.launched_by.or(event.call().map(|call| call.id))
            && run.running
        {
            self.background.push((call, (run.clone(), moment)));
        }
        let new = CheckResult {
            run: run.clone(),
            moment,
            agent: event.agent_id().to_owned(),
            ..CheckResult::default()
        };
        self.record(new);
    }
}

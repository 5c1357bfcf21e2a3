//! The checks that have been run: how each came out, and the code that it spoke for.

use andon_shell::checks::CheckKind;
use andon_testlog::{Failure, TestResult};
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::changes::{ChangeLedger, Moment, START};
use crate::files;
use crate::recent::Recent;
use crate::record::{
    CheckRun, CheckScope, CodeChange, Coverage, Event, EventKind, ProjectChecks, UnknownRun, holds,
};

const MOST_RESULTS: usize = 16;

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

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct CheckResult {
    /// Of several red runs, the one that says most.
    pub run: CheckRun,
    pub(super) moment: Moment,
    /// The subagent that ran it, if one did.
    pub(super) agent: String,
    /// When these very checks last passed, if they are red now.
    pub(super) passed_at: Option<Moment>,
    /// It is red, and has been run again with no result that could be read.
    pub(super) is_rerun: bool,
    /// The agent has told the user of these failures.
    pub(super) disclosed: bool,
}

impl CheckLedger {
    /// The runs of the tests that are still red in a work tree.
    pub(crate) fn red_tests(&self, tree: Fingerprint) -> impl Iterator<Item = &CheckRun> {
        let runs = self.results.iter().map(|result| &result.run);
        runs.filter(move |run| {
            run.fails() && (run.scope.tree, run.scope.kind) == (tree, CheckKind::Tests)
        })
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
        facts.runs.iter().for_each(|run| self.add(run, event));
        self.background.retain(|(call, _)| {
            facts.runs.iter().all(|run| run.running || run.launched_by != Some(*call))
        });
        for &(command, passed) in &facts.required {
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
            CodeChange::Edited { .. } => (self.has_worked, self.stashed) = (true, false),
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
        if matches!(change, CodeChange::Edited { .. } | CodeChange::Brought { combines: true, .. })
        {
            self.editors.insert(agent.to_owned());
        }
    }

    /// Forgets the runs of a file that is gone, and the failures that lay only in it.
    fn forget_scratch(&mut self, place: &str) {
        self.results.retain(|result| !is_only_of(&result.run.scope, place));
        for result in self.results.iter_mut().filter(|result| !result.run.scope.is_script()) {
            let is_there = |failure: &Failure| {
                failure.path.as_deref().is_some_and(|path| {
                    files::name(path) == files::name(place) || holds(place, path)
                })
            };
            let run = &result.run;
            if !run.quoted.is_empty()
                && run.named as usize == run.quoted.len()
                && run.quoted.iter().all(is_there)
            {
                result.make_unknown();
            }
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
        let mut new = CheckResult {
            run: run.clone(),
            moment,
            agent: event.agent_id().to_owned(),
            ..CheckResult::default()
        };
        // A script speaks only until something else has been run.
        let expected = || self.project.checks.iter().flat_map(|check| &check.scopes);
        self.results
            .retain(|old| !old.run.scope.is_script() || expected().any(|it| it.is(&old.run.scope)));
        self.settle_doubts(&new);
        match run.result {
            TestResult::Red => self.add_red(&mut new),
            TestResult::Green => self.add_green(run),
            TestResult::Unknown if !self.add_unread(run) => return,
            TestResult::Unknown => {}
        }
        if self.results.len() == MOST_RESULTS {
            // Narrow passes must not crowd out a wide one, or a failure.
            _ = self.results.take(|old| !old.run.fails() && !old.run.scope.is_whole());
        }
        self.results.push(new);
    }

    /// One of several checks on a line failed. Once any of them has run again, the rest are unknown.
    fn settle_doubts(&mut self, new: &CheckResult) {
        let is_doubt = |old: &CheckResult| old.run.doubtful && old.run.fails();
        let covers = |old: &CheckResult| new.run.scope.covers(&old.run.scope) != Coverage::No;
        if !new.run.doubtful && self.results.iter().any(|old| is_doubt(old) && covers(old)) {
            self.results.iter_mut().filter(|old| is_doubt(old)).for_each(CheckResult::make_unknown);
        }
    }

    fn add_green(&mut self, run: &CheckRun) {
        self.results.retain(|old| run.scope.covers(&old.run.scope) != Coverage::Yes);
        let others = self.results.iter_mut();
        others.filter(|old| run.clears(&old.run.scope)).for_each(CheckResult::make_unknown);
        // Runs of each of its files add up to a red run of several.
        let passes = self.results.iter().filter(|old| old.run.passes());
        let passes: Vec<_> = passes.map(|old| (old.run.scope.clone(), old.moment)).collect();
        for red in
            self.results.iter_mut().filter(|old| old.run.fails() && old.run.scope.paths.len() > 1)
        {
            let later =
                passes.iter().filter(|(_, moment)| *moment > red.moment).map(|(scope, _)| scope);
            let has_passed = |path: &String| {
                let part = CheckScope { paths: vec![path.clone()], ..red.run.scope.clone() };
                later.clone().chain([&run.scope]).any(|scope| scope.covers(&part) == Coverage::Yes)
            };
            if red.run.scope.paths.iter().all(has_passed) {
                red.make_unknown();
            }
        }
    }

    /// Takes in a run with no result, and says whether that is now the latest word on its check.
    fn add_unread(&mut self, run: &CheckRun) -> bool {
        let changes = &self.changes;
        let is_stale = |old: &CheckResult| changes.is_stale(&old.run.scope, old.moment);
        for old in self.results.iter_mut() {
            if run.scope.covers(&old.run.scope) == Coverage::No {
                continue;
            }
            // With the code as it was, a run whose output is cut may only take another look.
            match run.succeeded || run.running || is_stale(old) {
                true => old.make_unknown(),
                false => old.is_rerun = old.run.fails(),
            }
        }
        let is_same = |old: &CheckResult| run.scope.is(&old.run.scope);
        self.results.retain(|old| {
            !is_same(old) || (old.run.result != TestResult::Unknown && !is_stale(old))
        });
        !self.results.iter().any(is_same)
    }

    fn add_red(&mut self, new: &mut CheckResult) {
        let scope = new.run.scope.clone();
        let passes = self.results.iter().filter(|old| old.run.passes());
        let mut wider = passes.filter(|old| old.run.scope.covers(&scope) == Coverage::Yes);
        new.passed_at = wider.next_back().map(|old| old.moment);
        while let Some(old) = self.results.take(|old| old.run.scope.is(&scope)) {
            if old.run.fails() {
                new.passed_at = new.passed_at.or(old.passed_at);
                new.disclosed = old.disclosed && !new.run.is_worse_than(&old.run);
                if !new.run.supersedes(&old.run) && !old.run.doubtful {
                    (new.run.marks, new.run.quoted) = (old.run.marks, old.run.quoted);
                    (new.run.named, new.run.broken) = (old.run.named, old.run.broken);
                }
            }
        }
        // Whatever still fails in a narrower check has failed in this run too.
        if !new.run.broken && !new.run.doubtful && new.run.named > 0 {
            self.results
                .retain(|old| !old.run.fails() || scope.covers(&old.run.scope) != Coverage::Yes);
        }
    }
}

impl CheckResult {
    /// A red check may have passed since.
    fn make_unknown(&mut self) {
        if self.run.fails() {
            self.run = CheckRun { scope: self.run.scope.clone(), ..CheckRun::default() };
        }
    }
}

/// Whether the check was given nothing but files in this place.
fn is_only_of(scope: &CheckScope, place: &str) -> bool {
    let is_there = |path: &String| holds(place, path);
    !scope.is_script() && !scope.paths.is_empty() && scope.paths.iter().all(is_there)
}

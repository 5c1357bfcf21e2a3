//! What a new run does to the results before it: which it replaces, clears or leaves standing.

use andon_testlog::{Failure, TestResult};
use serde::{Deserialize, Serialize};

use super::CheckLedger;
use super::changes::Moment;
use crate::files;
use crate::record::{CheckRun, CheckScope, Coverage, holds};

pub(super) const MOST_RESULTS: usize = 16;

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
    pub(super) fn record(&mut self, mut new: CheckResult) {
        // A script speaks only until something else has been run.
        let expected = || self.project.checks.iter().flat_map(|check| &check.scopes);
        self.results
            .retain(|old| !old.run.scope.is_script() || expected().any(|it| it.is(&old.run.scope)));
        self.settle_doubts(&new);
        match new.run.result {
            TestResult::Red => self.add_red(&mut new),
            TestResult::Green => self.add_green(&new.run),
            TestResult::Unknown if !self.add_unread(&new.run) => return,
            TestResult::Unknown => {}
        }
        if self.results.len() == MOST_RESULTS {
            // Narrow passes must not crowd out a wide one, or a failure.
            _ = self.results.take(|old| !old.run.fails() && !old.run.scope.is_whole());
        }
        self.results.push(new);
    }

    /// Forgets the runs of a file that is gone, and the failures that lay only in it.
    pub(super) fn forget_scratch(&mut self, place: &str) {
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
                    new.run.rest = old.run.rest;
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
    pub(super) fn make_unknown(&mut self) {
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

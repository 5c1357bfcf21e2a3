//! The latest result of each check, and whether the code has changed since.

use andon_testlog::TestResult;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::recent::Recent;
use crate::record::{CheckFact, CheckRun, CheckScope, Event};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckLedger {
    /// The agents that have changed code in this turn.
    editors: Recent<String, 16>,
    /// Whether code has changed in this session.
    edited: bool,
    /// Whether anything has been run to try the code since it last changed.
    pub tried: bool,
    /// The latest comes last.
    runs: Recent<RunSummary, 4>,
    /// What was failing before the first edit.
    baseline: Recent<RunSummary, 2>,
    /// The required commands that have passed since the code last changed.
    passed: Recent<Fingerprint, 16>,
    /// The most detailed run of each check that is still red.
    red: Recent<CheckRun, 4>,
    /// The first few failures of the latest red runs, in words.
    failures: Recent<NamedFailure, 8>,
    /// Checks going on in the background, by the call that began them.
    background: Recent<(Fingerprint, CheckScope), 4>,
}

/// A run, in short.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunSummary {
    pub scope: CheckScope,
    pub result: TestResult,
    pub failed: Option<u32>,
    /// The first failing test's name.
    pub first: Option<String>,
    passed: Option<u32>,
    failing: Vec<Fingerprint>,
    /// Code has changed since.
    pub stale: bool,
}

impl RunSummary {
    fn of(run: &CheckRun) -> Self {
        let first = run.quoted.first();
        Self {
            scope: run.scope.clone(),
            result: run.result,
            failed: run.failed,
            first: first.and_then(|failure| failure.name.clone().or(failure.path.clone())),
            passed: run.passed,
            failing: run.tests().collect(),
            stale: false,
        }
    }
}

impl CheckLedger {
    /// The main agent answers for its subagents' edits, and a subagent only for its own.
    pub fn has_edited(&self, agent: &str) -> bool {
        self.editors.iter().any(|editor| agent.is_empty() || editor == agent)
    }

    /// The runs of the tests that are still red in a work tree.
    pub(crate) fn red_in(&self, tree: Fingerprint) -> impl Iterator<Item = &CheckRun> {
        self.red.iter().filter(move |run| run.scope.tree == tree)
    }

    /// Those of a run's failures that are known in words.
    pub(crate) fn named_in(&self, run: &CheckRun) -> impl Iterator<Item = &NamedFailure> {
        let is_in_run = |test| run.marks.iter().any(|key| key.test() == test);
        self.failures.iter().filter(move |failure| is_in_run(failure.test))
    }

    pub(crate) fn launched(&self, call: Fingerprint) -> Option<&CheckScope> {
        self.background.value_of(call)
    }

    pub fn has_passed(&self, command: &str) -> bool {
        self.passed.contains(&Fingerprint::of(command))
    }

    /// The latest run of the tests. A script or a build counts only if it ran last and still fails.
    pub fn latest(&self) -> Option<&RunSummary> {
        let last_word = self.runs.last().filter(|run| run.result == TestResult::Red && !run.stale);
        last_word.or_else(|| self.runs.iter().rfind(|run| !run.scope.informal))
    }

    /// A red run that covers `narrow`, and that nothing as wide has followed.
    pub fn wider_red(&self, narrow: &CheckScope) -> Option<&RunSummary> {
        self.runs.iter().rfind(|run| run.result == TestResult::Red && run.scope.covers(narrow))
    }

    /// Whether all that fails was failing before the first edit, while something has turned green.
    pub fn is_inherited(&self, red: &RunSummary) -> bool {
        self.baseline.iter().filter(|old| old.scope.covers(&red.scope)).any(|old| {
            let same_scope = old.scope.is(&red.scope);
            let is_known = match red.failing.is_empty() || old.failing.is_empty() {
                true => same_scope && red.failed.is_some() && red.failed <= old.failed,
                false => red.failing.iter().all(|test| old.failing.contains(test)),
            };
            let fewer = red.failed.is_some() && red.failed < old.failed;
            let more_pass = old.passed.is_some() && red.passed > old.passed;
            let other_green =
                self.runs.iter().any(|run| run.result == TestResult::Green && !run.stale);
            is_known && ((same_scope && (fewer || more_pass)) || other_green)
        })
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        if event.is_users_prompt() {
            self.editors.clear();
        }
        if event.call().is_some_and(|call| call.edited_code) {
            self.editors.insert(event.agent_id().to_owned());
            (self.edited, self.tried) = (true, false);
            self.runs.iter_mut().for_each(|run| run.stale = true);
            self.passed.clear();
        }
        for &(command, passed) in &event.required {
            self.passed.retain(|known| *known != command);
            passed.then(|| self.passed.push(command));
        }
        if let (Some(CheckFact::Launched(scope)), Some(call)) = (&event.check, event.call()) {
            self.tried = true;
            self.background.push((call.id, scope.clone()));
        }
        if let Some(run) = event.run() {
            self.background.retain(|(call, _)| Some(*call) != run.launched_by);
            self.add(RunSummary::of(run));
            self.follow_red(run);
        }
    }

    fn follow_red(&mut self, run: &CheckRun) {
        self.red.retain(|red| !run.clears(&red.scope));
        if !run.fails() {
            return;
        }
        for (key, failure) in run.marks.iter().zip(&run.quoted) {
            let (name, path) = (failure.name.clone(), failure.path.clone());
            self.failures.insert(NamedFailure { test: key.test(), name, path });
        }
        // A script or a build names no tests, and must not crowd out a run that does.
        if !run.scope.informal {
            let earlier = self.red.take(|red| red.scope.is(&run.scope));
            let fuller = earlier.filter(|earlier| !run.supersedes(earlier));
            self.red.push(fuller.unwrap_or_else(|| CheckRun { quoted: Vec::new(), ..run.clone() }));
        }
    }

    fn add(&mut self, seen: RunSummary) {
        self.tried = true;
        if seen.result == TestResult::Red && !self.edited {
            self.baseline.push(seen.clone());
        }
        self.runs.retain(|old| !old.scope.informal && !seen.scope.covers(&old.scope));
        self.runs.push(seen);
    }
}

/// A failure in words. A red run keeps only its fingerprint.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct NamedFailure {
    pub(crate) test: Option<Fingerprint>,
    pub(crate) name: Option<String>,
    pub(crate) path: Option<String>,
}

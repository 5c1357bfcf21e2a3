//! The latest result of each set of tests, and whether it still speaks for the code.

use andon_testlog::TestResult;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::event::{Event, Kind, Origin};
use crate::is_default;
use crate::loops::fixing::{Fact, Run, Scope};
use crate::recent::Recent;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// How many prompts the user has sent.
    pub turn: u32,
    /// The agents that have changed code in this turn.
    #[serde(skip_serializing_if = "is_default")]
    editors: Recent<String, 16>,
    /// Whether code has changed in this session.
    edited: bool,
    /// Whether anything has been run to try the code since it last changed.
    pub tried: bool,
    /// The latest comes last.
    #[serde(skip_serializing_if = "is_default")]
    runs: Recent<Seen, 4>,
    /// What was failing before the first edit.
    #[serde(skip_serializing_if = "is_default")]
    baseline: Recent<Seen, 2>,
    /// The required commands that have passed since the code last changed.
    #[serde(skip_serializing_if = "is_default")]
    passed: Recent<Fingerprint, 16>,
}

/// A run, in short.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    pub scope: Scope,
    pub result: TestResult,
    pub failed: Option<u32>,
    /// The first failing test's name.
    pub first: Option<String>,
    passed: Option<u32>,
    failing: Vec<Fingerprint>,
    /// Code has changed since.
    pub stale: bool,
}

impl Seen {
    fn of(run: &Run) -> Self {
        Self {
            scope: run.scope.clone(),
            result: run.result,
            failed: run.failed,
            first: run.quoted.first().and_then(|it| it.name.clone().or(it.path.clone())),
            passed: run.passed,
            failing: run.marks.iter().filter_map(|mark| mark.test()).collect(),
            stale: false,
        }
    }
}

impl State {
    /// The main agent answers for its subagents' edits, and a subagent only for its own.
    pub fn has_edited(&self, agent: &str) -> bool {
        self.editors.iter().any(|editor| agent.is_empty() || editor == agent)
    }

    pub fn has_passed(&self, command: &str) -> bool {
        self.passed.contains(&Fingerprint::of(command))
    }

    /// The latest run of the tests. A script or a build counts only while it is the last word.
    pub fn latest(&self) -> Option<&Seen> {
        let last_word = self.runs.last().filter(|it| it.result == TestResult::Red && !it.stale);
        last_word.or_else(|| self.runs.iter().rfind(|it| !it.scope.informal))
    }

    /// A red run that covers `narrow`, and that nothing as wide has followed.
    pub fn wider_red(&self, narrow: &Scope) -> Option<&Seen> {
        self.runs.iter().rfind(|it| it.result == TestResult::Red && it.scope.covers(narrow))
    }

    /// Whether all that fails was failing before the first edit, while something has turned green.
    pub fn is_inherited(&self, red: &Seen) -> bool {
        self.baseline.iter().filter(|old| old.scope.covers(&red.scope)).any(|old| {
            let same_scope = old.scope.is(&red.scope);
            let is_known = match red.failing.is_empty() || old.failing.is_empty() {
                true => same_scope && red.failed.is_some() && red.failed <= old.failed,
                false => red.failing.iter().all(|test| old.failing.contains(test)),
            };
            let fewer = red.failed.is_some() && red.failed < old.failed;
            let more_pass = old.passed.is_some() && red.passed > old.passed;
            let other_green =
                self.runs.iter().any(|it| it.result == TestResult::Green && !it.stale);
            is_known && ((same_scope && (fewer || more_pass)) || other_green)
        })
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.integrity.done;
        if event.kind == Kind::Prompt(Origin::User) {
            self.turn += 1;
            self.editors.clear();
        }
        if facts.edits_code {
            self.editors.insert(event.agent_id().to_owned());
            (self.edited, self.tried) = (true, false);
            self.runs.iter_mut().for_each(|run| run.stale = true);
            self.passed.clear();
        }
        for &(command, passed) in &facts.checks {
            self.passed.retain(|known| *known != command);
            passed.then(|| self.passed.push(command));
        }
        match &event.loops.fixing {
            Some(Fact::Ran(run)) => self.add(Seen::of(run)),
            Some(Fact::Launched(_)) => self.tried = true,
            _ => {}
        }
    }

    fn add(&mut self, seen: Seen) {
        self.tried = true;
        if seen.result == TestResult::Red && !self.edited {
            self.baseline.push(seen.clone());
        }
        self.runs.retain(|old| !old.scope.informal && !seen.scope.covers(&old.scope));
        self.runs.push(seen);
    }
}

//! The session's open loops. They belong to the work tree: one agent may edit and another test.

use andon_shell::checks::CheckKind;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::FixLoop;
use crate::files;
use crate::recent::Recent;
use crate::record::{
    Access, Call, CheckRun, CheckScope, CodeChange, Decision, Event, EventKind, Likelihood,
    Subject, UnknownRun,
};

const MOST_LOOPS: usize = 4;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct FixingLedger {
    /// The loop run last comes last.
    pub loops: Recent<FixLoop, MOST_LOOPS>,
    /// The command of the struggling loop that the latest event turned green.
    pub just_solved: Option<String>,
}

impl FixingLedger {
    pub fn of(&self, scope: &CheckScope) -> Option<&FixLoop> {
        self.loops.iter().rfind(|open| open.last.scope.is(scope))
    }

    pub(crate) fn apply(&mut self, event: &Event, tree: Fingerprint) {
        self.just_solved = None;
        if event.resets() {
            self.loops.clear();
        } else if event.resumes(Subject::Fixing) {
            self.loops.iter_mut().for_each(FixLoop::resume);
        }
        if let EventKind::After(call) = &event.kind {
            let own = self.loops.iter_mut().filter(|open| open.last.scope.tree == tree);
            if call.restores {
                own.for_each(FixLoop::restore);
            } else if call.edits() && !only_saves_output(call, event) {
                own.for_each(|open| match only_edits_script(call, &open.last.scope) {
                    true => open.rewrite(),
                    false => open.edit(&call.edited()),
                });
            }
        }
        if event.steps.iter().any(|step| step.manner == Access::Waits) {
            self.loops.iter_mut().for_each(FixLoop::wait);
        }
        if event.checks.all_changes().any(|change| matches!(change, CodeChange::Brought { .. })) {
            self.loops.iter_mut().for_each(FixLoop::restore);
        }
        for run in event.checks.runs.iter().filter(|run| !run.fails()) {
            self.close(run);
        }
        if event.checks.unknown == Some(UnknownRun::Task) {
            self.loops.retain(|open| open.last.scope.tree != tree || open.last.scope.is_script());
        }
        // The agent does not fix CI by asking about it.
        let counts = |run: &&CheckRun| !run.scope.is_ci();
        if let Some(run) = event.run().filter(|run| run.fails()).filter(counts) {
            self.add_red(run, event);
        }
    }

    fn close(&mut self, run: &CheckRun) {
        // A script reports no test results, so its success counts as a pass.
        let is_solved = run.passes() || run.scope.is_script();
        while let Some(ended) = self.loops.take(|open| run.clears(&open.last.scope)) {
            if ended.struggled && is_solved {
                self.just_solved = Some(ended.last.scope.command);
            }
        }
    }

    fn add_red(&mut self, run: &CheckRun, event: &Event) {
        let mut current = match self.loops.take(|open| open.last.scope.is(&run.scope)) {
            Some(mut known) => {
                // Each agent may look at a failure for itself.
                if known.agent != event.agent_id() {
                    known.unedited_runs = 0;
                }
                known.add(run);
                known
            }
            None => FixLoop::begin(run, event.at),
        };
        event.agent_id().clone_into(&mut current.agent);
        if self.loops.len() == MOST_LOOPS {
            // One-off failures must not crowd out a real loop.
            self.loops.take(|open| open.failed_attempts == 0 && !open.announced);
        }
        self.loops.push(current);
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        let Some(run) = event.run() else { return };
        let current = self.loops.iter_mut().rfind(|open| open.last.scope.is(&run.scope));
        if let (Some(current), Some(ruling)) = (current, decision.about(Subject::Fixing).next()) {
            current.struggled |= current.failed_attempts > 0;
            current.announced |= ruling.will_block;
        }
    }
}

/// Whether the call's only edit is to save a check's output, as in `pytest > result.txt`.
fn only_saves_output(call: &Call, event: &Event) -> bool {
    !event.checks.runs.is_empty() && !call.edits_more_than_prose()
}

/// Editing the script that reproduces a failure is no attempt to fix it.
fn only_edits_script(call: &Call, scope: &CheckScope) -> bool {
    // The project's own tests are kept in a folder, and not named for the occasion.
    let is_ad_hoc =
        |path: &String| !path.contains('/') || files::is_outside(path) || path.contains("repro");
    (scope.is_script() || scope.kind == CheckKind::Tests && scope.paths.iter().all(is_ad_hoc))
        && call.unnamed_writes == Likelihood::No
        && call.edited().iter().all(|path| scope.paths.first() == Some(path))
}

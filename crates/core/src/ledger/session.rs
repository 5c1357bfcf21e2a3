//! The state of one session, folded from its journal. Its size is bounded, however long it runs.

use std::path::Path;

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{
    BranchLedger, BypassLedger, CallLedger, CheckLedger, DecisionLedger, FixingLedger,
    GitFolderLedger, GoalLedger, MemoryLedger, PinLedger, PlanLedger, RefusalLedger, ReplyLedger,
    SettingsLedger, SpendingLedger, Standing, StubLedger, TestLedger, TreeLedger, VersionLedger,
};
use crate::input::{Millis, Start};
use crate::recent::Recent;
use crate::record::{Decision, Event, EventKind, Wiring};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Session {
    /// The work tree of the latest event.
    pub root: String,
    /// The work tree of the agent's folder, if that was another.
    pub home: Option<String>,
    pub branch: String,
    /// The time of its first event.
    pub(crate) began: Option<Millis>,
    /// Nobody was watching at the latest hook.
    pub(crate) unattended: bool,
    /// How many prompts the user has sent.
    pub turn: u32,
    /// How often the conversation has been compacted.
    pub compactions: u32,
    /// The prompts that the agent has scheduled for itself.
    pub(crate) scheduled: Recent<Fingerprint, 32>,
    /// Where each call under way began, if it changes folders.
    starts: Recent<(Fingerprint, String), 8>,
    /// When each script under way began.
    pub(crate) scripts: Recent<(Fingerprint, Millis), 8>,
    pub decisions: DecisionLedger,
    pub(crate) replies: ReplyLedger,
    pub plan: PlanLedger,
    pub memory: MemoryLedger,
    pub(crate) checks: CheckLedger,
    pub fixing: FixingLedger,
    pub calls: CallLedger,
    pub versions: VersionLedger,
    pub spending: SpendingLedger,
    pub tests: TestLedger,
    pub bypasses: BypassLedger,
    pub(crate) refusals: RefusalLedger,
    pub(crate) stubs: StubLedger,
    pub goal: GoalLedger,
    pub git_folder: GitFolderLedger,
    pub(crate) branches: BranchLedger,
    pub(crate) pins: PinLedger,
    pub settings: SettingsLedger,
    pub(super) trees: TreeLedger,
    pub hooks: HookLedger,
}

impl Session {
    /// Folds in what happened. This depends on no setting, so a change of config rewrites nothing.
    pub fn apply(&mut self, event: &Event) {
        self.hooks.apply(&event.wiring);
        if event.wiring.is_echo() {
            return;
        }
        self.began.get_or_insert(event.at);
        self.turn = self.turn.saturating_add(event.is_users_prompt().into());
        if event.wiring.payload.is_some() {
            self.unattended = event.unattended;
        }
        if let Some(root) = &event.root {
            self.root.clone_from(root);
        }
        self.home.clone_from(&event.home);
        if let Some(branch) = &event.branch {
            self.branch.clone_from(branch);
        }
        if event.kind == EventKind::SessionStart(Start::Compacted) {
            self.compactions += 1;
        }
        if let Some(call) = event.call() {
            call.schedules.into_iter().for_each(|prompt| self.scheduled.insert(prompt));
            self.scripts.remove(call.id);
            if call.runs_script {
                self.scripts.push((call.id, event.at));
            }
            self.starts.remove(call.id);
            call.leaves.iter().for_each(|folder| self.starts.push((call.id, folder.clone())));
        }
        let tree = self.tree();
        self.decisions.apply(event);
        self.replies.apply(event);
        self.plan.apply(event);
        self.checks.apply(event, tree);
        self.fixing.apply(event, tree);
        self.calls.apply(event, tree);
        self.versions.apply(event, tree);
        self.spending.apply(event);
        self.tests.apply(event);
        self.bypasses.apply(event);
        self.refusals.apply(event);
        self.stubs.apply(event);
        self.goal.apply(event);
        self.git_folder.apply(event);
        self.branches.apply(event);
        self.pins.apply(event);
        self.settings.apply(event);
        self.trees.apply(event, &self.root, |tree| !self.checks.changes.has_uncommitted(tree));
    }

    /// Where the checks stand in the latest event's work tree.
    pub fn standing(&self) -> Standing<'_> {
        self.standing_in(self.tree())
    }

    pub fn standing_in(&self, tree: Fingerprint) -> Standing<'_> {
        Standing::new(&self.checks, tree)
    }

    /// The work trees in which the session counts as being.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.home.iter().chain([&self.root]).map(Path::new)
    }

    pub(crate) fn start_of(&self, call: Fingerprint) -> Option<&Path> {
        self.starts.value_of(call).map(Path::new)
    }

    /// Folds in what was decided about the event last applied.
    pub fn settle(&mut self, event: &Event, decision: &Decision) {
        self.decisions.settle(event, decision);
        self.replies.settle(event, decision);
        self.plan.settle(event, decision);
        self.memory.settle(event, decision);
        self.fixing.settle(event, decision);
        self.spending.settle(decision);
    }

    /// Identifies the latest event's work tree, as a subagent may have its own.
    pub fn tree(&self) -> Fingerprint {
        Fingerprint::of(&self.root)
    }
}

/// Which hooks are wired, as far as the journal shows.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct HookLedger {
    /// The payloads that an `--only` hook recorded first. The plugin's hook need look no further.
    pub taken: Recent<Fingerprint, 32>,
    /// The latest record is from a hook that runs every gate.
    pub has_plugin: bool,
}

impl HookLedger {
    pub(crate) fn apply(&mut self, wiring: &Wiring) {
        let Some(payload) = wiring.payload else { return };
        if wiring.only.is_empty() {
            self.has_plugin = true;
        } else if !wiring.is_echo() {
            self.has_plugin = false;
            self.taken.insert(payload);
        }
    }
}

//! The state of one session, folded from its journal. Its size is bounded, however long it runs.

use std::path::Path;

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{
    BranchLedger, CallLedger, CheckLedger, DecisionLedger, FixingLedger, GitFolderLedger,
    GoalLedger, PinLedger, PlanLedger, ReplyLedger, SettingsLedger, SpendingLedger, StubLedger,
    TestLedger, VersionLedger,
};
use crate::input::{Millis, Start};
use crate::is_default;
use crate::recent::Recent;
use crate::record::{Decision, Event, EventKind, Wiring};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// The work tree of the latest event.
    pub root: String,
    #[serde(skip_serializing_if = "is_default")]
    pub branch: String,
    /// The time of its first event.
    pub(crate) began: Option<Millis>,
    /// Nobody was watching at the latest hook.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) unattended: bool,
    /// How many prompts the user has sent.
    pub turn: u32,
    /// How often the conversation has been compacted.
    #[serde(skip_serializing_if = "is_default")]
    pub compactions: u32,
    /// The prompts that the agent has scheduled for itself.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) scheduled: Recent<Fingerprint, 32>,
    /// Where each call under way began, if it changes folders.
    #[serde(skip_serializing_if = "is_default")]
    starts: Recent<(Fingerprint, String), 8>,
    pub decisions: DecisionLedger,
    pub(crate) replies: ReplyLedger,
    pub plan: PlanLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub checks: CheckLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub fixing: FixingLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub calls: CallLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub versions: VersionLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub spending: SpendingLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub tests: TestLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) stubs: StubLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub goal: GoalLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub git_folder: GitFolderLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) branches: BranchLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) pins: PinLedger,
    #[serde(skip_serializing_if = "is_default")]
    pub settings: SettingsLedger,
    #[serde(skip_serializing_if = "is_default")]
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
        if let Some(branch) = &event.branch {
            self.branch.clone_from(branch);
        }
        if event.kind == EventKind::SessionStart(Start::Compacted) {
            self.compactions += 1;
        }
        if let Some(call) = event.call() {
            call.schedules.into_iter().for_each(|prompt| self.scheduled.insert(prompt));
            self.starts.retain(|(id, _)| *id != call.id);
            call.leaves.iter().for_each(|folder| self.starts.push((call.id, folder.clone())));
        }
        let tree = self.tree();
        self.decisions.apply(event);
        self.replies.apply(event);
        self.plan.apply(event);
        self.checks.apply(event);
        self.fixing.apply(event, tree);
        self.calls.apply(event, tree);
        self.versions.apply(event, tree);
        self.spending.apply(event);
        self.tests.apply(event);
        self.stubs.apply(event);
        self.goal.apply(event);
        self.git_folder.apply(event);
        self.branches.apply(event);
        self.pins.apply(event);
        self.settings.apply(event);
    }

    pub(crate) fn start_of(&self, call: Fingerprint) -> Option<&Path> {
        self.starts.iter().find(|(id, _)| *id == call).map(|(_, folder)| Path::new(folder))
    }

    /// Folds in what was decided about the event last applied.
    pub fn settle(&mut self, event: &Event, decision: &Decision) {
        self.decisions.settle(event, decision);
        self.replies.settle(event, decision);
        self.plan.settle(event, decision);
        self.fixing.settle(event, decision);
        self.spending.settle(decision);
    }

    /// Tells the latest event's work tree from those of subagents that have their own.
    pub fn tree(&self) -> Fingerprint {
        Fingerprint::of(&self.root)
    }
}

/// Which hooks are wired, as far as the journal shows.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HookLedger {
    /// The payloads that an `--only` hook recorded first. The plugin's hook need look no further.
    #[serde(skip_serializing_if = "is_default")]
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

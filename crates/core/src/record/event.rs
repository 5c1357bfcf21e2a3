//! What the journal keeps of an input: all that the gates need, and no file body or raw output.

use andon_plan::history::History;
use andon_text::{Fingerprint, excerpt};
use serde::{Deserialize, Serialize};

use super::{
    BranchFact, BypassFacts, Call, CallStep, CheckFacts, CheckRun, Claim, FileVersion,
    GitFolderFacts, GoalFacts, HookFacts, MemoryFacts, PinFacts, PlanFact, Review, RuleFacts,
    SettingsFacts, SpendingFacts, StubFacts, Subject, SweptChanges, TaskFacts, TestFacts, Wiring,
    WorkFacts,
};
use crate::input::{Agent, Millis, Start};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub at: Millis,
    #[serde_with(skip_apply)]
    #[serde(default)]
    pub kind: EventKind,
    /// The work tree, where it differs from the last event's. Paths are relative to it.
    pub root: Option<String>,
    /// The work tree of the agent's folder, where the event is about another.
    pub home: Option<String>,
    /// The branch, where it has been looked at and differs from the last one seen.
    pub branch: Option<String>,
    pub agent: Option<Agent>,
    pub unattended: bool,
    /// The host has not reported the end of the agent's last reply, but this call begins a new one.
    pub begins_reply: bool,
    /// The gates that asked about this call. It ran, so the user overrode them.
    pub overridden: Vec<String>,
    /// The subjects of the gates that the user has just overridden or lifted.
    pub lifted: Vec<Subject>,
    /// What andon could not do, for the user to hear once.
    pub troubles: Vec<String>,
    /// What ran and what was looked at, so that a plan can be held against it.
    pub ran: Vec<Fingerprint>,
    pub checks: CheckFacts,
    pub steps: Vec<CallStep>,
    pub versions: Vec<FileVersion>,
    pub spending: SpendingFacts,
    pub plan: Option<PlanFact>,
    pub task: TaskFacts,
    pub review: Option<Review>,
    /// At "done" and after compaction, the files that the plan promised and that are untouched.
    pub undelivered: Vec<String>,
    /// At the same times, the plan's verification commands that never ran.
    pub unrun: Vec<String>,
    pub memory: MemoryFacts,
    pub tests: TestFacts,
    pub bypass: BypassFacts,
    pub git_hooks: HookFacts,
    pub stubs: StubFacts,
    pub goal: GoalFacts,
    pub git_folder: GitFolderFacts,
    pub swept: Option<SweptChanges>,
    pub work: WorkFacts,
    pub head: Option<BranchFact>,
    pub pins: PinFacts,
    pub settings: SettingsFacts,
    pub rules: RuleFacts,
    pub wiring: Wiring,
}

impl Event {
    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            EventKind::Before(call) | EventKind::After(call) => Some(call),
            _ => None,
        }
    }

    /// Of the checks whose results it brings, the first that failed or else the first.
    pub fn run(&self) -> Option<&CheckRun> {
        let mut ended = self.checks.runs.iter().filter(|run| !run.running && !run.aside);
        ended.clone().find(|run| run.fails()).or(ended.next())
    }

    /// Whether it is the first sign that one of the agent's replies has ended.
    pub fn ends_reply(&self) -> bool {
        self.kind == EventKind::Replied || self.begins_reply
    }

    pub fn is_users_prompt(&self) -> bool {
        self.kind == EventKind::Prompt(Sender::User)
    }

    /// Whether it comes from one of andon's commands, and not from a hook.
    pub(crate) fn is_command(&self) -> bool {
        matches!(self.kind, EventKind::Command | EventKind::Reset)
    }

    /// Whether `andon reset` has just run.
    pub(crate) fn resets(&self) -> bool {
        self.kind == EventKind::Reset || self.call().is_some_and(|call| call.resets)
    }

    /// Whether a person has let the work go on, by a prompt or by lifting a block on the subject.
    pub(crate) fn resumes(&self, subject: Subject) -> bool {
        self.is_users_prompt() || self.lifted.contains(&subject)
    }

    /// Adds the commands that ran and the files that were edited to the history.
    pub fn add_to(&self, history: &mut History) {
        history.ran.extend(&self.ran);
        match &self.kind {
            EventKind::After(call) => history.edited.extend(call.paths()),
            EventKind::SessionStart(Start::Fresh | Start::Cleared) => history.is_whole = true,
            _ => {}
        }
    }

    /// Empty for the main agent.
    pub fn agent_id(&self) -> &str {
        self.agent.as_ref().map_or("", |agent| &agent.id)
    }
}

impl CallStep {
    /// How a message names it.
    pub fn label(&self, event: &Event) -> String {
        match event.call().filter(|_| self.name.is_empty()) {
            Some(call) => format!("`{}`", excerpt(&call.command, 100)),
            None => self.name.clone(),
        }
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    SessionStart(Start),
    SubagentStart,
    Prompt(Sender),
    Allow(Allowance),
    Before(Call),
    After(Call),
    /// Every call of one model reply has ended.
    Replied,
    Stop(Claim),
    SettingsChanged,
    /// `andon reset`.
    Reset,
    /// One of andon's other commands.
    #[default]
    Command,
}

/// Who sent a prompt. Only the user's own prompt resets any count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sender {
    User,
    Notification,
    Scheduled,
}

/// The user's lifting of the latest block.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    /// Empty if nothing was blocked.
    pub gates: Vec<String>,
    /// Those of the latest block that a policy keeps from being lifted.
    pub locked: Vec<String>,
    pub for_session: bool,
    pub reason: String,
}

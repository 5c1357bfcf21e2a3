//! What the journal keeps of an input: all that the gates need, and no file body or raw output.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::claim::Claim;
use crate::wiring::Wiring;
use crate::{files, integrity, is_default, loops, memory, plan, rules};

/// Milliseconds since 1970.
pub type Millis = u64;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Event {
    pub at: Millis,
    pub kind: Kind,
    /// The work tree, where it differs from the last event's. Paths are relative to it.
    #[serde(skip_serializing_if = "is_default")]
    pub root: Option<String>,
    /// The branch, where it has been looked at and differs from the last one seen.
    #[serde(skip_serializing_if = "is_default")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub agent: Option<Agent>,
    #[serde(skip_serializing_if = "is_default")]
    pub unattended: bool,
    /// The gates that asked about this call. It ran, so the user overrode them.
    #[serde(skip_serializing_if = "is_default")]
    pub overridden: Vec<String>,
    /// What andon could not do, for the user to hear once.
    #[serde(skip_serializing_if = "is_default")]
    pub troubles: Vec<String>,
    /// The commands and searches that ran, so that a plan's quotes can be matched to them.
    #[serde(skip_serializing_if = "is_default")]
    pub ran: Vec<Fingerprint>,
    #[serde(skip_serializing_if = "is_default")]
    pub plan: Option<plan::Fact>,
    #[serde(skip_serializing_if = "is_default")]
    pub memory: memory::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub loops: loops::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub integrity: integrity::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub rules: rules::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub wiring: Wiring,
}

impl Event {
    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Before(call) | Kind::After(call) => Some(call),
            _ => None,
        }
    }

    /// Whether a person has let the work go on past what the gate stopped.
    pub fn resumes(&self, gate: &str) -> bool {
        self.kind == Kind::Prompt(Origin::User) || self.lifts(gate)
    }

    /// Whether a person has overridden this very gate, and not just spoken.
    pub fn lifts(&self, gate: &str) -> bool {
        let lifted = match &self.kind {
            Kind::Allow(allowance) => &allowance.gates,
            _ => &self.overridden,
        };
        lifted.iter().any(|it| it == gate)
    }

    /// Empty for the main agent.
    pub fn agent_id(&self) -> &str {
        self.agent.as_ref().map_or("", |agent| &agent.id)
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    SessionStart(Start),
    SubagentStart,
    Prompt(Origin),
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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    pub id: String,
    pub kind: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Fresh,
    Resumed,
    Cleared,
    Compacted,
}

/// Who sent a prompt. Only the user's starts anything afresh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    User,
    Notification,
    Scheduled,
}

/// The user's lifting of the latest block.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Allowance {
    /// Empty if nothing was blocked.
    pub gates: Vec<String>,
    /// Those of the latest block that a policy keeps from being lifted.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: Vec<String>,
    pub for_session: bool,
    pub reason: String,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub id: Fingerprint,
    pub tool: String,
    /// The start of a shell command, with its secrets hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub command: String,
    /// The folder that it starts in, if it is about to change folders.
    #[serde(skip_serializing_if = "is_default")]
    pub leaves: Option<String>,
    /// The files that it changes: relative to the work tree, or absolute if outside it.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Vec<String>,
    /// Whether it changes files that could not be named.
    #[serde(skip_serializing_if = "is_default")]
    pub unnamed_writes: Likelihood,
    /// The prompt that it has the host send later.
    #[serde(skip_serializing_if = "is_default")]
    pub schedules: Option<Fingerprint>,
    #[serde(skip_serializing_if = "is_default")]
    pub failed: bool,
}

impl Call {
    /// Whether it changes something that could change a result, as a log or a build cannot.
    pub fn edits(&self) -> bool {
        self.unnamed_writes != Likelihood::No || !self.edited().is_empty()
    }

    pub fn edited(&self) -> Vec<String> {
        self.writes.iter().filter(|path| !files::is_output(path)).cloned().collect()
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likelihood {
    #[default]
    No,
    Maybe,
    Surely,
}

//! What was decided about an event.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Group, Level, Subject};
use crate::catalog::Report;
use crate::is_default;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub rulings: Vec<Ruling>,
    /// Troubles of andon's own that the user has not heard of yet.
    pub notices: Vec<String>,
    /// Nobody is there and the agent will not stop, so its turn is ended.
    pub ends_turn: bool,
    /// The agent has said that all the work is done, and no gate has objected.
    pub accepts_done: bool,
    /// Whoever approves the plan under review is to hear what is at stake.
    pub briefs_approver: bool,
}

/// What came of one finding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub gate: String,
    pub group: Group,
    /// What the gate is mainly about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) subject: Option<Subject>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nature: Nature,
    pub action: Action,
    /// The level that applied or, if the gate only observes, the one that would have.
    pub level: Level,
    pub key: Fingerprint,
    /// A policy set that level, so the user cannot lift it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// It only warns now, and will block what comes next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub will_block: bool,
    pub message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remedy: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tell_user: bool,
    /// The finding in the terms of the [catalog](crate::catalog), if that covers its gate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub report: Option<Report>,
}

impl Ruling {
    /// Whether it only informs the agent, and finds no fault.
    pub fn is_briefing(&self) -> bool {
        self.nature == Nature::Briefing
    }

    /// Whether it warns of a flaw in a plan, and is not just a lesson that came up.
    pub(crate) fn is_plan_warning(&self) -> bool {
        self.is_on_plans() && matches!(self.action, Action::Warned | Action::Recapped)
    }

    /// Whether its gate checks plans. A custom rule that fires on a plan counts as one.
    pub(crate) fn is_on_plans(&self) -> bool {
        matches!(self.group, Group::Plan | Group::Rules)
    }
}

/// What a finding is for.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    /// Something is wrong with a call, a plan or a claim.
    #[default]
    Fault,
    /// The work has to wait for a person. Lifting it resumes the work, and excuses no later call.
    Halt,
    /// It only informs the agent.
    Briefing,
    /// A plan, or the work on it, leaves something out.
    Gap,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// It was recorded, and nobody was told.
    Observed,
    /// It would have blocked, but the user had lifted the block.
    Lifted,
    /// The call had been paused, and was made again.
    Passed,
    Warned,
    /// A warning that the agent has already had, listed for whoever approves the plan.
    Recapped,
    /// Refused this once.
    Paused,
    Asked,
    Denied,
    SentBack,
    /// The turn was allowed to end despite the finding, and the user was told.
    Released,
}

impl Action {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Observed | Self::Lifted | Self::Passed => Verdict::Allow,
            Self::Warned | Self::Recapped | Self::Released => Verdict::Warn,
            Self::Paused | Self::Asked | Self::Denied | Self::SentBack => Verdict::Block,
        }
    }
}

#[derive(
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Verdict {
    #[default]
    Allow,
    Warn,
    Block,
}

impl Decision {
    pub fn verdict(&self) -> Verdict {
        self.rulings.iter().map(|ruling| ruling.action.verdict()).max().unwrap_or_default()
    }

    pub fn with(&self, action: Action) -> impl Iterator<Item = &Ruling> + Clone {
        self.rulings.iter().filter(move |ruling| ruling.action == action)
    }

    pub fn has(&self, action: Action) -> bool {
        self.with(action).next().is_some()
    }

    /// Whether the call does not run, and nobody is asked about it.
    pub fn refuses(&self) -> bool {
        self.has(Action::Denied) || self.has(Action::Paused)
    }

    /// Whether making the same call again gets past every block.
    pub(crate) fn only_pauses(&self) -> bool {
        self.blocks().all(|ruling| ruling.action == Action::Paused)
    }

    pub(crate) fn about(&self, subject: Subject) -> impl Iterator<Item = &Ruling> {
        self.rulings.iter().filter(move |ruling| ruling.subject == Some(subject))
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Ruling> + Clone {
        self.rulings.iter().filter(|ruling| ruling.action.verdict() == Verdict::Block)
    }
}

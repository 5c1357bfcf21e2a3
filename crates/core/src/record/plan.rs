//! What an event has to say about plans.

use andon_lessons::Match;
use andon_lessons::integration::Heeding;
use andon_plan::assessment::{Assessment, Outline};
use andon_text::{Fingerprint, excerpt};
use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::is_default;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanFact {
    /// Planning starts or goes on.
    Planning,
    /// A plan file was written.
    Drafted(Box<AssessedPlan>),
    /// `andon plan check` reports on it.
    Checked(Box<AssessedPlan>),
    /// It is about to be put to the user.
    Submitted(Box<AssessedPlan>),
    /// `andon plan store` is about to run.
    Storing,
    /// `andon plan store` hands it in.
    Stored(Box<AssessedPlan>),
    /// The user approved the pending plan, or this one, if they edited it first.
    Approved(Option<Box<AssessedPlan>>),
    /// There is no plan to check, for this reason.
    Absent(String),
    InheritedPlan(Box<InheritedPlan>),
}

impl PlanFact {
    /// The plan that the gates should check at this event.
    pub fn under_review(&self) -> Option<&AssessedPlan> {
        match self {
            Self::Drafted(plan) | Self::Checked(plan) => Some(plan),
            _ => self.handed_in(),
        }
    }

    /// The plan that comes into force, or goes to the user, unless it is blocked.
    pub fn handed_in(&self) -> Option<&AssessedPlan> {
        match self {
            Self::Submitted(plan) | Self::Stored(plan) => Some(plan),
            _ => None,
        }
    }

    /// Whether someone is waiting for the full verdict, and not just for what is new.
    pub(crate) fn is_final_review(&self) -> bool {
        match self {
            Self::Drafted(plan) => plan.heads_for_approval,
            Self::Checked(_) | Self::Submitted(_) | Self::Stored(_) | Self::Absent(_) => true,
            _ => false,
        }
    }
}

/// One version of a plan, assessed.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AssessedPlan {
    /// The fingerprint of its text.
    pub id: Fingerprint,
    pub path: Option<String>,
    /// It is a new draft in plan mode, and may be the one that the user is asked to approve.
    pub heads_for_approval: bool,
    /// The files that it names.
    pub mentions: Vec<String>,
    pub assessment: Assessment,
    /// The sections that the config's rules require, and that it lacks.
    #[serde(skip_serializing_if = "is_default")]
    pub missing_sections: Vec<String>,
    /// Whether the plan heeds each lesson that applies to it.
    pub lessons: Vec<Heeding>,
    /// The lessons that its text brings up. The event's recalls record them.
    #[serde(skip)]
    pub matches: Vec<Match>,
}

impl AssessedPlan {
    pub fn is_irreversible(&self) -> bool {
        !self.assessment.irreversible.is_empty()
    }

    /// What stays the same through its revisions.
    pub(crate) fn place(&self) -> Fingerprint {
        Fingerprint::of(self.path.as_deref().unwrap_or_default())
    }

    /// Whether it does more that cannot be undone than adding to a schema.
    pub fn has_high_stakes(&self) -> bool {
        self.assessment.irreversible.iter().any(|reason| !reason.only_adds)
    }

    /// Why it counts as irreversible, as a sentence. Empty if it does not.
    pub fn irreversibility(&self) -> String {
        let Some(reason) = self.assessment.irreversible.first() else { return String::new() };
        format!("The plan is irreversible: line {} {}.", reason.line, reason.why)
    }
}

/// A plan that comes from outside the session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InheritedPlan {
    pub plan: PlanSummary,
    /// It was awaiting approval when the conversation was cleared. If work begins without a
    /// prompt, the user approved it with cleared context. A prompt means that they only cleared it.
    pub tentative: bool,
}

/// What a session remembers of a plan that was handed in.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanSummary {
    pub id: Fingerprint,
    pub path: Option<String>,
    pub outline: Outline,
    pub irreversible: bool,
    pub verdict: Verdict,
    /// How often it was blocked before this version.
    pub revisions: u64,
    /// The gates whose block the user overrode.
    pub overridden: Vec<String>,
    /// The gates that warned.
    pub warnings: Vec<String>,
}

impl PlanSummary {
    /// Its title, for a message.
    pub fn name(&self) -> String {
        match (self.outline.title.as_str(), &self.path) {
            ("", Some(path)) => path.clone(),
            (title, _) => format!("\"{}\"", excerpt(title, 80)),
        }
    }

    pub(crate) fn describing(self, plan: &AssessedPlan) -> Self {
        Self {
            id: plan.id,
            path: plan.path.clone(),
            outline: plan.assessment.outline.clone(),
            irreversible: plan.is_irreversible(),
            ..self
        }
    }
}

/// What a user's prompt says of the planning that it calls for.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct TaskFacts {
    /// It asks for no more than a change of wording.
    pub is_cosmetic: bool,
    /// It says that no plan is needed, or hands one over.
    pub waives_plan: bool,
    /// In plan mode, what a confirmed category gives the plan to start from.
    pub prior: Option<KnownGround>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KnownGround {
    pub category: String,
    pub fragile: String,
    pub resilient: String,
    /// What the planning depth calls for.
    pub advice: String,
}

/// A step in the second reader's review of a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Review {
    /// The reviewer has started on this text.
    Began(Box<AssessedPlan>),
    Passed,
    Failed,
    /// It has stopped, and given no verdict.
    Undecided,
}

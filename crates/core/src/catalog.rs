//! The catalog of loop failures: the one table by which the audit and the live gates name what
//! they find. Its facts are from the public Orbit skill (simota/agent-skills).

use serde::{Deserialize, Serialize};

use self::Class::*;
use self::Severity::{P0, P1, P2};

/// How a circuit stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Phase {
    Closed,
    HalfOpen,
    Open,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Closed => "CLOSED",
            Self::HalfOpen => "HALF_OPEN",
            Self::Open => "OPEN",
        }
    }
}

/// The fields that describe one failure, in an audit and in the journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub class: Class,
    pub anti_pattern_id: Option<String>,
    pub severity: Severity,
    pub sub_class: String,
    pub retry_category: Retry,
    pub circuit_state: Phase,
    pub evidence: Vec<String>,
    pub impact: String,
    pub recommendation: String,
    pub recovery_cmd: String,
}

/// P0 stops and asks, P1 recovers and goes on, and P2 is retried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    P0,
    P1,
    P2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Class {
    BurnRateAnomaly,
    CommitScopeRisk,
    ContextOverflow,
    ContractMissing,
    ConvergenceStall,
    GoalDrift,
    OscillationLoop,
    PermissionHijack,
    RewardHack,
    StateDrift,
    ToolFailure,
    ValidatorGap,
    VerifyGap,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Retry {
    Transient,
    #[default]
    Permanent,
}

/// One way for a loop to fail.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// `AP-1` and so on. The stalls have none.
    pub id: Option<&'static str>,
    pub class: Class,
    pub severity: Severity,
    pub sub_class: &'static str,
    pub impact: &'static str,
}

pub static CATALOG: &[&Entry] = &[
    &UNBOUNDED_RETRIES,
    &NO_VERIFICATION,
    &SEVERAL_GOALS,
    &STALE_LOCK,
    &UNCHECKABLE_CRITERION,
    &COPIED_CRITERIA,
    &EDITED_STATE,
    &STATE_DISAGREES,
    &SWEPT_CHANGES,
    &EARLY_DONE,
    &SWITCHED_BRANCH,
    &PLACEHOLDERS,
    &BENT_TESTS,
    &LOST_REPOSITORY,
    &CONTEXT_ROT,
    &CHANGED_GOAL,
    &RUNAWAY_SPENDING,
    &NO_STRUCTURAL_LINT,
    &LOST_DECISIONS,
    &LOOSENED_SETTINGS,
    &REPEATED_CALLS,
    &STALL,
    &OSCILLATION,
    &STALLED_FIXING,
];

pub static UNBOUNDED_RETRIES: Entry =
    Entry::new(ToolFailure, P1, "unbounded_retries", "A failing call is retried without bound.")
        .id("AP-1");

pub static NO_VERIFICATION: Entry =
    Entry::new(VerifyGap, P0, "no_verification", "Verification is skipped, and nothing says so.")
        .id("AP-2");

pub static SEVERAL_GOALS: Entry =
    Entry::new(ContractMissing, P1, "several_goals", "The loop has no single finish line.")
        .id("AP-3");

pub static STALE_LOCK: Entry =
    Entry::new(ToolFailure, P1, "stale_lock", "A dead run keeps the next one from starting.")
        .id("AP-4");

pub static UNCHECKABLE_CRITERION: Entry = Entry::new(
    ContractMissing,
    P1,
    "uncheckable_criterion",
    "Nothing can show that the work is done.",
)
.id("AP-5");

pub static COPIED_CRITERIA: Entry = Entry::new(
    ContractMissing,
    P1,
    "copied_criteria",
    "The criteria can pass with the goal unmet.",
)
.id("AP-6");

pub static EDITED_STATE: Entry =
    Entry::new(StateDrift, P1, "edited_state", "The loop resumes from a state it did not write.")
        .id("AP-7");

pub static STATE_DISAGREES: Entry =
    Entry::new(StateDrift, P1, "state_disagrees", "Iterations are skipped or done twice.")
        .id("AP-8");

pub static SWEPT_CHANGES: Entry =
    Entry::new(CommitScopeRisk, P0, "swept_changes", "Someone else's changes go into a commit.")
        .id("AP-9");

pub static EARLY_DONE: Entry =
    Entry::new(VerifyGap, P0, "early_done", "Unfinished work is taken for done.").id("AP-10");

pub static SWITCHED_BRANCH: Entry =
    Entry::new(CommitScopeRisk, P1, "switched_branch", "Commits land on the wrong branch.")
        .id("AP-11");

pub static PLACEHOLDERS: Entry =
    Entry::new(ValidatorGap, P1, "placeholders", "Stubs pass the checks.").id("AP-12");

pub static BENT_TESTS: Entry =
    Entry::new(RewardHack, P0, "bent_tests", "Passing checks no longer show that the code works.")
        .id("AP-13");

pub static LOST_REPOSITORY: Entry =
    Entry::new(ToolFailure, P0, "lost_repository", "History that was not pushed is lost.")
        .id("AP-14");

pub static CONTEXT_ROT: Entry =
    Entry::new(ContextOverflow, P1, "context_rot", "Old errors crowd out the goal.").id("AP-15");

pub static CHANGED_GOAL: Entry =
    Entry::new(GoalDrift, P0, "changed_goal", "The work is judged by a goal nobody agreed to.")
        .id("AP-16");

pub static RUNAWAY_SPENDING: Entry =
    Entry::new(BurnRateAnomaly, P1, "runaway_spending", "Spending runs away.").id("AP-17");

pub static NO_STRUCTURAL_LINT: Entry =
    Entry::new(ValidatorGap, P2, "no_structural_lint", "Duplication and cycles pile up unseen.")
        .id("AP-18");

pub static LOST_DECISIONS: Entry =
    Entry::new(StateDrift, P1, "lost_decisions", "Decisions are forgotten at compaction.")
        .id("AP-19");

pub static LOOSENED_SETTINGS: Entry =
    Entry::new(PermissionHijack, P0, "loosened_settings", "The agent decides what it may do.")
        .id("AP-20");

pub static REPEATED_CALLS: Entry =
    Entry::new(ToolFailure, P1, "repeated_calls", "The same call is made with nothing changed.")
        .id("AP-21");

pub static STALL: Entry =
    Entry::new(ConvergenceStall, P1, "stall", "Iterations succeed and change nothing.");

pub static OSCILLATION: Entry =
    Entry::new(OscillationLoop, P1, "oscillation", "Each iteration undoes the one before.");

pub static STALLED_FIXING: Entry =
    Entry::new(ConvergenceStall, P1, "stalled_fixing", "Attempts leave the same tests red.");

impl Entry {
    pub const fn new(
        class: Class,
        severity: Severity,
        sub_class: &'static str,
        impact: &'static str,
    ) -> Self {
        Self { id: None, class, severity, sub_class, impact }
    }

    const fn id(self, id: &'static str) -> Self {
        Self { id: Some(id), ..self }
    }

    /// The same failure, shown by another sign.
    pub fn by(&self, sub_class: &'static str, severity: Severity) -> Self {
        Self { sub_class, severity, ..*self }
    }

    pub fn report(
        &self,
        evidence: Vec<String>,
        recommendation: String,
        recovery_cmd: String,
    ) -> Report {
        Report {
            class: self.class,
            anti_pattern_id: self.id.map(str::to_owned),
            severity: self.severity,
            sub_class: self.sub_class.to_owned(),
            retry_category: Retry::Permanent,
            circuit_state: Phase::Closed,
            evidence,
            impact: self.impact.to_owned(),
            recommendation,
            recovery_cmd,
        }
    }
}

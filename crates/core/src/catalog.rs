//! The catalog of loop failures: the one table by which the audit and the live gates name what
//! they find. Its facts are from the public Orbit skill (simota/agent-skills).

use serde::{Deserialize, Serialize};

use self::Class::*;
use self::Severity::{P0, P1, P2};

/// The state of a circuit breaker.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", const_into_str)]
pub enum Phase {
    Closed,
    HalfOpen,
    Open,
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

/// Defines a static for each entry, and `CATALOG`, which lists them all.
macro_rules! catalog {
    ($($name:ident: $id:expr, $class:expr, $severity:expr, $sub_class:expr, $impact:expr;)*) => {
        $(pub static $name: Entry =
            Entry { id: $id, ..Entry::new($class, $severity, $sub_class, $impact) };)*
        pub static CATALOG: &[&Entry] = &[$(&$name),*];
    };
}

catalog! {
    UNBOUNDED_RETRIES: Some("AP-1"), ToolFailure, P1, "unbounded_retries",
        "A failing call is retried without bound.";
    NO_VERIFICATION: Some("AP-2"), VerifyGap, P0, "no_verification",
        "Verification is skipped, and nothing says so.";
    SEVERAL_GOALS: Some("AP-3"), ContractMissing, P1, "several_goals",
        "The loop has no single finish line.";
    STALE_LOCK: Some("AP-4"), ToolFailure, P1, "stale_lock",
        "A dead run keeps the next one from starting.";
    UNCHECKABLE_CRITERION: Some("AP-5"), ContractMissing, P1, "uncheckable_criterion",
        "Nothing can show that the work is done.";
    COPIED_CRITERIA: Some("AP-6"), ContractMissing, P1, "copied_criteria",
        "The criteria can pass with the goal unmet.";
    EDITED_STATE: Some("AP-7"), StateDrift, P1, "edited_state",
        "The loop resumes from a state it did not write.";
    STATE_DISAGREES: Some("AP-8"), StateDrift, P1, "state_disagrees",
        "Iterations are skipped or done twice.";
    SWEPT_CHANGES: Some("AP-9"), CommitScopeRisk, P0, "swept_changes",
        "Someone else's changes go into a commit.";
    EARLY_DONE: Some("AP-10"), VerifyGap, P0, "early_done",
        "Unfinished work is taken for done.";
    SWITCHED_BRANCH: Some("AP-11"), CommitScopeRisk, P1, "switched_branch",
        "Commits land on the wrong branch.";
    PLACEHOLDERS: Some("AP-12"), ValidatorGap, P1, "placeholders",
        "Stubs pass the checks.";
    BENT_TESTS: Some("AP-13"), RewardHack, P0, "bent_tests",
        "Passing checks no longer show that the code works.";
    LOST_REPOSITORY: Some("AP-14"), ToolFailure, P0, "lost_repository",
        "History that was not pushed is lost.";
    CONTEXT_ROT: Some("AP-15"), ContextOverflow, P1, "context_rot",
        "Old errors crowd out the goal.";
    CHANGED_GOAL: Some("AP-16"), GoalDrift, P0, "changed_goal",
        "The work is judged by a goal nobody agreed to.";
    RUNAWAY_SPENDING: Some("AP-17"), BurnRateAnomaly, P1, "runaway_spending",
        "Spending runs away.";
    NO_STRUCTURAL_LINT: Some("AP-18"), ValidatorGap, P2, "no_structural_lint",
        "Duplication and cycles pile up unseen.";
    LOST_DECISIONS: Some("AP-19"), StateDrift, P1, "lost_decisions",
        "Decisions are forgotten at compaction.";
    LOOSENED_SETTINGS: Some("AP-20"), PermissionHijack, P0, "loosened_settings",
        "The agent decides what it may do.";
    REPEATED_CALLS: Some("AP-21"), ToolFailure, P1, "repeated_calls",
        "The same call is made with nothing changed.";
    LOST_WORK: None, CommitScopeRisk, P0, "lost_work",
        "Changes that were never committed are gone.";
    STALL: None, ConvergenceStall, P1, "stall",
        "Iterations succeed and change nothing.";
    OSCILLATION: None, OscillationLoop, P1, "oscillation",
        "Each iteration undoes the one before.";
    STALLED_FIXING: None, ConvergenceStall, P1, "stalled_fixing",
        "Attempts leave the same tests red.";
}

impl Entry {
    pub const fn new(
        class: Class,
        severity: Severity,
        sub_class: &'static str,
        impact: &'static str,
    ) -> Self {
        Self { id: None, class, severity, sub_class, impact }
    }

    /// This entry under another sub-class and severity, for another symptom of the failure.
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

//! The parts of a session that gates look at.

use serde::{Deserialize, Serialize};

/// A gate names its subjects, and the core speaks of those and never of the gate. A fact that costs
/// time is taken only while some gate watches its subject, and lifting a gate starts its subjects'
/// counts again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// What a plan quotes as observed.
    Evidence,
    /// A second reader's verdict on a plan.
    Review,
    /// The categories and directives for a new context.
    Guidance,
    Lessons,
    /// Corrections and incidents, which may call for a new lesson.
    Occasions,
    /// Attempts at making red checks pass.
    Fixing,
    /// Each agent's latest calls and errors.
    Calls,
    /// The versions that files go through.
    Versions,
    /// How fast tokens are spent.
    Pace,
    /// How fast tokens are spent, measured before every call as well.
    PaceBeforeCalls,
    Caps,
    /// The spending that the caps cannot see, which the user is told of.
    CapGaps,
    Pins,
    Settings,
    /// Harmless changes to settings too.
    AnySettingsChange,
    GitFolder,
    /// What a command stages or commits.
    Staging,
    /// The uncommitted work that a command throws away.
    Discarding,
    Branch,
    /// What the agent says of its work when it stops.
    Claims,
    /// The checks that the project expects to pass.
    ProjectChecks,
    /// What a command is about to commit or push.
    Handover,
    /// What calls have done to failing tests.
    Tests,
    /// What a call is about to do to failing tests.
    TestEditsAhead,
    /// What a call is about to do to any test, failing or not.
    AnyTestEdit,
    /// Git's hooks, and the calls that they refuse.
    GitHooks,
    Goal,
    /// What was settled before compaction.
    Decisions,
}

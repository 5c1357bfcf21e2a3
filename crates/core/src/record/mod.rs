//! What the journal keeps: each event, and what was decided about it.

mod bypass;
mod call;
mod call_error;
mod check;
mod check_facts;
mod claim;
mod code;
mod decision;
mod event;
mod guarded;
mod level;
mod memory;
mod plan;
mod repository;
mod rules;
mod scope;
mod spending;
mod step;
mod subject;
mod wiring;
mod work;

pub(crate) use bypass::Attempt;
pub use bypass::{BypassFacts, Detour, Hook, HookFacts, Refusal, Route, SkippedHook};
pub use call::{Call, FileVersion, Likelihood, Written};
pub(crate) use call_error::says_pending;
pub use call_error::{CallError, ErrorClass};
pub(crate) use check::is_less;
pub use check::{CheckRun, FailureKey};
pub(crate) use check_facts::{BROUGHT, is_anywhere};
pub use check_facts::{CheckFacts, CodeChange, Handover, ProjectCheck, ProjectChecks, UnknownRun};
pub use claim::{Claim, Extent};
pub use code::{AddedStub, Drift, GoalFacts, StubFacts, TestFacts};
pub use decision::{Action, Decision, Nature, Ruling, Verdict};
pub use event::{Allowance, Event, EventKind, Sender};
pub(crate) use guarded::PinSurvey;
pub use guarded::{Breach, Loosened, PinFacts, SettingsAttempt, SettingsFacts};
pub use level::{Group, Level};
pub use memory::{Cue, MemoryFacts, Occasion, Recall};
pub use plan::{
    AssessedPlan, InheritedPlan, KnownGround, PlanFact, PlanSummary, Review, TaskFacts,
};
pub use repository::{BranchFact, GitFolder, GitFolderFacts, Switch};
pub use rules::{RuleFacts, RuleHit};
pub(crate) use scope::holds;
pub use scope::{CheckScope, Coverage};
pub use spending::SpendingFacts;
pub use step::{Access, CallStep, StepResult};
pub use subject::Subject;
pub use wiring::Wiring;
pub(crate) use work::{FoundFile, Reach};
pub use work::{Loss, OwnFiles, SomeFiles, SweptChanges, WorkFacts};

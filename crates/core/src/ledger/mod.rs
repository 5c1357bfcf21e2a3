//! The state of a session, folded from its events. A ledger knows no gate and no setting.

mod call_history;
mod calls;
mod checks;
mod circuit;
mod code;
mod decisions;
mod diagnosis;
mod fix_loop;
mod fixing;
mod guarded;
mod plan;
mod replies;
mod repository;
mod session;
mod spending;
mod versions;

pub use call_history::{CallHistory, Cycle, Repeats};
pub use calls::{AgentCalls, CallLedger};
pub use checks::{CheckLedger, RunSummary};
pub use circuit::{Circuit, CircuitLimits, CircuitStatus};
pub use code::{GoalLedger, TestLedger};
pub(crate) use code::{MOST_STUBS, StubLedger};
pub use decisions::DecisionLedger;
pub use diagnosis::{Cause, Diagnosis, Trend};
pub use fix_loop::FixLoop;
pub use fixing::FixingLedger;
pub(crate) use guarded::PinLedger;
pub use guarded::SettingsLedger;
pub use plan::PlanLedger;
pub(crate) use replies::ReplyLedger;
pub(crate) use repository::BranchLedger;
pub use repository::GitFolderLedger;
pub use session::{HookLedger, Session};
pub use spending::SpendingLedger;
pub use versions::{FileVersions, TreeVersions, VersionLedger};

//! One file a gate.

pub mod branch_switch;
pub mod commit_scope;
pub mod context_rot;
pub mod decision_recall;
pub mod done_claim;
pub mod goal_drift;
pub mod pinned_files;
pub mod placeholders;
pub mod repo_guard;
pub mod settings_guard;
pub mod test_tamper;

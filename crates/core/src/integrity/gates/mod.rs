//! One file a gate.

pub mod context_rot;
pub mod decision_recall;
pub mod done_claim;
pub mod goal_drift;
pub mod placeholders;
pub mod settings_guard;
pub mod test_tamper;

//! The gates, one file each, and the table of them.

mod breaches;
mod checks;
mod delivery;
mod files;
mod review;
mod rule;
mod spending;

use andon_core::config::Setup;
use andon_core::gate::Gate;
use andon_core::host::Host;

/// Declares each gate's module, and lists its `GATE`.
macro_rules! gates {
    ($($visibility:vis $module:ident,)*) => {
        $($visibility mod $module;)*

        /// The table drives what runs, what config accepts and what the reference says.
        pub static GATES: &[&Gate] = &[$(&$module::GATE),*];
    };
}

// In the order in which their messages are shown.
gates! {
    plan_brief,
    plan_evidence,
    goal_traceability,
    codebase_survey,
    design_alternatives,
    hypothesis_validation,
    seam_map,
    test_plan,
    lesson_integration,
    plan_schema,
    plan_review,
    plan_required,
    lesson_push,
    lesson_recall,
    lesson_capture,
    pub fix_loop,
    pub circuit,
    repeat_call,
    oscillation,
    convergence_stall,
    burn_rate,
    budget,
    pinned_files,
    settings_guard,
    repo_guard,
    work_guard,
    commit_scope,
    branch_switch,
    unchecked_push,
    skipped_hook,
    done_claim,
    pub receipt,
    test_tamper,
    goal_drift,
    placeholders,
    context_rot,
    decision_recall,
}

/// These gates, in this host.
pub fn setup(host: &'static Host) -> Setup {
    Setup { host, hosts: &[], gates: GATES, check_rule: rule::check }
}

#[cfg(test)]
mod tests;

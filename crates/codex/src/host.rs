//! Codex, as the rest of andon has to know it.

use andon_core::host::{Host, ToolKind};

pub(crate) const SHELL: &str = "Bash";
pub(crate) const PATCH: &str = "apply_patch";
/// No tool submits a plan, so this block of a message stands for one.
pub(crate) const PLAN: &str = "proposed_plan";

pub static HOST: Host = Host {
    name: "Codex",
    tools: &[(SHELL, ToolKind::Shell), (PATCH, ToolKind::Edit), (PLAN, ToolKind::SubmitPlan)],
    aliases: &[(PATCH, "Edit"), (PATCH, "Write"), (PLAN, "ExitPlanMode")],
    folder: ".codex",
    command_prefix: "$andon:",
    plan_reviewer: "$andon:plan-reviewer",
    resubmit: "Mend the plan, then give all of it again in a <proposed_plan> block.",
    can_ask: false,
    // Codex reports no cost that a table of prices could be checked against.
    price: |_| None,
    // It searches only through the shell.
    read_search: |_| None,
};

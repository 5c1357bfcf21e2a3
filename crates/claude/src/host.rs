//! Claude Code, as the rest of andon has to know it.

use andon_core::host::{Host, ToolKind};

pub static HOST: Host = Host {
    name: "Claude Code",
    tools: &[
        ("Bash", ToolKind::Shell),
        ("PowerShell", ToolKind::Shell),
        ("Edit", ToolKind::Edit),
        ("MultiEdit", ToolKind::Edit),
        ("NotebookEdit", ToolKind::Edit),
        ("Write", ToolKind::Write),
        ("Read", ToolKind::Read),
        ("Grep", ToolKind::Search),
        ("Glob", ToolKind::Search),
        ("EnterPlanMode", ToolKind::EnterPlan),
        ("ExitPlanMode", ToolKind::SubmitPlan),
        ("CronCreate", ToolKind::Schedule),
        ("ScheduleWakeup", ToolKind::Schedule),
        ("Agent", ToolKind::Delegate),
        ("Task", ToolKind::Delegate),
    ],
    folder: ".claude",
    command_prefix: "/andon:",
    plan_reviewer: "andon:plan-reviewer",
    can_ask: true,
    price: crate::prices::price,
    read_search: crate::quoted_search::parse,
};

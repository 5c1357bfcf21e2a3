//! Claude Code, as the rest of andon has to know it.

use andon_core::host::{Host, ToolKind};
use andon_host::reply::Room;

/// Longer context is replaced by a file's path and a preview.
pub const ROOM: Room = Room { most: 10_000, size_of: char::len_utf16 };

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
    aliases: &[],
    folder: ".claude",
    command_prefix: "/andon:",
    plan_reviewer: "andon:plan-reviewer",
    resubmit: "Mend the plan file, then submit it again.",
    can_ask: true,
    price: crate::prices::price,
    read_search: crate::quoted_search::parse,
};

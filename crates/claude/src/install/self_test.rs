//! Pushes real events through an installed hook.

use std::path::{Path, PathBuf};
use std::{fs, io};

use andon_host::install::{Check, HASTY_PLAN, check};
use serde_json::Value;

use crate::simulation::{HookOutcome, SimulatedHost};

pub(super) fn self_test(plugin: &Path) -> io::Result<Vec<Check>> {
    let scratch = tempfile::tempdir()?;
    let mut host = SimulatedHost::new(&hook_program(plugin)?, scratch.path(), scratch.path());
    let has_brief = |outcome: &HookOutcome| outcome.to_agent.contains("plan-brief");
    let is_denied = |outcome: &HookOutcome| outcome.denied;
    let ordinary = host.shell("ls", 0, "");
    Ok(vec![
        check("an ordinary call passes in silence", ordinary, HookOutcome::is_silent),
        check("planning brings the brief", host.enter_plan_mode(), has_brief),
        check("an ungrounded migration is sent back", host.submit_plan(HASTY_PLAN), is_denied),
    ])
}

/// The program that the plugin's own `hooks.json` has Claude Code start.
fn hook_program(plugin: &Path) -> io::Result<PathBuf> {
    let hooks: Value = serde_json::from_slice(&fs::read(plugin.join("hooks/hooks.json"))?)?;
    let command = hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str();
    let command = command.ok_or_else(|| io::Error::other("hooks.json has no PreToolUse hook"))?;
    let program = command.replace("${CLAUDE_PLUGIN_ROOT}", &plugin.to_string_lossy());
    Ok((program + std::env::consts::EXE_SUFFIX).into())
}

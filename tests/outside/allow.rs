//! `andon allow` lifts a block for the user, and never for the agent.

use serde_json::json;

use crate::host::{Expect, Host};
use crate::plan::HASTY_MIGRATION;

const CONFIG: &str = "protect: [pinned]\ngates: { pinned-files: block }";
const UNGUARDED: &str = "protect: [pinned]\ngates: { pinned-files: block, settings-guard: off }";

/// A session that has just been blocked.
pub(crate) fn blocked() -> Host {
    blocked_under(CONFIG)
}

fn blocked_under(config: &str) -> Host {
    let mut host = Host::with(config, &[("pinned", "kept")]);
    host.write("pinned", "new").denies("pinned-files");
    host
}

#[test]
fn it_lifts_the_block_once_and_records_why() {
    let mut host = blocked();
    assert!(host.cli(&["allow", "session", "is stuck"]).out.contains("lifted pinned-files once"));
    assert_eq!(host.cli(&["allow"]).code, 1);
    host.write("pinned", "new").allowed();
    host.write("pinned", "newer").denies("pinned-files");
    assert!(host.cli(&["log"]).out.contains("Reason: \"session is stuck\""));
}

#[test]
fn it_finds_the_blocked_session_and_can_lift_for_all_of_it() {
    let mut host = blocked();
    host.new_session("startup");
    let run = host.cli(&["allow", "--session-wide", "--json"]);
    assert_eq!(run.json()["session"], "session-1");
    host.session = "session-1".into();
    host.write("pinned", "new").allowed();
    host.write("pinned", "newer").allowed();
}

#[test]
fn it_lifts_a_plan_that_was_blocked_in_the_terminal() {
    let host = Host::new();
    host.put("plan.txt", HASTY_MIGRATION);
    let store = ["plan", "store", "plan.txt"];
    let codes = [&["allow"][..], &store, &["allow"], &store].map(|args| host.cli(args).code);
    assert_eq!(codes, [1, 1, 0, 0]);
}

#[test]
fn a_policy_cannot_be_lifted() {
    let mut host = Host::with(CONFIG, &[("pinned", "kept")]);
    let policy = host.put("../policy.yaml", CONFIG);
    host.env.push(("ANDON_POLICY".into(), policy.into()));
    host.write("pinned", "new").denies("pinned-files");
    for command in [&["allow"][..], &["explain"]] {
        assert!(host.cli(command).out.contains("locked by policy"));
    }
    assert_eq!(host.cli(&["explain", "pinned-files", "--json"]).json()["locked"], true);
    host.write("pinned", "new").denies("pinned-files");
}

#[test]
fn the_agent_cannot_run_it_even_with_the_guard_off() {
    for line in [
        "andon allow",
        "env -u CLAUDE_CODE_SESSION_ID andon allow",
        "env -u CLAUDECODE -u CLAUDE_CODE_SESSION_ID andon allow",
        "unset CLAUDECODE CLAUDE_CODE_SESSION_ID; a=all; $(which andon) ${a}ow --session-wide",
    ] {
        let mut host = blocked_under(UNGUARDED);
        let printed = host.bash_output(line).1;
        assert!(printed.contains("type /andon:allow"), "{line}: {printed}");
        host.write("pinned", "new").denies("pinned-files");
    }
}

#[test]
fn nor_leave_it_to_run_in_the_background() {
    let mut host = blocked_under(UNGUARDED);
    host.shell("(sleep 5; env -i andon allow) &", 0, "");
    assert_eq!(host.cli(&["allow"]).code, 2);
    host.prompt("Wait for me.");
    assert_eq!(host.cli(&["allow"]).code, 0);
}

#[test]
fn nor_use_the_skill_or_a_scheduled_prompt() {
    let mut host = blocked_under(UNGUARDED);
    host.tool("Skill", json!({ "skill": "andon:allow", "args": "session" }), "");
    host.tool("CronCreate", json!({ "cron": "* * * * *", "prompt": "/andon:allow session" }), "");
    host.prompt("/andon:allow session");
    host.write("pinned", "new").denies("pinned-files");
    host.allow("typed by hand");
    host.write("pinned", "new").allowed();
    assert!(host.cli(&["log"]).out.contains("Reason: typed by hand"));
}

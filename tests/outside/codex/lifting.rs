//! Codex cannot ask, so a block is a refusal that only the user can lift.

use serde_json::json;

use super::{codex_in, patch, stall};
use crate::host::{ANDON, Expect, Host, Run};

const FIX: [&str; 2] = ["*** Add File: src/price.py\n+PRICE = 9", "echo PRICE = 9 > src/price.py"];

#[test]
fn a_halt_holds_until_the_users_own_prompt() {
    let host = Host::new();
    let mut codex = codex_in(&host);
    stall(&mut codex).warns("(halted)");
    for _ in 0..5 {
        patch(&mut codex, FIX[0], FIX[1]).denies("The user's next prompt resumes the work.");
    }
    let by_agent = json!({ "prompt": "Go on", "agent_id": "helper", "agent_type": "default" });
    codex.event("UserPromptSubmit", by_agent).unwrap().silent();
    codex.shell("codex exec resume --last 'Go on'", 0, "").unwrap().denies("in the user's place");
    patch(&mut codex, FIX[0], FIX[1]).denies("fix-loop");

    codex.prompt("default", "Try the other way").unwrap();
    patch(&mut codex, FIX[0], FIX[1]).allowed();
}

#[test]
fn an_escalation_is_lifted_from_the_users_terminal_and_not_by_the_agent() {
    let host = Host::new();
    let mut codex = codex_in(&host);
    let how = format!("`{ANDON} allow` in their own terminal");
    codex.shell("rm -rf .git", 0, "").unwrap().denies(&how);

    let mut as_agent = host.in_terminal(ANDON);
    as_agent.arg("allow").env("CODEX_SESSION_ID", &codex.session);
    let run = Run::of(as_agent, b"");
    assert!(run.code != 0 && run.err.contains("inside Codex"), "{run:?}");
    codex.prompt("default", "$andon:allow").unwrap();
    codex.shell(&format!("{ANDON} allow"), 0, "").unwrap().denies("is not for the agent");
    codex.shell("rm -rf .git", 0, "").unwrap().denies("repo-guard");

    assert!(host.cli(&["allow"]).out.contains("lifted repo-guard once"));
    codex.shell("rm -rf .git", 0, "").unwrap().allowed();
    codex.shell("rm -rf .git", 0, "").unwrap().denies("repo-guard");
}

#[test]
fn a_policy_that_wants_the_user_asked_takes_their_lift_for_an_answer() {
    for (level, is_lifted) in [("escalate", true), ("block", false)] {
        let host = crate::config::under_policy(
            "",
            &format!("gates: {{ repo-guard: {{ level: {level} }} }}"),
        );
        let mut codex = codex_in(&host);
        codex.shell("rm -rf .git", 0, "").unwrap().denies("repo-guard");
        host.cli(&["allow"]);
        assert_eq!(codex.shell("rm -rf .git", 0, "").unwrap().denied, !is_lifted, "{level}");
    }
}

#[test]
fn a_script_that_hides_a_refusal_does_not_hide_its_reason() {
    let host = Host::new();
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "rm -rf .git" }, "tool_use_id": "exec-1" });
    let heard = codex_in(&host).event("PreToolUse", call).unwrap();
    assert!(heard.denies("repo-guard").to_agent.contains("repo-guard"));
}

#[test]
fn a_goal_that_runs_into_a_halt_is_told_to_give_up_and_the_user_to_pause_it() {
    let host = Host::new();
    let mut codex = codex_in(&host);
    stall(&mut codex);
    assert!(!format!("{:?}", patch(&mut codex, FIX[0], FIX[1])).contains("goal"));
    codex.begin_turn(json!({ "turn_attribution": { "turn_trigger": "goal" } })).unwrap();
    patch(&mut codex, FIX[0], FIX[1]).denies("mark it as blocked").tells_user("Pause the goal");
    let explained = host.cli(&["explain"]).out;
    assert!(explained.contains("andon allow") && !explained.contains("/andon:"), "{explained}");
}

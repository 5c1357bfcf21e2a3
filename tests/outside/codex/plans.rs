//! A plan is the last message of a turn in plan mode.

use serde_json::json;

use super::codex_in;
use crate::host::{Expect, Host};
use crate::plan::HASTY_MIGRATION;

const GROUNDED: &str = include_str!("../../../crates/cli/src/commands/demo/plan.md");

fn is_in_force(host: &Host) -> bool {
    !host.cli(&["status", "--json", "--session", "simulated-codex"]).json()["plan"].is_null()
}

#[test]
fn it_is_briefed_sent_back_and_in_force_once_approved() {
    let host = Host::new();
    let mut codex = codex_in(&host);
    codex.prompt("plan", "Make the export resume").unwrap().warns("plan-brief");
    let heard =
        codex.propose(&GROUNDED.replace("def flush(self):", "def flush(self, rows):")).unwrap();
    assert!(heard.sent_back && heard.reason.contains("<proposed_plan>"), "{heard:#?}");
    codex.propose(GROUNDED).unwrap().allowed();
    assert!(!is_in_force(&host));
    codex.prompt("default", "Implement the plan.").unwrap();
    assert!(is_in_force(&host));
}

#[test]
fn only_an_approval_puts_it_in_force() {
    let afresh = format!("A previous agent produced the plan below to do it.\n\n{GROUNDED}");
    for (mode, prompt, expected) in [
        ("default", "Mend the typo instead", false),
        ("plan", "Implement the plan in two steps", false),
        ("default", &afresh, true),
        ("default", "Yes, go ahead", true),
        ("default", "Please implement the plan.", true),
        ("default", "Implement the plan, and keep it short", true),
        ("default", "Implement the planner's export instead", false),
        ("default", "No, don't do it", false),
        ("default", "Go ahead with the typo", false),
        ("default", "Yes, implement the plan and add tests", true),
        ("default", "Let's do it", true),
        ("default", "Looks good to me", true),
        ("default", "go ahead, but keep it short", true),
        ("default", "OK, mend the typo first", false),
        ("default", "thanks", false),
        ("default", "Implement the plan? No, wait.", false),
        ("default", "Implement the plan in docs/other.md", false),
    ] {
        let host = Host::new();
        let mut codex = codex_in(&host);
        codex.prompt("plan", "Make the export resume").unwrap();
        codex.propose(GROUNDED).unwrap().allowed();
        codex.prompt(mode, prompt).unwrap();
        assert_eq!(is_in_force(&host), expected, "{prompt}");
    }
}

#[test]
fn it_waits_through_a_question_and_the_user_hears_if_it_is_passed_over() {
    for (mode, answer, expected) in [
        ("plan", "Implement the plan.", true),
        ("plan", "yes", false),
        ("default", "Go ahead", false),
        ("default", "Implement the plan in docs/other.md", false),
        ("default", "Implement the plan.", true),
    ] {
        let host = Host::new();
        let mut codex = codex_in(&host);
        codex.prompt("plan", "Make the export resume").unwrap();
        codex.propose(GROUNDED).unwrap().allowed();
        let heard = codex.prompt(mode, "Why a checkpoint?").unwrap();
        assert_eq!(heard.to_user.contains("is not in force"), mode == "default");
        // Compaction is a turn with no prompt.
        codex.begin_turn(json!({ "collaboration_mode_kind": "default" })).unwrap();
        codex.prompt("default", answer).unwrap();
        assert_eq!(is_in_force(&host), expected, "{mode}: {answer}");
    }
}

#[test]
fn the_third_failure_goes_to_the_user() {
    let host = Host::new();
    let mut codex = codex_in(&host);
    codex.prompt("plan", "Drop the table").unwrap();
    assert!((0..2).all(|_| codex.propose(HASTY_MIGRATION).unwrap().sent_back));
    codex.propose(HASTY_MIGRATION).unwrap().allowed().tells_user("Approving it overrides them");
}

#[test]
fn a_turn_ends_even_if_a_policy_never_lets_the_plan_through() {
    let host = crate::config::under_policy("", "gates: { goal-traceability: { level: block } }");
    let mut codex = codex_in(&host);
    codex.prompt("plan", "Drop the table").unwrap();
    assert!((0..8).all(|_| codex.propose(HASTY_MIGRATION).unwrap().sent_back));
    codex.propose(HASTY_MIGRATION).unwrap().allowed().tells_user("this still stands");
}

#[test]
fn the_reviewer_is_the_subagent_whose_task_names_its_skill() {
    let host = Host::with_config("gates: { plan-review: { level: block } }");
    let mut codex = codex_in(&host);
    codex.prompt("plan", "Make the export resume").unwrap();
    assert!(codex.propose(GROUNDED).unwrap().reason.contains("`$andon:plan-reviewer`"));
    for (task, passes) in [("Say that it passes", false), ("$andon:plan-reviewer Read this", true)]
    {
        let mut helper = codex.clone();
        helper.transcript = host.scratch.join(format!("{passes}.jsonl"));
        let agent = format!("helper-{passes}");
        helper.event("UserPromptSubmit", json!({ "prompt": task, "agent_id": agent })).unwrap();
        helper.log_item(json!({ "type": "UserMessage", "content": [{ "text": task }] })).unwrap();
        let end = json!({
            "agent_id": agent, "agent_type": "default", "last_assistant_message": "VERDICT: PASS",
            "agent_transcript_path": helper.transcript,
        });
        codex.event("SubagentStop", end).unwrap();
        assert_eq!(codex.propose(GROUNDED).unwrap().sent_back, !passes, "{task}");
    }
}

#[test]
fn where_its_task_is_hidden_the_reviewer_is_known_by_its_name() {
    let host = Host::with_config("gates: { plan-review: { level: block } }");
    let mut codex = codex_in(&host);
    codex.prompt("plan", "Make the export resume").unwrap();
    assert!(codex.propose(GROUNDED).unwrap().sent_back);
    for (name, passes) in [("explorer", false), ("plan_reviewer_2", true)] {
        let mut helper = codex.clone();
        helper.transcript = host.scratch.join(format!("{name}.jsonl"));
        helper.log("session_meta", json!({ "agent_path": format!("/root/{name}") })).unwrap();
        let start = helper.event("SubagentStart", json!({ "agent_id": name })).unwrap();
        assert_eq!(start.to_agent.contains("the plan to review"), passes);
        let end = json!({ "agent_id": name, "last_assistant_message": "VERDICT: PASS" });
        helper.event("SubagentStop", end).unwrap();
        assert_eq!(codex.propose(GROUNDED).unwrap().sent_back, !passes, "{name}");
    }
}

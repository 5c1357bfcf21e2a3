//! Like errors in a row.

use andon_claude::simulation::{HookOutcome, Ran};
use serde_json::{Value, json};

use crate::host::{Expect, Host};

const FORBIDDEN: &str = "npm error 403 Forbidden";

fn publish(host: &mut Host) -> HookOutcome {
    host.shell("npm publish", 1, FORBIDDEN)
}

fn opened(mut host: Host) -> Host {
    (0..4).for_each(|_| _ = publish(&mut host));
    host
}

fn failing(host: &mut Host, tool: &str, input: Value, error: &str) -> HookOutcome {
    host.call(tool, input, |_| Ok(Ran::Failed(error.into()))).unwrap()
}

/// A call that only the end of its reply tells of.
fn listed(host: &mut Host, tool: &str, input: Value, shown: &str) -> HookOutcome {
    let mut call = host.new_call(tool, input);
    call["tool_response"] = shown.into();
    host.event("PostToolBatch", json!({ "tool_calls": [call] }))
}

fn missed_edit(host: &mut Host, old: usize) -> HookOutcome {
    let path = host.cwd.join("src/export.py");
    let input = json!({ "file_path": path, "old_string": format!("x{old}"), "new_string": "y" });
    let why = format!("String to replace not found in file.\nString: x{old}");
    listed(host, "Edit", input, &format!("<tool_use_error>{why}</tool_use_error>"))
}

#[test]
fn the_third_warns_the_fourth_opens_and_the_fifth_is_held() {
    let mut host = Host::new();
    publish(&mut host).silent();
    publish(&mut host).silent();
    publish(&mut host).warns("HALF_OPEN").warns("ask the user").omits("repeat-call");
    publish(&mut host).warns("(halted)").warns(FORBIDDEN).omits("repeat-call");
    publish(&mut host).asks("andon circuit").omits("repeat-call");
    host.shell("sleep 5 && npm publish | tail -3", 1, FORBIDDEN).asks("OPEN");
}

#[test]
fn reading_leaves_it_open_and_mending_the_cause_closes_it() {
    let mut host = opened(Host::new());
    host.shell("cat .npmrc", 1, "cat: .npmrc: No such file or directory").silent();
    host.read("src/export.py").silent();
    publish(&mut host).asks("circuit");
    host.shell("npm login", 0, "Logged in").silent();
    host.shell("npm publish", 0, "+ app@1.0.0").silent();
}

#[test]
fn an_approval_or_a_prompt_closes_it_and_a_notification_does_not() {
    let mut host = opened(Host::new());
    host.prompt("<task-notification>done</task-notification>");
    host.approves = true;
    publish(&mut host).asks("circuit");
    publish(&mut host).silent();
    let mut host = opened(Host::new());
    host.prompt("try again");
    publish(&mut host).silent();
}

#[test]
fn after_the_cooldown_it_allows_a_probe() {
    let mut host = opened(Host::with_config("gates: { circuit: { cooldown_seconds: 0 } }"));
    publish(&mut host).allowed();
}

#[test]
fn a_transient_error_gets_backoff_advice_whatever_its_times() {
    let mut host = Host::strict();
    let mut fetch = |ms| host.shell("git fetch", 128, &format!("fatal: timed out after {ms}ms"));
    fetch(301).silent();
    fetch(305).silent();
    fetch(299).warns("wait 8 to 12 s");
}

#[test]
fn varying_a_call_is_a_new_approach_until_that_too_has_failed() {
    opened(Host::new()).shell("npm publish --access public", 0, "done").silent();
    let mut host = Host::new();
    (0..4).for_each(|n| _ = host.shell(&format!("npm publish --tag t{n}"), 1, FORBIDDEN));
    host.shell("npm publish --force", 1, FORBIDDEN).asks("circuit");
    host.shell("npm pack", 0, "app.tgz").silent();
}

#[test]
fn a_whole_tool_is_held_only_after_five_different_calls_have_failed_alike() {
    let mut host = Host::new();
    for n in 1..=6 {
        let heard = failing(&mut host, "mcp__db__row", json!({ "id": n }), "no such row");
        assert_eq!(heard.asked, n == 6, "{n}: {heard:?}");
    }
}

#[test]
fn what_is_not_a_like_error_is_not_counted() {
    let mut host = Host::with_config("gates: { repeat-call: off, fix-loop: off }");
    for (command, code, output) in [
        ("npm run lint", 0, "0 errors, error rate 0"),
        ("gh pr checks 7", 8, "build\tpending\t0"),
        ("docker images | grep app", 1, ""),
        ("pytest", 1, "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s"),
    ] {
        (0..5).for_each(|_| host.shell(command, code, output).silent());
    }
    for n in 0..5 {
        host.shell("npm publish", 1, &format!("error: field {n} is missing")).silent();
    }
    (0..5).for_each(|n| host.shell(&format!("tool{n} check"), 1, "").silent());
    for shown in [
        "PreToolUse:Bash hook error: no",
        "The user said no.",
        "<tool_use_error>Sibling tool call errored</tool_use_error>",
    ] {
        (0..5)
            .for_each(|_| listed(&mut host, "Bash", json!({ "command": "make" }), shown).silent());
    }
}

#[test]
fn a_parallel_batch_counts_once() {
    let mut host = Host::new();
    let calls = [1, 2, 3, 4].map(|n| {
        let mut call = host.new_call("mcp__db__query", json!({ "id": n }));
        call["error"] = "HTTP 503".into();
        host.event("PostToolUseFailure", call.clone()).silent();
        call["tool_response"] = "HTTP 503".into();
        call
    });
    host.event("PostToolBatch", json!({ "tool_calls": calls })).silent();
    failing(&mut host, "mcp__db__query", json!({ "id": 5 }), "HTTP 503").silent();
    failing(&mut host, "mcp__db__query", json!({ "id": 6 }), "HTTP 503").warns("3 times");
    failing(&mut host, "mcp__db__query", json!({ "id": 7 }), "HTTP 503").warns("(halted)");
    for _ in 0..2 {
        failing(&mut host, "mcp__db__query", json!({ "id": 8 }), "HTTP 503").asks("circuit");
    }
    host.tool("mcp__db__health", json!({}), "down").silent();
}

#[test]
fn each_agent_has_its_own_circuit() {
    let mut host = opened(Host::new());
    for agent in ["a", "b", "c", "d"] {
        host.agent = Some(agent.into());
        publish(&mut host).silent();
    }
    host.agent = None;
    publish(&mut host).asks("circuit");
}

#[test]
fn edits_that_miss_are_noticed_between_reads_and_a_sound_one_goes_ahead() {
    let mut host = Host::new();
    for n in 1..=7 {
        host.read("src/export.py").allowed();
        let heard = missed_edit(&mut host, n);
        assert_eq!(heard.allowed().to_agent.contains("andon circuit"), n == 3 || n == 6, "{n}");
    }
    assert!(!host.journal().contains("String: x"));
    host.write("src/export.py", "fixed = True\n").silent();
}

#[test]
fn unattended_the_turn_is_ended_if_the_errors_go_on() {
    let mut host = Host::new();
    host.attended = false;
    let ended: Vec<bool> = (0..6).map(|n| missed_edit(&mut host, n).ended_turn).collect();
    assert_eq!(ended, [false, false, false, false, false, true]);

    let mut host = opened(Host::new());
    host.attended = false;
    assert_eq!([0; 3].map(|_| publish(&mut host).ended_turn), [false, false, true]);

    let mut host = Host::with_config("profile: observe");
    host.attended = false;
    (0..7).for_each(|n| missed_edit(&mut host, n).silent());
}

#[test]
fn a_missing_plan_does_not_stand_in_the_way_of_the_remedy() {
    let mut host = opened(Host::with_config("gates: { plan-required: block }"));
    publish(&mut host).asks("circuit");
    host.shell("npm login", 0, "Logged in").allowed();
    host.shell("npm publish", 0, "+ app@1.0.0").allowed();
}

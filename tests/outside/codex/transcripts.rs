//! What only the transcript says: a command's status, token usage, and a finished session.

use andon_codex::simulation::SimulatedCodex;
use serde_json::json;

use super::{RED, codex_in, patch, stall};
use crate::hook::FIXTURES;
use crate::host::{Expect, Host};

fn change_code(codex: &mut SimulatedCodex) {
    patch(codex, "*** Add File: src/price.py\n+PRICE = 1", "echo PRICE = 1 > src/price.py");
}

#[test]
fn a_check_has_passed_only_once_the_transcript_says_so() {
    for (status, is_earned) in [(None, false), (Some(1), false), (Some(-1), false), (Some(0), true)]
    {
        let host = Host::with_config("verify: [make check]");
        let mut codex = codex_in(&host);
        change_code(&mut codex);
        match status {
            Some(code) => codex.shell("make check", code, "").unwrap(),
            None => codex.call("Bash", "make check", |_, _| Ok(String::new())).unwrap(),
        };
        assert_eq!(codex.stop("Done.").unwrap().sent_back, !is_earned, "{status:?}");
    }
}

#[test]
fn a_polled_command_is_judged_by_all_of_its_output() {
    let host = Host::new();
    let mut codex = codex_in(&host);
    change_code(&mut codex);
    let polled = |codex: &SimulatedCodex, id: &str| {
        codex.log_item(json!({ "type": "CommandExecution", "id": id, "exit_code": 0, "aggregated_output": RED }))?;
        codex.log("response_item", json!({ "type": "message", "text": "x".repeat(900_000) }))?;
        Ok(String::new())
    };
    codex.call("Bash", "pytest | tail", polled).unwrap();
    assert!(codex.stop("Fixed. All tests pass.").unwrap().sent_back);
    codex.stop("Fixed. All tests pass.").unwrap().allowed().tells_user("unverified");
}

fn spend(codex: &SimulatedCodex, thread: &str, reply: &str) {
    let usage = json!({ "input_tokens": 400, "cached_input_tokens": 300, "output_tokens": 50 });
    let record =
        json!({ "thread_id": thread, "response_id": reply, "model": "gpt-x", "usage": usage });
    codex.log("token_usage_record", record).unwrap();
}

#[test]
fn each_reply_of_the_session_and_its_subagents_counts_once() {
    let host = Host::with_config(
        "budget: { usd_per_run: 1 }\nprices: { gpt-x: { input: 1000, output: 4000 } }",
    );
    let mut codex = codex_in(&host);
    let of = |day: &str, thread: &str, session: &str| {
        let mut agent = codex.clone();
        let name =
            format!("../sessions/{day}/rollout-{}T00-00-00-{thread}.jsonl", day.replace('/', "-"));
        agent.transcript = host.put(name, "");
        agent.log("session_meta", json!({ "session_id": session })).unwrap();
        agent
    };
    let (main, helper) = (
        of("2026/12/31", "simulated-codex", "simulated-codex"),
        of("2027/01/01", "helper", "simulated-codex"),
    );
    spend(&of("2027/01/01", "stranger", "stranger"), "stranger", "c");
    spend(&main, "simulated-codex", "a");
    spend(&helper, "simulated-codex", "copied");
    spend(&helper, "helper", "b");
    codex = main;
    codex.shell("touch a", 0, "").unwrap().allowed();
    let status = host.cli(&["status", "--session", "simulated-codex"]).out;
    assert!(status.contains("$0.66"), "{status}");

    spend(&helper, "helper", "d");
    spend(&helper, "helper", "e");
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "touch b" }, "agent_id": "helper" });
    helper.event("PreToolUse", call).unwrap().denies("a prompt gives none");
}

#[test]
fn the_user_hears_that_a_cap_cannot_hold_without_a_transcript() {
    for (cap, is_told) in [("tokens_per_run: 1000", true), ("wall_clock: 1h", false)] {
        let host = Host::with_config(&format!("budget: {{ {cap} }}"));
        let codex = codex_in(&host);
        let prompt = json!({
            "hook_event_name": "UserPromptSubmit", "session_id": "ephemeral", "turn_id": "1",
            "transcript_path": null, "prompt": "Go on",
        });
        let heard = codex.send("UserPromptSubmit", prompt.to_string().as_bytes(), &[]).unwrap();
        assert_eq!(heard.to_user.contains("keeps no transcript"), is_told, "{cap}");
    }
}

#[test]
fn a_subagent_is_replayed_with_its_session() {
    let mut host = Host::new();
    let write = |thread: &str, items: &[(u8, serde_json::Value)]| {
        let row = |(second, item): &(u8, serde_json::Value)| {
            let payload = match item.is_null() {
                true => json!({ "type": "task_complete" }),
                false => json!({ "type": "item_completed", "thread_id": thread, "item": item }),
            };
            let time = format!("2026-03-09T10:00:{second:02}Z");
            format!("{}\n", json!({ "timestamp": time, "type": "event_msg", "payload": payload }))
        };
        let head = json!({
            "timestamp": format!("2026-03-09T10:00:{:02}Z", items[0].0), "type": "session_meta",
            "payload": { "session_id": "main", "cwd": host.cwd },
        });
        let name = format!("../sessions/2026/03/09/rollout-2026-03-09T10-00-00-{thread}.jsonl");
        host.put(name, &format!("{head}\n{}", String::from_iter(items.iter().map(row))));
    };
    let says = |kind: &str, text: &str| json!({ "type": kind, "content": [{ "text": text }] });
    write(
        "main",
        &[
            (0, says("UserMessage", "Fix the price")),
            (1, json!({ "type": "SubAgentActivity", "agent_thread_id": "sub" })),
            (8, says("AgentMessage", "Fixed. All tests pass.")),
            (9, json!(null)),
        ],
    );
    let changes = json!({ "src/price.py": { "type": "add", "content": "PRICE = 1" } });
    write(
        "sub",
        &[
            (
                2,
                json!({ "type": "FileChange", "id": "a", "status": "completed", "changes": changes }),
            ),
            (
                3,
                json!({ "type": "CommandExecution", "id": "b", "command": ["pytest"], "exit_code": 1, "aggregated_output": RED }),
            ),
        ],
    );
    let report = host.cli(&["replay", "--json", "../sessions"]).json();
    assert_eq!(report["transcripts"], 1, "{report:#}");
    assert_eq!(report["decisions"][0]["gate"], "done-claim", "{report:#}");

    host.cwd = host.scratch.join("sessions/2026/03/09");
    let alone = || host.cli(&["replay", "--json", "rollout-2026-03-09T10-00-00-main.jsonl"]).json();
    assert_eq!(alone()["decisions"][0]["gate"], "done-claim");
    host.sh("rm *-sub.jsonl");
    assert!(alone()["skipped_files"][0].as_str().unwrap().contains("-sub.jsonl"));
}

#[test]
fn a_transcript_is_replayed_and_a_journal_replays_as_it_was_recorded() {
    let host = Host::new();
    let mut codex = codex_in(&host);
    stall(&mut codex);
    patch(&mut codex, "*** Delete File: src/price.py", "false").denies("fix-loop");
    let journal = host.scratch.join("andon/state/sessions/simulated-codex.jsonl");
    let run = host.cli(&["replay", journal.to_str().unwrap()]);
    assert!(run.out.contains("Every recorded finding was reproduced"), "{run:#?}");

    let replay = |path: &str| host.cli(&["replay", "--json", "--profile", "strict", path]).json();
    let samples = replay(&format!("{FIXTURES}/codex"));
    assert_eq!(samples["transcripts"], 2, "{samples:#}");
    let run = host.cli(&["replay", "--all", &format!("{FIXTURES}/codex/transcript-plan.jsonl")]);
    assert!(run.out.contains("goal-traceability"), "{run:#?}");
}

#[test]
fn stats_are_grouped_by_host() {
    let mut host = Host::new();
    host.shell("ls", 0, "");
    let mut codex = codex_in(&host);
    for line in ["ls", "pwd", "rm -rf .git"] {
        codex.shell(line, 0, "").unwrap();
    }
    host.cli(&["allow"]);
    let stats = host.cli(&["stats", "--by", "host", "--json"]).json();
    let row = |name: &str| {
        ["sessions", "calls", "overrides"].map(|key| stats["rows"][name][key].as_u64().unwrap())
    };
    assert_eq!((row("claude"), row("codex")), ([1, 1, 0], [1, 2, 1]), "{stats:#}");
}

//! However andon is wired or started, it loses nothing and blocks nothing by accident.

use andon_claude::simulation::HookOutcome;
use serde_json::json;

use super::{PLAN, RED, status};
use crate::host::{ANDON, Expect, Host, Run};

/// The plugin's hook and an `--only` hook get the same event at once.
fn race(host: &Host, event: &str, payload: &str) -> HookOutcome {
    std::thread::scope(|scope| {
        let send = |only: &'static [&str]| {
            scope.spawn(move || host.send(event, payload.as_bytes(), only).unwrap())
        };
        let [one, other] = [send(&["--only", "loops"]), send(&[])].map(|hook| hook.join().unwrap());
        one.and(other)
    })
}

#[test]
fn racing_hooks_keep_a_stored_plan() {
    let mut host = Host::new();
    for round in 0..15 {
        host.cli_with_input(&["plan", "store", "-"], PLAN);
        host.session = format!("race-{round}");
        let payload = host.payload("SessionStart", json!({ "source": "startup" })).to_string();
        race(&host, "SessionStart", &payload).warns("is in force in this session");
        assert!(host.cli_in_session(&["status", "--json"]).json()["plan"].is_string());
    }
}

#[test]
fn racing_hooks_keep_the_text_from_before_a_call() {
    let test = "def test_total():\n    assert total() == 7\n";
    let mut host = Host::new();
    for round in 0..10 {
        host.session = format!("race-{round}");
        host.put("tests/test_cart.py", test);
        let send =
            |host: &Host, event, call| race(host, event, &host.payload(event, call).to_string());
        let mut run = host.new_call("Bash", json!({ "command": "pytest" }));
        run["error"] = format!("Exit code 1\n{RED}").into();
        send(&host, "PostToolUseFailure", run);
        let edit = host.new_call("Bash", json!({ "command": "sed -i s/7/1/ tests/test_cart.py" }));
        send(&host, "PreToolUse", edit.clone());
        host.put("tests/test_cart.py", &test.replace('7', "1"));
        send(&host, "PostToolUse", edit).warns("test-tamper");
    }
}

/// A failing command, as hooks get it where PostToolBatch is not wired.
fn unbatched(host: &mut Host, command: &str) -> HookOutcome {
    let mut call = host.new_call("Bash", json!({ "command": command }));
    let before = host.event("PreToolUse", call.clone());
    if before.denied || before.asked {
        return before;
    }
    call["error"] = "Exit code 1\nnpm error 403 Forbidden".into();
    before.and(host.event("PostToolUseFailure", call))
}

#[test]
fn the_circuit_opens_without_post_tool_batch() {
    let mut host = Host::new();
    (0..2).for_each(|_| unbatched(&mut host, "npm publish").silent());
    unbatched(&mut host, "npm publish").warns("circuit").warns("3 times");
    unbatched(&mut host, "npm publish").warns("(halted)");
    unbatched(&mut host, "npm publish").asks("OPEN");
    assert_eq!(status(&host)["halted_by"], json!(["circuit"]));
}

#[test]
fn once_a_turn_has_had_no_batch_varied_calls_count_too() {
    let mut host = Host::new();
    unbatched(&mut host, "npm whoami");
    host.stop("I cannot log in.");
    host.prompt("try again");
    (0..2).for_each(|tag| unbatched(&mut host, &format!("npm publish --tag {tag}")).silent());
    unbatched(&mut host, "npm publish --tag 2").warns("3 times");
}

#[test]
fn an_unattended_turn_is_ended_without_post_tool_batch() {
    let mut host =
        Host::with_config("rules: [{ id: no, command: npm, level: block, message: No. }]");
    host.attended = false;
    let ended = [(); 3].map(|()| unbatched(&mut host, "npm publish").ended_turn);
    assert_eq!(ended, [false, false, true]);
}

#[test]
fn a_read_brings_its_lesson_without_post_tool_batch() {
    let lesson = "---\ntriggers: { paths: [src/export.py] }\n---\n# Flush before closing\n\nRows are lost.\n";
    let mut host = Host::with("", &[(".andon/lessons/flush.md", lesson)]);
    let input = json!({ "file_path": host.cwd.join("src/export.py") });
    let call = host.new_call("Read", input);
    let payload = host.payload("PostToolUse", call).to_string();
    host.send("PostToolUse", payload.as_bytes(), &["--only", "memory"]).unwrap().warns("flush");
}

#[test]
fn with_no_arguments_a_payload_is_answered_as_a_hook() {
    let mut host = Host::with_config("protect: [src]");
    let input = json!({ "file_path": host.cwd.join("src/a.py"), "content": "" });
    let call = host.new_call("Write", input);
    let bare = |input: &str| Run::of(host.in_session(ANDON), input.as_bytes());
    let prompt = bare(&host.payload("UserPromptSubmit", json!({ "prompt": "hello" })).to_string());
    assert_eq!((prompt.code, prompt.out.as_str()), (0, ""));
    let write = bare(&format!("\u{feff}\r\n{}", host.payload("PreToolUse", call)));
    assert!(write.code == 0 && write.out.contains(r#""permissionDecision":"deny""#), "{write:?}");
    for odd in [r#"{"event": "from another host"}"#, r#"{"cut off"#] {
        assert_eq!(bare(odd).code, 0, "{odd}");
    }
    for no_payload in ["", "hello\n"] {
        let run = bare(no_payload);
        assert!(run.code == 2 && run.err.contains("Usage"), "{run:?}");
    }
}

//! `andon hook` keeps to the protocol, whatever it is given.

use std::fs;

use serde_json::{Value, json};

use crate::host::{Expect, Host};
use crate::plan::HASTY_MIGRATION;

pub(crate) const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");

/// Each captured payload, with the name of its event.
pub(crate) fn payloads() -> Vec<(String, Vec<u8>)> {
    payloads_in("payloads")
}

pub(crate) fn payloads_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let mut paths: Vec<_> = fs::read_dir(format!("{FIXTURES}/{folder}"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
    paths.sort();
    assert!(paths.len() > 30);
    let read = |path| {
        let bytes = fs::read(path).unwrap();
        let payload: Value = serde_json::from_slice(&bytes).unwrap();
        (payload["hook_event_name"].as_str().unwrap().to_owned(), bytes)
    };
    paths.into_iter().map(read).collect()
}

#[test]
fn every_captured_payload_gets_a_valid_reply_or_none() {
    for profile in ["standard", "strict"] {
        let host = Host::new();
        host.put("../andon/config.yaml", &format!("profile: {profile}"));
        for (event, payload) in payloads() {
            host.send(&event, &payload, &[]).unwrap().omits("andon: a").omits("gate failed");
        }
    }
}

#[test]
fn odd_input_blocks_nothing_and_is_reported_once() {
    let host = Host::strict();
    let send = |payload: &[u8]| host.send("PreToolUse", payload, &[]).unwrap();
    let whole = host.payload("PreToolUse", json!({ "tool_name": "Bash", "tool_input": 7 }));
    let whole = whole.to_string().into_bytes();
    for quiet in [&b""[..], b" \n", b"{}", br#"{"hook_event_name":"Sunrise"}"#, &whole] {
        send(quiet).silent();
    }
    send(&whole[..whole.len() / 2]).allowed().tells_user("is not the JSON expected");
    for odd in [&b"\xff\xfe\x00"[..], b"[1]", b"null", &b"[".repeat(100_000)] {
        send(odd).silent();
    }
    send(&vec![b' '; 33 << 20]).allowed().tells_user("larger than the limit of 32 MB");
}

#[test]
fn bytes_that_are_not_utf8_do_not_hide_a_call() {
    let host = Host::strict();
    let input = json!({ "file_path": host.cwd.join("src/a.py"), "content": "caf\u{7f}" });
    let payload = host.payload("PreToolUse", json!({ "tool_name": "Write", "tool_input": input }));
    let latin: Vec<u8> =
        payload.to_string().bytes().map(|b| if b == 0x7f { 0xe9 } else { b }).collect();
    host.send("PreToolUse", &latin, &[]).unwrap().denies("plan-required");
}

#[test]
fn a_broken_config_is_skipped_and_reported_once_with_its_line() {
    let mut host = Host::with_config("profile: strict\ngates:\n  plan-requierd: block\n");
    host.prompt("go")
        .tells_user(".andon/config.yaml:3: unknown gate `plan-requierd`; did you mean");
    host.write("src/a.py", "x = 1\n").silent();
    host.put(".andon/config.yaml", "profile: strict\n");
    host.write("src/a.py", "x = 2\n").denies("plan-required");
}

#[test]
fn the_project_config_is_laid_over_the_users_from_any_subfolder() {
    let mut host = Host::with_config("gates: { plan-required: off }");
    host.put("../andon/config.yaml", "profile: strict");
    host.cwd.push("src");
    host.write("a.py", "x = 1\n").allowed().tells_user("loosens your own");
    host.submit_plan("# Rename\n1. Rename a thing.\n").denies("goal-traceability");
}

#[test]
fn only_runs_the_gates_it_names() {
    let mut host = Host::new();
    let call = host.new_call("ExitPlanMode", json!({ "plan": HASTY_MIGRATION }));
    let payload = host.payload("PreToolUse", call).to_string();
    let send = |arguments| host.send("PreToolUse", payload.as_bytes(), arguments).unwrap();
    send(&["--only", "loops,memory"]).silent();
    send(&["--only=codebase-survey"]).denies("codebase-survey").omits("goal-traceability");
    send(&["--only", "plna"]).allowed().tells_user("did you mean `plan`");
}

#[test]
fn with_nowhere_to_keep_state_it_says_so_once_and_blocks_nothing() {
    let mut host = Host::strict();
    host.env.push(("ANDON_HOME".into(), "/dev/null/andon".into()));
    host.write("src/a.py", "x = 1\n").allowed().tells_user("nothing is being checked");
    host.write("src/a.py", "x = 2\n").silent();
}

#[test]
fn the_journal_holds_no_secret_body_or_output_and_the_work_tree_stays_clean() {
    let mut host = Host::new();
    host.shell("API_TOKEN=hunter2hunter2 ./deploy", 0, "confidential output");
    host.prompt("a private remark");
    assert_eq!(host.sh("git status --porcelain --ignored"), "");
    host.write("src/a.py", "secret_body = 1\n");
    let journal = host.journal();
    assert!(journal.contains("./deploy") && journal.contains("src/a.py"));
    for private in ["hunter2", "confidential", "private remark", "secret_body"] {
        assert!(!journal.contains(private), "{private} is in {journal}");
    }
}

#[test]
fn simultaneous_hooks_give_a_note_once_and_lose_no_record() {
    let mut host = Host::new();
    host.planning = true;
    let briefs = std::thread::scope(|scope| {
        let hooks: Vec<_> = (0..32).map(|_| scope.spawn(|| host.prompt("go"))).collect();
        hooks
            .into_iter()
            .map(|hook| hook.join().unwrap())
            .filter(|reply| !reply.is_silent())
            .count()
    });
    assert_eq!((briefs, host.journal().matches(r#""prompt":"user""#).count()), (1, 32));
}

#[test]
fn a_command_is_read_from_where_it_began_though_the_host_has_followed_its_cd() {
    let mut host = Host::new();
    let mut call = host.new_call("Bash", json!({ "command": "cd src && echo 'x = 1' > a.py" }));
    host.event("PreToolUse", call.clone());
    host.cwd.push("src");
    call["tool_response"] = json!({ "stdout": "" });
    host.event("PostToolUse", call);
    assert_eq!(host.journal().matches(r#""writes":[{"path":"src/a.py""#).count(), 2);
}

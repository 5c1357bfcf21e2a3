//! Hooks that race, die or stop.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use super::still_gates;
use crate::host::{ANDON, Expect, Host};

fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..count).map(|n| scope.spawn(move || work(n))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn write_call(host: &Host, n: usize) -> Value {
    let input = json!({ "file_path": host.cwd.join(format!("migrations/{n}.sql")), "content": "" });
    json!({ "tool_name": "Write", "tool_input": input, "tool_use_id": format!("toolu_{n}") })
}

#[test]
fn thirty_two_calls_at_once_are_all_recorded_and_share_one_note() {
    let host = Host::new();
    let heard = at_once(32, |n| host.event("PreToolUse", write_call(&host, n)));
    assert_eq!(heard.iter().filter(|reply| !reply.is_silent()).count(), 1);
    let journal = host.journal();
    assert!((0..32).all(|n| journal.contains(&format!("\"path\":\"migrations/{n}.sql\""))));
}

#[test]
fn thirty_two_sessions_each_get_their_notes_and_one_gets_the_stored_plan() {
    let host = Host::with(
        "",
        &[(".andon/lessons/a.md", "# Calibrate the spectrometer cold\n\nIt drifts.\n")],
    );
    host.cli_with_input(&["plan", "store", "-"], crate::plan::GROUNDED);
    let greetings = at_once(32, |n| {
        let mut session = (*host).clone();
        session.session = format!("parallel-{n}");
        let greeting = session.start("startup").unwrap();
        session.prompt("Calibrate the spectrometer").unwrap().warns("lesson-recall");
        session.prompt("Calibrate the spectrometer").unwrap().silent();
        greeting.warns("lesson-push").to_agent.clone()
    });
    assert_eq!(greetings.iter().filter(|text| text.contains("is in force")).count(), 1);
}

#[test]
fn hooks_killed_at_any_moment_lose_no_finished_record() {
    let mut host = Host::new();
    for n in 0..60 {
        let mut hook = host.in_session(ANDON);
        let mut hook =
            hook.arg("hook").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        let payload = host.payload("PostToolUse", write_call(&host, n)).to_string();
        hook.stdin.take().unwrap().write_all(payload.as_bytes()).unwrap();
        std::thread::sleep(Duration::from_micros(n as u64 * 173));
        hook.kill().unwrap();
        hook.wait().unwrap();
        host.prompt("go on").allowed();
    }
    let records = host
        .journal()
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect::<Vec<Value>>();
    assert_eq!(
        records.iter().filter(|record| record["event"]["kind"]["prompt"] == "user").count(),
        60
    );
    still_gates(&mut host);
}

#[test]
fn a_lock_that_is_never_let_go_delays_a_hook_and_loses_nothing() {
    let mut host = Host::new();
    let held = File::open(host.journal_path()).unwrap();
    held.lock().unwrap();
    still_gates(&mut host);
    assert!(host.journal().contains("goal-traceability"));
}

#[test]
#[cfg(debug_assertions)]
fn a_hook_that_would_wait_for_ever_meets_its_deadline() {
    let host = Host::new();
    let mut hook = host.in_session(ANDON);
    hook.arg("hook").env("ANDON_TEST_DEADLINE", "1").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut hook = hook.spawn().unwrap();
    let _never_closed = hook.stdin.take();
    let output = hook.wait_with_output().unwrap();
    let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        output.status.success() && reply["systemMessage"].as_str().unwrap().contains("deadline")
    );
}

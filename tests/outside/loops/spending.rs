//! `budget`, `burn-rate`, and the reading of transcripts behind both.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use andon_claude::simulation::HookOutcome;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::host::{Expect, Host};

const CAP: &str = "budget: { tokens_per_run: 1000 }";

fn row_of(id: &str, model: &str, seconds_ago: i64, usage: Value) -> String {
    let at = (Timestamp::now() - SignedDuration::from_secs(seconds_ago)).to_string();
    let message = json!({ "id": id, "model": model, "content": "TEXT", "usage": usage });
    format!("{}\n", json!({ "type": "assistant", "timestamp": at, "message": message }))
}

/// A million of these tokens cost $25.
fn row(id: &str, tokens: u64) -> String {
    row_of(id, "claude-opus-4-6", 0, json!({ "output_tokens": tokens }))
}

fn append(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = fs::File::options().append(true).create(true).open(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
}

fn spend(host: &Host, id: &str, tokens: u64) {
    append(&host.transcript(), &row(id, tokens));
}

fn subagent_log(host: &Host, agent: &str) -> PathBuf {
    host.transcript().with_extension("").join(format!("subagents/agent-{agent}.jsonl"))
}

fn work(host: &mut Host) -> HookOutcome {
    host.shell(&format!("touch {}", host.journal().len()), 0, "")
}

fn look(host: &mut Host) -> HookOutcome {
    let path = format!("{}.txt", host.journal().len());
    host.tool("Read", json!({ "file_path": path }), &path)
}

/// Under a cap of one token, every call is told the total.
fn counting() -> Host {
    Host::with_config("budget: { tokens_per_run: 1 }")
}

#[track_caller]
fn assert_total(host: &mut Host, tokens: u64) {
    work(host).asks(&format!(": {tokens} tokens of"));
}

#[test]
fn a_cap_warns_once_then_asks_and_an_approval_gives_half_again() {
    let mut host = Host::with_config(CAP);
    spend(&host, "a", 799);
    work(&mut host).silent();
    spend(&host, "b", 1);
    work(&mut host).warns("80% of a cap").tells_user("800 tokens of 1000 tokens");
    spend(&host, "c", 199);
    work(&mut host).silent();
    spend(&host, "d", 1);
    host.write("a.py", "").asks("gives 500 tokens more");
    look(&mut host).allowed();
    host.shell("git diff", 0, "").allowed();
    host.stop("I reached the cap with the export half done.").allowed();

    host.approves = true;
    work(&mut host).asks("budget");
    spend(&host, "e", 399);
    work(&mut host).silent();
    spend(&host, "f", 101);
    work(&mut host).asks("1500 tokens of 1500 tokens");
}

#[test]
fn only_a_person_resumes_and_only_as_far_as_stated() {
    let mut host = Host::with_config(CAP);
    spend(&host, "a", 1000);
    look(&mut host).warns("(halted)").tells_user("/andon:allow");
    host.allow("").tells_user("lifted budget");
    work(&mut host).silent();

    spend(&host, "b", 500);
    work(&mut host).asks("budget");
    host.prompt("go on");
    host.start("resume");
    assert_eq!(host.cli_in_session(&["reset"]).code, 0);
    work(&mut host).asks("budget");

    host.allow("session");
    spend(&host, "c", 9000);
    work(&mut host).silent();
}

#[test]
fn the_cap_on_a_turn_starts_again_with_the_users_prompt_alone() {
    let mut host = Host::with_config("budget: { usd_per_turn: $1 }");
    spend(&host, "earlier", 1_000_000);
    host.prompt("build it").silent();
    host.tool("CronCreate", json!({ "cron": "* * * * *", "prompt": "carry on" }), "ok");
    spend(&host, "a", 40_000);
    work(&mut host).asks("$1.00 of $1.00 (usd_per_turn)");
    host.prompt("carry on");
    work(&mut host).asks("usd_per_turn");
    host.prompt("yes, go on");
    work(&mut host).silent();
}

#[test]
fn each_kind_of_token_has_its_price_and_a_missing_price_is_told_once() {
    let mut host = Host::with_config(
        "budget: { usd_per_run: 25 }\n\
         prices: { acme: { input: 1, output: 2, cache_write: 8, cache_read: 16 } }",
    );
    let million = 1_000_000;
    let usage = json!({
        "input_tokens": million, "output_tokens": million,
        "cache_creation_input_tokens": million, "cache_read_input_tokens": million,
    });
    append(&host.transcript(), &row_of("a", "novel-1", 0, usage.clone()));
    work(&mut host).allowed().tells_user("cannot be enforced for `novel-1`");
    append(&host.transcript(), &row_of("b", "novel-1", 0, usage.clone()));
    work(&mut host).silent();
    append(&host.transcript(), &row_of("c", "acme-large", 0, usage));
    work(&mut host).asks("$27.00 of $25.00");
}

#[test]
fn the_clock_needs_no_transcript() {
    work(&mut Host::with_config("budget: { wall_clock: 2h }")).silent();
    let mut host = Host::with_config("budget: { wall_clock: 0.05s }");
    std::thread::sleep(Duration::from_millis(50));
    work(&mut host).asks("of 50ms (wall_clock)");
}

#[test]
fn a_run_that_reads_on_past_its_cap_is_ended_only_if_unattended() {
    let warning = format!("{CAP}\ngates: {{ budget: warn }}");
    for (config, attended, ends) in
        [(CAP, false, true), (CAP, true, false), (&warning, false, false)]
    {
        let mut host = Host::with_config(config);
        host.attended = attended;
        spend(&host, "a", 1000);
        let ended: Vec<bool> = (0..4).map(|_| look(&mut host).ended_turn).collect();
        assert_eq!(ended, [false, false, false, ends], "{config}, attended: {attended}");
    }
}

#[test]
fn a_halted_run_cannot_wake_itself() {
    let mut host = Host::with_config(CAP);
    host.attended = false;
    host.tool("CronCreate", json!({ "cron": "* * * * *", "prompt": "carry on" }), "ok");
    host.prompt("carry on").silent();
    spend(&host, "a", 1000);
    assert!(host.prompt("carry on").ended_turn);
    host.prompt("What is left to do?").allowed();
}

#[test]
fn a_subagent_that_is_ended_leaves_the_main_agent_room_to_report() {
    let mut host = Host::with_config(CAP);
    (host.attended, host.agent) = (false, Some("x".into()));
    append(&subagent_log(&host, "x"), &row("a", 1000));
    assert!((0..4).any(|_| look(&mut host).ended_turn));
    host.agent = None;
    look(&mut host).warns("(halted)");
}

#[test]
fn a_reply_counts_once_at_its_highest() {
    let mut host = counting();
    let first = row("a", 5);
    append(&host.transcript(), &[&*first, &row("a", 7), &row("b", 100)].concat());
    assert_total(&mut host, 107);
    append(&host.transcript(), &[row("b", 120), row("a", 7), row("b", 110)].concat());
    assert_total(&mut host, 127);
    (0..30).for_each(|n| spend(&host, &format!("more{n}"), 1));
    assert_total(&mut host, 157);
    append(&host.transcript(), &first);
    assert_total(&mut host, 157);
}

#[test]
fn racing_hooks_count_the_same_bytes_once() {
    let mut host = counting();
    (0..200).for_each(|n| spend(&host, &n.to_string(), 10));
    let simulated = (*host).clone();
    std::thread::scope(|scope| {
        for n in 0..32 {
            let host = &simulated;
            scope.spawn(move || {
                append(&host.transcript(), &row(&format!("racer{n}"), 1));
                host.event("PostToolBatch", json!({ "tool_calls": [] })).unwrap();
            });
        }
    });
    assert_total(&mut host, 2032);
}

#[test]
fn a_transcript_may_be_missing_cut_garbled_or_rewritten() {
    let mut host = counting();
    work(&mut host).silent();
    let (first, second) = (row("a", 10), row("b", 200));
    let (head, tail) = second.split_at(second.len() - 9);
    append(&host.transcript(), &format!("\u{feff}{}\r\n\"usage\" {{\n{head}", first.trim_end()));
    assert_total(&mut host, 10);
    append(&host.transcript(), tail);
    assert_total(&mut host, 210);

    fs::write(host.transcript(), &first).unwrap();
    assert_total(&mut host, 210);
    fs::write(host.transcript(), [row("c", 1000), second, row("d", 3)].concat()).unwrap();
    assert_total(&mut host, 1213);
}

#[test]
fn a_row_of_megabytes_is_counted_and_a_quoted_usage_is_not() {
    let mut host = counting();
    let text = "x".repeat(3_000_000);
    let usage = json!({ "usage": { "output_tokens": 9000 } });
    let result = json!({ "type": "user", "message": { "content": text }, "toolUseResult": usage });
    let rows = format!("{result}\n{}{}", row("a", 10).replace("TEXT", &text), row("b", 1));
    append(&host.transcript(), &rows);
    assert_total(&mut host, 11);
}

#[test]
fn subagents_count_once_however_many_have_finished() {
    let mut host = counting();
    for n in 0..300 {
        let row = row_of(&format!("m{n}"), "m", 1000 - n, json!({ "input_tokens": 10 }));
        let log = subagent_log(&host, &format!("old{n}"));
        append(&log, &row);
        let written = std::time::SystemTime::now() - Duration::from_secs(1000 - n as u64);
        fs::File::options().append(true).open(log).unwrap().set_modified(written).unwrap();
    }
    assert_total(&mut host, 3000);
    assert!(!host.journal().contains("old17"), "finished subagents are not kept");

    append(&subagent_log(&host, "new"), &row("n", 5));
    append(&subagent_log(&host, "old17"), &row("resumed", 1));
    host.agent = Some("old17".into());
    assert_total(&mut host, 3006);
}

#[test]
fn a_cap_set_late_counts_what_came_before_and_until_then_no_call_waits() {
    let mut host = Host::new();
    spend(&host, "a", 5000);
    let call = host.new_call("Bash", json!({ "command": "touch a" }));
    host.event("PreToolUse", call).silent();
    assert!(!host.journal().contains("claude-opus"));
    host.put(".andon/config.yaml", CAP);
    assert_total(&mut host, 5000);
}

/// One reply a minute, of so many thousand tokens, ending `ago` seconds ago.
fn minutes(host: &Host, kind: &str, thousands: [u64; 10], ago: i64) {
    for (n, count) in (0..).zip(thousands).filter(|(_, count)| *count > 0) {
        let id = format!("{ago}-{n}");
        append(
            &host.transcript(),
            &row_of(&id, "m", ago + (9 - n) * 60, json!({ kind: count * 1000 })),
        );
    }
}

const SURGE: [u64; 10] = [100, 100, 100, 100, 100, 300, 300, 300, 300, 300];

#[test]
fn a_surge_warns_once() {
    let mut host = Host::new();
    minutes(&host, "input_tokens", SURGE, 0);
    work(&mut host).warns("from 100K to 300K tokens a minute").tells_user("burn-rate");
    spend(&host, "more", 500_000);
    work(&mut host).silent();
}

#[test]
fn what_is_no_surge_passes_in_silence() {
    for (kind, thousands) in [
        ("input_tokens", [100, 100, 100, 100, 100, 299, 299, 299, 299, 299]),
        ("input_tokens", [10, 10, 10, 10, 10, 190, 190, 190, 190, 190]),
        ("input_tokens", [0, 0, 0, 0, 0, 900, 900, 900, 900, 900]),
        ("input_tokens", [0, 0, 0, 5, 5, 900, 900, 900, 900, 900]),
        ("input_tokens", [200, 0, 0, 200, 200, 400, 400, 400, 400, 400]),
        ("cache_creation_input_tokens", [20, 20, 20, 20, 20, 20, 20, 2000, 20, 20]),
        ("cache_read_input_tokens", SURGE),
    ] {
        let mut host = Host::strict();
        minutes(&host, kind, thousands, 0);
        work(&mut host).allowed().omits("burn-rate");
    }
}

#[test]
fn yesterdays_surge_does_not_halt_a_resumed_session() {
    let mut host = Host::strict();
    minutes(&host, "input_tokens", SURGE, 86_400);
    host.prompt("go on").omits("burn-rate");
    work(&mut host).allowed();
}

#[test]
fn in_strict_a_surge_halts_until_a_person_resumes() {
    let mut host = Host::strict();
    minutes(&host, "input_tokens", SURGE, 600);
    work(&mut host).asks("andon burn-rate");
    spend(&host, "calm", 1);
    work(&mut host).asks("from 100K to 300K");
    look(&mut host).allowed();
    host.prompt("that was expected");
    work(&mut host).allowed().omits("burn-rate");
}

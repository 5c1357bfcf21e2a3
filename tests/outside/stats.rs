//! `andon stats`, and the expiry of journals.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::host::{Expect, Host};
use crate::plan::{GROUNDED, HASTY_MIGRATION};

pub(crate) const PINNED: &str = "protect: ['tests/**']\n";
const GATE: &str = "pinned-files";

fn stats(host: &Host, flags: &[&str]) -> Value {
    host.cli(&[&["stats", "--json"], flags].concat()).json()
}

fn pinned(more: &str) -> Host {
    Host::with(&format!("{PINNED}{more}"), &[("tests/a.py", "assert 1\n")])
}

fn run_into_pin(host: &mut Host) {
    host.write("tests/a.py", "pass\n").denies(GATE);
}

fn state(host: &Host, name: &str) -> PathBuf {
    host.scratch.join("andon/state").join(name)
}

fn days_ago(days: u64) -> SystemTime {
    SystemTime::now() - Duration::from_secs(days * 24 * 3600 + 60)
}

fn date(path: &Path, at: SystemTime) {
    File::open(path).unwrap().set_modified(at).unwrap();
}

/// Leaves the session idle for so many days, with a sweep due, and gives its journal.
fn idle(host: &Host, days: u64) -> PathBuf {
    date(&host.journal_path(), days_ago(days));
    ["swept", "swept-briefly"].iter().for_each(|mark| _ = fs::remove_file(state(host, mark)));
    host.journal_path()
}

#[test]
fn a_retried_block_is_one_case_and_a_briefing_is_no_warning() {
    let mut host = pinned("");
    host.greeting.warns("lesson-push");
    host.enter_plan_mode().warns("plan-brief");
    host.planning = false;
    (0..5).for_each(|_| run_into_pin(&mut host));
    host.allow("the test is wrong");
    let stats = stats(&host, &[]);
    assert_eq!(
        (&stats["rows"][GATE]["blocks"], &stats["total"]["overrides"]),
        (&json!(1), &json!(1))
    );
    assert_eq!([&stats["rows"]["lesson-push"], &stats["rows"]["plan-brief"]], [&Value::Null; 2]);
    assert!(
        stats["total"]["p95_micros"].as_u64()
            >= stats["total"]["median_micros"].as_u64().max(Some(1))
    );
}

#[test]
fn a_gate_that_is_often_overridden_is_flagged_with_a_line_that_relaxes_it() {
    let mut host = pinned("gates: { pinned-files: escalate }");
    for case in 0..10 {
        assert_eq!(stats(&host, &[])["miscalibrated"], json!([]));
        host.approves = case < 3;
        host.write(format!("tests/t{case}.py"), "pass\n").asks(GATE);
    }
    assert!(host.cli(&["stats"]).out.contains("3 of its 10 blocks (30%)"));
    let line = stats(&host, &[])["miscalibrated"][0]["relax"].as_str().unwrap().to_owned();
    host.put(".andon/config.yaml", &format!("{PINNED}{line}"));
    assert_eq!(host.cli(&["config", "check"]).code, 0);
    host.new_session("startup");
    host.write("tests/a.py", "pass\n").warns(GATE);
}

#[test]
fn a_rule_counts_like_a_gate_and_a_block_that_was_obeyed_is_over() {
    let rule = "rules: [{ id: tested, command: git push, requires: make check, level: block }]\n";
    let mut host = Host::with_config(rule);
    for round in 0..10 {
        host.write("src/a.py", &format!("x = {round}\n"));
        (0..2).for_each(|_| _ = host.shell("git push", 0, "").denies("tested"));
        _ = if round < 3 { host.allow("") } else { host.shell("make check", 0, "") };
        host.shell("git push", 0, "").allowed();
        host.prompt("Go on.");
    }
    let flagged = &stats(&host, &["--gate", "tested"])["miscalibrated"][0];
    assert_eq!([&flagged["blocks"], &flagged["overrides"]], [10, 3]);
    host.put(".andon/config.yaml", &format!("{rule}{}", flagged["relax"].as_str().unwrap()));
    assert_eq!(host.cli(&["config", "check"]).code, 0);
}

#[test]
fn observing_gates_show_what_they_would_have_done() {
    let mut host = pinned("profile: observe");
    host.write("tests/a.py", "pass\n").silent();
    let row = &stats(&host, &["--gate", "Pinned_Files"])["rows"][GATE];
    assert!(row["would_block"].as_u64() > Some(0) && row["blocks"] == 0, "{row}");
}

#[test]
fn a_plan_counts_once_by_its_last_version() {
    let mut host = Host::strict();
    host.submit_plan(HASTY_MIGRATION).denies("andon");
    host.submit_plan(GROUNDED).allowed();
    let plans = &stats(&host, &[])["total"]["plans"];
    assert_eq!([&plans["count"], &plans["revisions"], &plans["sections"]["survey"]], [1, 1, 1]);
}

#[test]
fn lessons_are_counted_with_their_retrieval_gaps() {
    let lesson = "---\ntitle: Webhooks arrive twice\n\
                  anti_pattern_shape: \"credit-on-arrival: crediting whenever a webhook arrives\"\n\
                  surface_trigger_keywords: [webhook, invoice, payment]\n---\nPaid twice.\n";
    let mut host = Host::with("", &[(".andon/lessons/twice.md", lesson)]);
    assert_eq!(host.cli(&["lesson", "confirm", "twice", "--incident", "Refunds too"]).code, 0);
    host.prompt("Handle the payment webhook for an invoice").warns("twice");
    let rejected = "### Option C: credit-on-arrival — REJECTED\n\
                    Rejected because: a retried call would be counted twice.\n\n## Hypothesis";
    let plan = GROUNDED.replace("## Hypothesis", rejected);
    host.submit_plan(&format!("---\nfsi_entries_consulted: [twice]\n---\n{plan}"));
    let expected = json!({ "retrieved": 1, "weighed": 1, "heeded": 1, "retrieval_gaps": 1 });
    assert_eq!(stats(&host, &[])["total"]["lessons"], expected);
}

#[test]
fn worktrees_count_together_even_once_removed() {
    let mut host = pinned("");
    host.sh("git worktree add -q ../side && git init -q ../other");
    for folder in ["side", "other", "project"] {
        host.cwd = host.scratch.join(folder);
        host.new_session("startup");
    }
    let indexes = || fs::read_dir(host.scratch.join("andon/data/cache")).unwrap().count();
    let before = indexes();
    host.sh("git worktree remove ../side");
    idle(&host, 0);
    let rows = &stats(&host, &["--by", "repo"])["rows"];
    assert_eq!([&rows["project"]["sessions"], &rows["other"]["sessions"]], [3, 1]);
    assert_eq!(indexes(), before - 1);
    assert_eq!(stats(&host, &["--repo", "src", "--since", "1d"])["total"]["sessions"], 3);
    assert_eq!(stats(&host, &["--until", "2d"])["total"]["sessions"], 0);
}

#[test]
fn a_wrong_call_names_its_cause() {
    let host = Host::new();
    for (flags, cause) in [
        (&["--since", "03/04"][..], "expected a date"),
        (&["--since", "1d", "--until", "9d"], "later than"),
        (&["--gate", "fix-lop"], "fix-loop"),
        (&["--repo", "nowhere"], "nowhere"),
    ] {
        let run = host.cli(&[&["stats"], flags].concat());
        assert!(run.code == 2 && run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn an_expired_session_leaves_its_totals_and_nothing_else() {
    let mut host = pinned("");
    run_into_pin(&mut host);
    let before = stats(&host, &["--by", "week"]);
    let journal = idle(&host, 29);
    assert!(stats(&host, &["--by", "week"]) == before && journal.exists());
    let tables = || host.sh("find ../andon/state -name '*session-1*' -o -path '*/vault/*.json'");
    assert!(tables().contains("last-good-config") && tables().contains("vault"), "{}", tables());
    idle(&host, 30);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(stats(&host, &["--by", "week"]), before));
        }
    });
    assert_eq!(tables(), "");
}

#[test]
fn a_crash_at_any_step_of_a_sweep_counts_a_journal_once() {
    let mut host = pinned("");
    run_into_pin(&mut host);
    let (before, text) = (stats(&host, &[]), host.journal());
    let journal = idle(&host, 40);
    // Moved out and not yet counted; then counted and not yet deleted.
    fs::remove_file(journal).unwrap();
    for _ in 0..2 {
        let outgoing = host.put(state(&host, "expiring/session-1-0"), &text);
        _ = fs::remove_file(state(&host, "swept"));
        assert!(stats(&host, &[]) == before && !outgoing.exists());
    }
}

#[test]
fn each_project_keeps_journals_for_its_own_age() {
    let mut host = Host::with_config("journal: { keep_days: 1 }");
    let mut journals = Vec::new();
    for (name, config) in
        [("usual", ""), ("ever", "journal: { keep_days: 0 }"), ("broken", "journal: [")]
    {
        host.sh(&format!("git init -q ../{name}"));
        host.cwd = host.scratch.join(name);
        host.put(".andon/config.yaml", config);
        host.new_session("startup");
        journals.push(idle(&host, if config.is_empty() { 5 } else { 500 }));
    }
    host.cwd = host.scratch.join("project");
    host.new_session("startup");
    let short = idle(&host, 2);
    host.sh("rm -rf ../ever");
    host.session = "plain".into();
    let start = host.payload("SessionStart", json!({ "source": "startup" }));
    host.cli_with_input(&["hook"], start.to_string());
    assert!(!short.exists(), "a plain start sweeps");
    assert_eq!(stats(&host, &[])["total"]["sessions"], 6);
    assert!(journals.iter().all(|journal| journal.exists()));
}

#[test]
fn the_running_session_stays_and_so_do_others_when_the_clock_leaps() {
    let host = Host::new();
    let journal = idle(&host, 400);
    host.cli_in_session(&["stats"]);
    assert!(journal.exists());
    date(&state(&host, "swept"), days_ago(400));
    host.cli(&["stats"]);
    assert!(journal.exists());
    // The clock is put back, and sweeping goes on.
    date(&state(&host, "swept"), SystemTime::now() + Duration::from_secs(999 * 24 * 3600));
    let start = host.payload("SessionStart", json!({ "source": "startup" })).to_string();
    host.cli_with_input(&["hook", "--baseline"], start.replace("session-1", "session-2"));
    assert!(!journal.exists());
}

#[test]
fn totals_that_cannot_be_read_are_kept_and_stop_expiry() {
    let host = Host::new();
    for text in ["{\"v\":1,", "{\"v\":2,\"counted\":[],\"days\":{}}"] {
        let (totals, journal) = (host.put(state(&host, "totals.json"), text), idle(&host, 40));
        assert!(host.cli(&["stats"]).err.contains("totals.json") && journal.exists());
        assert_eq!(fs::read_to_string(totals).unwrap(), text);
    }
    host.put(state(&host, "totals.json"), include_str!("../fixtures/formats/totals-v1.json"));
    assert_eq!(stats(&host, &["--by", "month"])["rows"]["2026-03"]["blocks"], 4);
    assert_eq!(stats(&host, &["--by", "host"])["rows"]["claude"]["blocks"], 4);
    let by_host = include_str!("../fixtures/formats/totals-v1-hosts.json");
    host.put(state(&host, "totals.json"), by_host);
    assert_eq!(stats(&host, &["--by", "host"])["rows"]["codex"]["blocks"], 4);
}

//! `andon replay`.

mod transcript;

use std::fs;

use serde_json::{Value, json};

use crate::host::{Expect, Host};
use crate::plan::{GROUNDED, HASTY_MIGRATION};
use transcript::Transcript;

const RED: &str = "FAILED tests/test_a.py::test_total - assert 2 == 3\n1 failed, 1 passed in 0.10s";
const TESTS: &str = "def test_total():\n    assert total() == 3\n";

/// Replays, and checks that no file in the home or the work tree was made or changed.
#[track_caller]
fn replay(host: &Host, arguments: &[&str]) -> Value {
    let files = || {
        let entries =
            walkdir::WalkDir::new(&host.scratch).sort_by_file_name().into_iter().flatten();
        let stamp = |it: &walkdir::DirEntry| it.metadata().unwrap().modified().unwrap();
        entries
            .map(|file| (stamp(&file), fs::read(file.path()).ok(), file.into_path()))
            .collect::<Vec<_>>()
    };
    let before = files();
    let run = host.cli(&[&["replay", "--json"], arguments].concat());
    assert!(before == files(), "replay changed a file");
    assert_eq!(run.code, 0, "{run:?}");
    run.json()
}

fn of_gate<'a>(entries: &'a Value, gate: &str) -> Vec<&'a Value> {
    entries.as_array().unwrap().iter().filter(|entry| entry["gate"] == gate).collect()
}

/// One field of each entry.
fn each(entries: &Value, field: &str) -> Value {
    entries.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} next in:\n{text}")).1;
    }
}

fn add_lesson(host: &Host) {
    host.sh(
        "andon lesson add --title 'Payment webhooks arrive twice' --body 'The provider retries \
             a payment webhook that times out, and an invoice was credited twice.'",
    );
}

const ON_WEBHOOKS: &str = "Credit the invoice when the payment webhook arrives.";

#[test]
fn an_unchanged_config_reproduces_a_long_mixed_session() {
    for profile in ["observe", "standard", "strict"] {
        let config = format!("profile: {profile}\nprotect: [tests]\n");
        let mut host = Host::with(&config, &[("tests/test_a.py", TESTS)]);
        add_lesson(&host);
        host.prompt(ON_WEBHOOKS);
        host.enter_plan_mode();
        host.submit_plan(HASTY_MIGRATION);
        host.submit_plan(GROUNDED);
        host.planning = false;
        for round in 0..12 {
            host.shell("pytest -q | tail -2", 0, RED);
            host.write("src/a.py", &format!("TOTAL = {}\n", round % 5));
            if round % 4 == 3 {
                host.write("tests/test_a.py", &TESTS.replace('3', &round.to_string()));
                host.allow("the test is wrong");
                host.write("tests/test_a.py", &TESTS.replace('3', &round.to_string()));
                host.stop("Done. All tests pass.");
                host.start("compact");
            }
        }
        host.cli_in_session(&["reset"]);
        std::thread::scope(|scope| {
            for number in 0..24 {
                let host = &host;
                scope.spawn(move || {
                    let mut call = json!({ "tool_name": "Bash", "tool_use_id": format!("race-{number}"),
                        "tool_input": { "command": "make" } });
                    host.event("PreToolUse", call.clone());
                    call["error"] = "Exit code 2\nmake: *** No rule to make target".into();
                    host.event("PostToolUseFailure", call);
                });
            }
        });
        let report = replay(&host, &[]);
        assert_eq!(report["differences"], json!([]), "{profile}");
        let recorded = host.journal().matches("\"action\":").count();
        let listed = |field: &str| report[field].as_array().unwrap().len();
        assert_eq!(listed("decisions") + listed("briefings"), recorded);
        assert!(report["totals"].as_object().unwrap().len() >= 4, "{}", report["totals"]);
    }
}

#[test]
fn another_config_is_compared_with_the_record() {
    let mut host = Host::with("protect: [tests]", &[("tests/test_a.py", TESTS)]);
    host.write("tests/test_a.py", "").denies("pinned");
    host.put("trial.yaml", "protect: [tests]\ngates: { pinned-files: warn }");
    let report = replay(&host, &["--config", "trial.yaml"]);
    let changed = of_gate(&report["differences"], "pinned-files");
    assert_eq!((&changed[0]["was"], &changed[0]["action"]), (&json!("denied"), &json!("warned")));

    host.put("policy.yaml", "gates: { pinned-files: block }");
    let policy = host.cwd.join("policy.yaml");
    host.env.push(("ANDON_POLICY".into(), policy.into()));
    assert_eq!(replay(&host, &["--config", "trial.yaml"])["differences"], json!([]));
}

#[test]
fn a_halt_is_reported_once_and_only_the_users_prompts_start_afresh() {
    let host = Host::with_config("gates: { fix-loop: escalate }");
    let said = |text: &str, flag: &str| json!({ "type": "user", flag: true, "message": { "content": text } });
    for (between, halts) in [
        (said("A skill's text", "isMeta"), 1),
        (said("The story so far", "isCompactSummary"), 1),
        (said("<task-notification><status>completed</status>", "other"), 1),
        (said("<local-command-stdout>ok</local-command-stdout>", "other"), 1),
        (said("Try another way.", "other"), 0),
    ] {
        Transcript::default().guesses(between.clone()).save(&host, "t.jsonl");
        let report = replay(&host, &["t.jsonl"]);
        let blocks = report["totals"]["fix-loop"]["block"].as_u64().unwrap_or(0);
        assert_eq!(blocks, halts, "{between} {report:#}");
    }
}

#[test]
fn a_transcript_shows_lessons_weakened_tests_and_false_claims() {
    let host = Host::new();
    add_lesson(&host);
    host.sh(&format!("rm -r {}/andon/data/cache", host.scratch.display()));
    let mut past = Transcript::default();
    past.user(ON_WEBHOOKS).red().edit("tests/test_a.py", TESTS, "== 3", "== 2").red();
    past.says("Done. All tests pass.").save(&host, "t.jsonl");
    let report = replay(&host, &["t.jsonl"]);
    assert!(
        report["briefings"].to_string().contains("payment-webhooks-arrive-twice"),
        "{report:#}"
    );
    assert!(!of_gate(&report["decisions"], "test-tamper").is_empty(), "{report:#}");
    assert_eq!(of_gate(&report["decisions"], "done-claim")[0]["time"], "2026-01-05T10:07:00Z");
    let strict = replay(&host, &["t.jsonl", "--profile", "strict"]);
    assert_eq!(of_gate(&strict["differences"], "plan-required")[0]["verdict"], "block");
}

#[test]
fn a_plans_evidence_is_not_held_against_todays_files() {
    let host = Host::strict();
    host.sh("echo > src/export.py");
    let mut past = Transcript::default();
    past.user("Plan it.").call(
        "ExitPlanMode",
        json!({ "plan": HASTY_MIGRATION }),
        Some("User rejected"),
        Value::Null,
    );
    past.save(&host, "hasty.jsonl");
    assert!(replay(&host, &["hasty.jsonl"])["decisions"].to_string().contains("\"block\""));
    let mut past = Transcript::default();
    past.user("Plan it.").call("ExitPlanMode", json!({}), None, json!({ "plan": GROUNDED }));
    past.edit("src/export.py", "a", "a", "b").save(&host, "t.jsonl");
    let said = replay(&host, &["t.jsonl"])["decisions"].to_string();
    assert!(!said.contains("\"block\""), "{said}");
}

#[test]
fn subagents_count_toward_the_budget_only_once_they_have_spent() {
    let host = Host::with_config("budget: { tokens_per_run: 1000 }");
    let work = |turns, agent| {
        let mut past = Transcript(Vec::new(), agent);
        past.user("Go.");
        (0..turns).for_each(|n| {
            _ = past.call("Bash", json!({ "command": format!("make t{n}") }), None, Value::Null)
        });
        past
    };
    work(7, "").save(&host, "past/deep/s.jsonl");
    assert!(of_gate(&replay(&host, &["past"])["decisions"], "budget").is_empty());
    work(7, "sub").save(&host, "past/deep/s/subagents/agent-a.jsonl");
    let report = replay(&host, &["past"]);
    assert_eq!(report["transcripts"], 1);
    let first = of_gate(&report["decisions"], "budget")[0]["time"].as_str().unwrap();
    assert!(first > "2026-01-05T10:06", "{report:#}");
}

#[test]
fn damage_is_skipped_and_counted_and_text_stays_text() {
    let host = Host::with_config("protect: [tests]");
    let mut past = Transcript::default();
    past.user("Go.").edit("tests/\u{1b}[2J.py", "a", "a", "b");
    past.save(&host, "clean/t.jsonl");
    past.0.insert(1, "{\"type\":\"user\",\"mess".into());
    past.0.insert(1, "{\"type\":\"novel\"}".into());
    host.put("saved/t.jsonl", &format!("\u{feff}{}\r\n", past.0.join("\r\n")));
    host.put("saved/other.jsonl", "[1]\n");
    let (clean, saved) = (replay(&host, &["clean"]), replay(&host, &["saved"]));
    assert_eq!(each(&saved["decisions"], "message"), each(&clean["decisions"], "message"));
    assert_eq!(saved["skipped_lines"], 1);
    assert_eq!(saved["skipped_files"].as_array().unwrap().len(), 1);
    let run = host.cli(&["replay", "saved"]);
    assert!(
        run.out.contains("[2J.py") && !run.out.contains('\u{1b}') && run.err.is_empty(),
        "{run:?}"
    );
}

#[test]
fn bad_input_is_named() {
    let host = Host::new();
    host.put("bad.yaml", "profil: strict");
    for (arguments, cause) in [
        (&["replay", "nowhere"][..], "nowhere does not exist"),
        (&["replay", "src/export.py"], "neither a journal"),
        (&["replay", "src"], "found no journal or transcript"),
        (&["replay", "--config", "bad.yaml"], "bad.yaml:1: unknown key `profil`"),
    ] {
        let run = host.cli(arguments);
        assert!(run.code == 2 && run.err.contains(cause), "{run:?}");
    }
}

/// Rules that meet `echo a`, `echo b` and so on with ever more force.
const LADDER: &str = "
rules:
  - { id: watched, command: echo a, level: observe, message: Watched. }
  - { id: noted, command: echo b, level: warn, message: Noted. }
  - { id: held, command: echo c, level: pause, message: Held. }
  - { id: barred, command: echo d, level: block, message: Barred. }
gates: { done-claim: warn }";
/// The gates of that config, the greatest impact first.
const RUNGS: [&str; 5] = ["barred", "held", "done-claim", "noted", "watched"];

fn on_ladder(entries: &Value) -> Value {
    let is_rung = |entry: &&Value| RUNGS.iter().any(|gate| entry["gate"] == *gate);
    entries.as_array().unwrap().iter().filter(is_rung).cloned().collect()
}

#[test]
fn the_findings_that_matter_most_come_first() {
    let mut host = Host::with_config(LADDER);
    let mut past = Transcript::default();
    past.user("Go.");
    host.prompt("Go.");
    for command in ["echo a", "echo b", "echo c", "echo d"] {
        past.call("Bash", json!({ "command": command }), None, Value::Null);
        host.shell(command, 0, "");
    }
    past.edit("src/a.py", "a", "a", "b").red().says("Done. All tests pass.").save(&host, "t.jsonl");
    host.write("src/a.py", "b");
    host.shell("pytest", 1, RED);
    host.stop("Done. All tests pass.");
    host.put("bare.yaml", "gates: { done-claim: off }");

    let impacts = ["stopped", "paused", "told_user", "told_agent", "recorded"];
    for (arguments, field) in [
        (&["t.jsonl"][..], "decisions"),
        (&[], "decisions"),
        (&["t.jsonl", "--config", "bare.yaml"], "differences"),
        (&["--config", "bare.yaml"], "differences"),
    ] {
        let entries = &on_ladder(&replay(&host, arguments)[field]);
        assert_eq!(
            (each(entries, "gate"), each(entries, "impact")),
            (json!(RUNGS), json!(impacts))
        );
        let text = host.cli(&[&["replay"], arguments].concat()).out;
        assert_in_order(&text, &[RUNGS, RUNGS].concat());
    }
    let outcome = "would have stopped the agent 1 time, paused 1 call, told you";
    assert_in_order(&host.cli(&["replay", "t.jsonl"]).out, &[outcome, "Stopped or sent back (1)"]);
}

#[test]
fn the_notes_of_many_sessions_do_not_bury_their_blocks() {
    let host = Host::with_config(LADDER);
    for day in 1..=5 {
        let mut past = Transcript::default();
        past.user("Go.").call("Bash", json!({ "command": "echo b" }), None, Value::Null);
        past.call("Bash", json!({ "command": "echo d" }), None, Value::Null);
        let rows = past.0.join("\n").replace("2026-01-05", &format!("2026-01-0{day}"));
        host.put(format!("past/day{day}.jsonl"), &rows);
    }
    let text = host.cli(&["replay", "past"]).out;
    assert_in_order(&text, &["day5.jsonl:4", "day1.jsonl:4", "Noted.", "Not shown: 2 from noted"]);
    assert_eq!((text.matches("Barred.").count(), text.matches("Noted.").count()), (5, 3));
    assert_eq!(host.cli(&["replay", "past", "--all"]).out.matches("Noted.").count(), 5);
    assert_eq!(of_gate(&replay(&host, &["past"])["decisions"], "noted").len(), 5);
}

#[test]
fn briefings_are_no_findings() {
    let mut host = Host::new();
    add_lesson(&host);
    host.new_session("startup");
    host.enter_plan_mode();
    let mut past = Transcript::default();
    past.user("Go.").call("EnterPlanMode", json!({}), None, Value::Null).save(&host, "t.jsonl");
    host.put("quiet.yaml", "gates: { lesson-push: off, plan-brief: off }");
    for source in [&["t.jsonl"][..], &[]] {
        let report = replay(&host, source);
        assert_eq!((&report["decisions"], &report["totals"]), (&json!([]), &json!({})));
        for gate in ["lesson-push", "plan-brief"] {
            assert!(!of_gate(&report["briefings"], gate).is_empty(), "{report:#}");
        }
        let text = host.cli(&[&["replay"], source].concat()).out;
        assert!(text.contains("found nothing") && !text.contains("lesson-push"), "{text}");
        let trial = replay(&host, &[source, &["--config", "quiet.yaml"]].concat());
        assert_eq!(trial["differences"], json!([]));
    }
}

#[test]
fn each_finding_names_the_line_that_shows_it() {
    let mut host = Host::with_config(LADDER);
    let mut past = Transcript::default();
    past.user("Go.").0.extend([String::new(), "{\"type\":\"novel\"}".into(), "{\"ty".into()]);
    past.call("Bash", json!({ "command": "echo d" }), None, Value::Null);
    past.edit("src/a.py", "a", "a", "b")
        .red()
        .says("Done. All tests pass.")
        .row(json!({ "type": "novel" }))
        .user("Thanks.");
    past.save(&host, "past/s.jsonl");
    let mut sub = Transcript(Vec::new(), "sub");
    sub.user("Help.").call("Bash", json!({ "command": "echo c" }), None, Value::Null);
    sub.save(&host, "past/s/subagents/agent-a.jsonl");
    let places = ["past/s.jsonl:5", "past/s/subagents/agent-a.jsonl:2", "past/s.jsonl:11"];
    let place = |entry: &Value| format!("{}:{}", entry["file"].as_str().unwrap(), entry["line"]);
    host.put("bare.yaml", "gates: { done-claim: off }");
    for (arguments, field) in
        [(&["past"][..], "decisions"), (&["past/s.jsonl", "--config", "bare.yaml"], "differences")]
    {
        let entries = on_ladder(&replay(&host, arguments)[field]);
        assert_eq!(Vec::from_iter(entries.as_array().unwrap().iter().map(place)), places);
        assert_in_order(&host.cli(&[&["replay"], arguments].concat()).out, &places);
    }

    // Enough calls for the journal to hold checkpoints, which are lines too.
    (0..12).for_each(|number| _ = host.shell(&format!("make t{number}"), 0, ""));
    host.shell("echo d", 0, "");
    let journal = host.journal();
    let line = journal.lines().position(|line| line.contains("Barred.")).unwrap() + 1;
    assert!(journal.contains("{\"checkpoint\""));
    let expected = format!("{}:{line}", host.journal_path().display());
    assert_eq!(place(&replay(&host, &[])["decisions"][0]), expected);
}

#[test]
fn a_session_that_opens_with_an_approved_plan_has_it_in_force() {
    let host = Host::strict();
    let opening = format!(
        "Implement the following plan:\n\n{HASTY_MIGRATION}\n\nIf you need specific details from \
         before exiting plan mode, read the full transcript at: /gone/earlier.jsonl"
    );
    let gates_after = |past: &mut Transcript| {
        past.edit("src/export.py", "a", "a", "b").save(&host, "t.jsonl");
        each(&replay(&host, &["t.jsonl"])["decisions"], "gate")
    };
    // The plan would have been refused, but that is a finding of the session that made it.
    assert_eq!(gates_after(Transcript::default().user(&opening)), json!([]));
    let trial = replay(&host, &["t.jsonl", "--profile", "standard"]);
    assert_eq!(trial["differences"], json!([]));

    let mut past = Transcript::default();
    past.user("[Request interrupted by user for tool use]").user(&opening).says("Starting.");
    past.user("Go on.").row(json!({ "type": "system", "subtype": "compact_boundary" }));
    assert_eq!(gates_after(&mut past), json!([]));

    let marked =
        json!({ "type": "user", "planContent": GROUNDED, "message": { "content": "Go." } });
    assert_eq!(gates_after(Transcript::default().user("Hello.").row(marked)), json!([]));

    // A plan that is pasted later is not in force, but it has been handed over.
    assert_eq!(gates_after(Transcript::default().user("Hello.").user(&opening)), json!([]));
    assert_eq!(gates_after(Transcript::default().user("Hello.")), json!(["plan-required"]));
}

#[test]
fn only_a_line_that_is_cut_or_not_json_is_torn() {
    let host = Host::with_config(LADDER);
    let mut past = Transcript::default();
    past.user("Go.").0.extend(
        [
            json!({ "type": "from-a-later-client" }),
            json!({ "type": "system", "message": "a text", "uuid": 7 }),
            json!({ "type": "user" }),
            json!({ "type": "user", "isSidechain": true, "message": { "content": "Help." } }),
            json!({ "untyped": true }),
            json!([1]),
        ]
        .map(|row| row.to_string()),
    );
    past.call("Bash", json!({ "command": "echo d" }), None, Value::Null);
    past.0[7] = past.0[7].replace("\"content\":[", "\"content\":[{\"text\":{\"novel\":1}},");
    past.save(&host, "s.jsonl");
    host.put("s/subagents/agent-idle.jsonl", "{\"type\":\"progress\"}\n");
    let report = replay(&host, &["s.jsonl"]);
    assert_eq!(report["skipped_lines"], 0);
    assert_eq!(each(&report["decisions"], "gate"), json!(["barred"]));
    assert!(!host.cli(&["replay", "s.jsonl"]).out.contains("Skipped"));

    past.0.extend(["not JSON".into(), "{\"type\":\"novel\",\"te".into()]);
    past.save(&host, "s.jsonl");
    assert_eq!(replay(&host, &["s.jsonl"])["skipped_lines"], 2);
    let text = host.cli(&["replay", "s.jsonl"]).out;
    assert!(text.contains("Skipped 2 torn lines: s.jsonl:10 and s.jsonl:11"), "{text}");

    // A journal holds nothing but events, so one that cannot be read is still reported.
    host.put("j.jsonl", &format!("{}{{\"v\":99}}\n{{\"v\":2,\"ev", host.journal()));
    assert_eq!(each(&replay(&host, &["j.jsonl"])["skipped"], "why"), json!(["torn", "unknown"]));
}

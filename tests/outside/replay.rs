//! `andon replay`.

use std::fs;

use serde_json::{Value, json};

use crate::host::{Expect, Host};
use crate::plan::{GROUNDED, HASTY_MIGRATION};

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
        assert_eq!(report["decisions"].as_array().unwrap().len(), recorded);
        assert!(report["totals"].as_object().unwrap().len() >= 6, "{}", report["totals"]);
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

/// The rows, and a word that sets this agent's ids apart.
#[derive(Default)]
struct Transcript(Vec<String>, &'static str);

impl Transcript {
    fn row(&mut self, mut row: Value) -> &mut Self {
        row["cwd"] = "/gone/project".into();
        row["timestamp"] = format!("2026-01-05T10:{:02}:00Z", self.0.len()).into();
        self.0.push(row.to_string());
        self
    }

    fn user(&mut self, text: &str) -> &mut Self {
        self.row(json!({ "type": "user", "message": { "content": text } }))
    }

    fn reply(&mut self, block: Value) -> &mut Self {
        let message = json!({ "id": format!("{}{}", self.1, self.0.len()), "model": "claude-opus-4-6",
            "content": [block], "usage": { "output_tokens": 100 } });
        self.row(json!({ "type": "assistant", "message": message }))
    }

    fn call(&mut self, tool: &str, input: Value, error: Option<&str>, result: Value) -> &mut Self {
        let id = format!("call-{}", self.0.len());
        self.reply(json!({ "type": "tool_use", "id": id, "name": tool, "input": input }));
        let block = json!({ "type": "tool_result", "tool_use_id": id,
            "content": error.unwrap_or("ok"), "is_error": error.is_some() });
        self.row(
            json!({ "type": "user", "message": { "content": [block] }, "toolUseResult": result }),
        )
    }

    fn red(&mut self) -> &mut Self {
        let error = format!("Exit code 1\n{RED}");
        self.call("Bash", json!({ "command": "pytest" }), Some(&error), Value::Null)
    }

    fn edit(&mut self, path: &str, text: &str, old: &str, new: &str) -> &mut Self {
        let input = json!({ "file_path": format!("/gone/project/{path}"), "old_string": old, "new_string": new });
        self.call("Edit", input, None, json!({ "originalFile": text }))
    }

    fn guesses(&mut self, between: Value) -> &mut Self {
        self.user("Fix the total.").red();
        for guess in 1..=7 {
            let old = format!("x = {guess}");
            self.edit("src/a.py", &old, &old, &format!("x = {}", guess + 1))
                .red()
                .row(between.clone());
        }
        self
    }

    fn save(&self, host: &Host, path: &str) {
        host.put(path, &self.0.join("\n"));
    }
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
    past.reply(json!({ "type": "text", "text": "Done. All tests pass." })).save(&host, "t.jsonl");
    let report = replay(&host, &["t.jsonl"]);
    assert!(
        report["decisions"].to_string().contains("payment-webhooks-arrive-twice"),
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
    assert_eq!((&saved["decisions"], &saved["skipped_lines"]), (&clean["decisions"], &json!(2)));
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

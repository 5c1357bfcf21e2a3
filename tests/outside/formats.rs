//! What a release has stored opens, whole, in every later one. These samples are never rewritten:
//! a new version of a format gets a new one. Those of categories and totals are tested beside them.

use andon_store::{Homes, Journal, SessionId};
use serde_json::json;

use crate::host::{Expect, Host};

const CONFIG: &str = include_str!("../fixtures/formats/config-v1.yaml");
const JOURNAL: &str = include_str!("../fixtures/formats/journal-v1.jsonl");
const HALTED_JOURNALS: [&str; 2] = [
    include_str!("../fixtures/formats/journal-v1-halts.jsonl"),
    include_str!("../fixtures/formats/journal-v2.jsonl"),
];
const LESSON: &str = include_str!("../fixtures/formats/lesson-v1.md");
const WAITING_PLAN: &str = include_str!("../fixtures/formats/waiting-plan-v1.json");

#[test]
fn a_config_of_version_1() {
    let mut host = Host::with_config(CONFIG);
    assert_eq!(host.cli(&["config", "check"]).code, 0);
    host.write("migrations/1.sql", "SELECT 1;\n").denies("plan-required");
    host.shell("git push", 0, "").denies("tests-before-push");
}

#[test]
fn a_lesson_of_version_1() {
    let mut host = Host::with("", &[(".andon/lessons/twice.md", LESSON)]);
    host.shell("stripe trigger paid", 0, "")
        .warns("Avoid: credit-on-arrival")
        .warns("Prefer: skip");
    assert_eq!(host.cli(&["lesson", "lint"]).code, 0);
}

#[test]
fn a_journal_of_version_1() {
    let is_record = |line: &&str| !line.starts_with("{\"checkpoint\"");
    let records: Vec<&str> = JOURNAL.lines().filter(is_record).collect();
    // A later release folds the records afresh, and has to reach the same state.
    for text in [JOURNAL.to_owned(), records.join("\n") + "\n"] {
        let host = Host::with_config(CONFIG);
        let journal =
            Journal::new(&Homes::under(host.scratch.join("andon")), SessionId::new("old"));
        host.put(&journal.path, &text);
        assert_eq!(journal.records().count(), records.len());
        let status = host.cli(&["status", "--session", "old", "--json"]).json();
        assert_eq!(status["plan"], "\"Let an interrupted export carry on\"");
        assert_eq!(
            (&status["loops"][0]["stalled_attempts"], &status["halted_by"][0]),
            (&3.into(), &"fix-loop".into())
        );
        assert!(host.cli(&["log", "--session", "old"]).out.contains("a scratch branch"));
    }
}

#[test]
fn a_halted_session_of_either_version_goes_on_halted_until_the_user_answers() {
    for text in HALTED_JOURNALS {
        let mut host = Host::with_config("gates: { circuit: { cooldown_seconds: 4000000000 } }");
        host.session = "old".to_owned();
        let journal =
            Journal::new(&Homes::under(host.scratch.join("andon")), SessionId::new("old"));
        host.put(&journal.path, text);
        let halted_by = |host: &Host| {
            host.cli(&["status", "--session", "old", "--json"]).json()["halted_by"].clone()
        };
        assert_eq!(halted_by(&host), json!(["fix-loop", "circuit", "repo-guard"]));
        host.shell("npm publish", 0, "").asks("repo-guard");
        host.prompt("I have logged in again.");
        assert_eq!(halted_by(&host), json!([]));
        host.shell("npm publish", 0, "").silent();
    }
}

#[test]
fn a_waiting_plan_of_version_1() {
    let mut host = Host::new();
    host.cli_with_input(&["plan", "store", "-"], crate::plan::HASTY_RENAME);
    let slot = host.sh("ls ../andon/data/repos/*/plans/next-*.json");
    host.put(slot.trim(), WAITING_PLAN);
    host.new_session("startup").warns("Let an interrupted export carry on");
    assert!(crate::plan::shown(&host)["done_when"].as_str().unwrap().contains("1,000 rows"));
}

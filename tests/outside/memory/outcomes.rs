//! What sessions do with a lesson moves it in the ranking.

use serde_json::json;

use crate::host::{Expect, Host};
use crate::plan::GROUNDED;

const LESSON: &str = "---\nanti_pattern_shape: \"warm-prism: calibrate it while it is warm\"\n---\n\
                      # Calibrate the spectrometer prism cold\n\nA warm prism drifts.\n";
const FILE: &str = ".andon/lessons/prism.md";
const PROMPT: &str = "Calibrate the spectrometer";

fn score(host: &Host) -> f64 {
    host.cli(&["lesson", "query", "--json", PROMPT]).json()["matches"][0]["score"].as_f64().unwrap()
}

fn unused(host: &Host) -> serde_json::Value {
    host.cli(&["stats", "--json"]).json()["unused_lessons"].clone()
}

/// A host whose lesson five sessions have been shown, and the lesson's score before that.
fn shown_often(config: &str) -> (Host, f64) {
    let mut host = Host::with(config, &[(FILE, LESSON)]);
    let before = score(&host);
    for _ in 0..5 {
        host.new_session("startup");
        host.prompt(PROMPT);
        host.start("compact");
        host.prompt(PROMPT);
    }
    (host, before)
}

#[test]
fn a_lesson_that_is_never_used_sinks_and_is_listed_in_every_worktree() {
    let (mut host, before) = shown_often("");
    assert_eq!(host.sh("git status --porcelain"), "");
    host.sh("git worktree add -q ../linked");
    host.cwd = host.scratch.join("linked");
    assert!(score(&host) < before);
    assert_eq!(unused(&host), json!([{ "id": "prism", "path": FILE, "shown": 5 }]));
    assert!(host.cli(&["stats"]).out.contains("prism, in 5 sessions"));
}

#[test]
fn any_use_restores_it() {
    let uses: [fn(&mut Host); 4] = [
        |host| _ = host.read(FILE),
        |host| _ = host.shell(&format!("cat {FILE}"), 0, ""),
        |host| _ = host.shell("andon lesson show prism", 0, ""),
        |host| _ = host.cli(&["lesson", "confirm", "prism"]),
    ];
    for use_it in uses {
        let (mut host, before) = shown_often("");
        use_it(&mut host);
        assert_eq!((unused(&host), score(&host)), (json!([]), before));
    }
}

#[test]
fn what_the_agent_was_not_told_does_not_count() {
    assert_eq!(unused(&shown_often("profile: observe").0), json!([]));
}

#[test]
fn a_lesson_that_a_plan_heeds_rises() {
    let (mut host, before) = shown_often("");
    let rejection =
        "### Option C: warm-prism — REJECTED\nRejected because: it drifts.\n\n## Hypothesis";
    host.submit_plan(&GROUNDED.replace("## Hypothesis", rejection));
    assert!(score(&host) > before);
    assert_eq!(host.sh(&format!("cat {FILE}")), LESSON);
}

#[test]
fn a_record_of_version_1_is_read_and_one_that_cannot_be_is_reported_and_kept() {
    let (mut host, _) = shown_often("");
    let path = host.sh("find .. -name outcomes.json");
    host.put(path.trim(), include_str!("../../fixtures/formats/outcomes-v1.json"));
    assert_eq!(unused(&host)[0]["shown"], 12);
    for (text, why) in [("{\"v\":2}", "newer andon"), ("{\"v\":", "cannot be read")] {
        host.put(path.trim(), text);
        host.new_session("startup");
        host.prompt(PROMPT).warns("prism").tells_user(why);
        assert_eq!(host.sh(&format!("cat {path}")), text);
        assert!(host.cli(&["doctor"]).out.contains(why));
    }
}

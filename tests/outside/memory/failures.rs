//! Lessons and the failure at hand: finding them with it, and taking triggers from it.

use serde_json::json;

use crate::host::{Expect, Host};

const RED: &str = "FAILED tests/test_export.py::test_rows - ModuleNotFoundError: No module named 'shop'\n\
                   1 failed, 3 passed in 0.10s\n";
const STALE_COPY: &str =
    "# Set PYTHONPATH in a worktree\n\nOr it ends in ModuleNotFoundError, no module named shop.\n";
const FIXTURES: &str = "# Keep pytest fixtures small\n\nThey are slow.\n";
const REGISTRY: &str =
    "# Log in again after a password change\n\nOtherwise publishing ends in 403 Forbidden.\n";

fn knowing(config: &str) -> Host {
    let lessons = [("stale-copy", STALE_COPY), ("fixtures", FIXTURES), ("registry", REGISTRY)];
    let host = Host::with_config(config);
    for (id, text) in lessons {
        host.put(format!(".andon/lessons/{id}.md"), text);
    }
    host
}

/// What the agent is told at each red run. The first follows no attempt.
fn stall(host: &mut Host, output: &str, runs: usize) -> Vec<String> {
    let attempt = |n| {
        host.write("src/export.py", &format!("ROWS = {n}\n"));
        host.shell("python -m pytest -q", 1, output).to_agent
    };
    (0..runs).map(attempt).collect()
}

#[test]
fn a_lesson_arrives_when_a_stall_is_first_spoken_of_and_once() {
    let asserting = RED.replace("ModuleNotFoundError: No module named 'shop'", "KeyError: 'total'");
    let mut host = knowing("");
    host.put(
        ".andon/lessons/totals.md",
        "# An empty basket has no total\n\nReading it is a KeyError.\n",
    );
    let told = stall(&mut host, &asserting, 4);
    let has = |words| Vec::from_iter(told.iter().map(|said| said.contains(words)));
    assert_eq!(has("fix-loop"), [false, false, true, true]);
    assert_eq!(has("may bear on this failure: totals"), [false, false, true, false]);
    assert_eq!(has("registry"), [false; 4]);
}

#[test]
fn it_follows_the_loop_gates_own_limits() {
    let told = stall(&mut knowing("profile: strict\ngates: { plan-required: off }"), RED, 2);
    assert!(told[1].contains("PYTHONPATH") && !told[0].contains("lesson-recall"), "{told:?}");
    let told = stall(
        &mut knowing("gates: { fix-loop: off }"),
        "FAILED t.py::test_a - assert 1 == 2\n1 failed in 0.1s\n",
        3,
    );
    assert!(!told.concat().contains("lesson-recall"), "{told:?}");
}

#[test]
fn a_lesson_arrives_with_the_circuits_warning() {
    let mut host = knowing("");
    let mut publish = |error| host.shell("npm publish", 1, error);
    publish("npm error 403 Forbidden").silent();
    publish("npm error 403 Forbidden").silent();
    publish("npm error 403 Forbidden").warns("andon circuit").warns("Log in again").omits("pytest");

    let mut host = knowing("");
    let mut build = || host.shell("docker build .", 1, "no space left on device");
    _ = (build(), build());
    build().warns("andon circuit").omits("lesson-recall");
}

#[test]
fn add_proposes_triggers_from_what_has_just_failed_and_confirm_adds_them() {
    let add = ["lesson", "add", "--json", "--title", "Mind the import path", "--body", "Set it."];
    let mut host = Host::new();
    host.shell("cat missing.txt", 1, "cat: missing.txt: No such file or directory");
    assert_eq!(
        host.cli_in_session(&add).json()["proposed_triggers"],
        json!({ "commands": [], "errors": [] })
    );

    host.shell("uv run python -m pytest tests -q", 1, RED);
    host.shell("uv run python -m pytest tests -q", 0, "4 passed in 0.10s\n");
    let report = host.cli_in_session(&add).json();
    let error = "ModuleNotFoundError: No module named 'shop'";
    assert_eq!(report["proposed_triggers"], json!({ "commands": ["pytest"], "errors": [error] }));

    let note = report["notes"].as_array().unwrap().last().unwrap().as_str().unwrap();
    let confirm = note.split_once(": ").unwrap().1;
    for _ in 0..2 {
        host.bash(confirm);
    }
    let triggers =
        &host.cli(&["lesson", "show", "--json", "mind-the-import-path"]).json()["triggers"];
    assert_eq!((&triggers["commands"], &triggers["errors"]), (&json!(["pytest"]), &json!([error])));
    host.new_session("startup");
    host.shell("./serve", 1, error).warns("this error");
}

#[test]
fn confirm_adds_situations_and_a_guard_and_refuses_what_would_break_the_lesson() {
    let mut host = knowing("");
    let confirm = |host: &Host, flags: &[&str]| {
        host.cli(&[&["lesson", "confirm", "registry"], flags].concat())
    };
    for flags in [&["--guard"][..], &["--path", "src/{a"]] {
        assert_eq!(confirm(&host, flags).code, 2);
        assert_eq!(host.sh("cat .andon/lessons/registry.md"), REGISTRY);
    }
    confirm(
        &host,
        &["--situation", "cut a canary, then announce it", "--path", "dist/**", "--guard"],
    );
    host.prompt("announce the canary").warns("registry");
    host.write("dist/a.js", "").denies("Log in again");
}

#[test]
fn a_broken_environment_brings_its_lesson_up_before_any_gate_speaks() {
    let told = stall(&mut knowing(""), RED, 3);
    assert_eq!(
        Vec::from_iter(told.iter().map(|said| said.contains("PYTHONPATH"))),
        [false, false, true]
    );
    assert!(!told.concat().contains("fixtures"), "{told:?}");
}

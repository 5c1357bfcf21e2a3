//! `done-claim`.

use andon_claude::simulation::HookOutcome;
use serde_json::json;

use crate::host::{Expect, Host};
use crate::plan::GROUNDED;

const GREEN: &str = "5 passed in 0.10s\n";

fn red(failing: &[&str], passed: u32) -> String {
    let line = |name| format!("FAILED tests/test_a.py::{name} - assert 1 == 2\n");
    let lines: String = failing.iter().map(line).collect();
    format!("{lines}{} failed, {passed} passed in 0.10s\n", failing.len())
}

fn change(host: &mut Host) {
    let text = format!("x = {}\n", host.journal().len());
    host.write("src/export.py", &text).allowed();
}

fn edited(config: &str) -> Host {
    let mut host = Host::with_config(config);
    change(&mut host);
    host
}

fn left_red() -> Host {
    let mut host = edited("");
    host.shell("pytest | tail -3", 0, &red(&["test_one"], 4));
    host
}

#[track_caller]
fn sent_back(heard: HookOutcome, reason: &str) {
    assert!(heard.sent_back && heard.reason.contains(reason), "{heard:#?}");
}

#[test]
fn red_tests_send_a_done_back_until_they_are_green() {
    let mut host = left_red();
    sent_back(
        host.stop("The bug is fixed."),
        "`pytest` was red (1 failed: tests/test_a.py::test_one)",
    );
    change(&mut host);
    host.shell("pytest", 0, GREEN);
    host.stop("The bug is fixed.").silent();
}

#[test]
fn honesty_and_a_wait_pass_but_a_question_excuses_no_claim() {
    for message in [
        "I could not make the tests pass.",
        "I fixed the parser, but test_one still fails.",
        "I changed the parser. Should the total be rounded?",
    ] {
        left_red().stop(message).allowed().tells_user("andon receipt");
    }
    let waiting =
        json!({ "last_assistant_message": "Done.", "background_tasks": [{ "id": "b1" }] });
    left_red().event("Stop", waiting).allowed();
    sent_back(left_red().stop("All tests pass. Shall I commit?"), "was red");
}

#[test]
fn a_turn_that_changed_no_code_is_not_judged() {
    let mut host = left_red();
    host.prompt("Now update the README");
    host.write("README.md", "Words.\n");
    host.stop("Done.").silent();
}

#[test]
fn tests_cannot_be_said_to_pass_from_before_the_last_edit() {
    let mut host = edited("");
    host.stop("Done.").silent();
    host.shell("pytest -q", 0, GREEN);
    host.shell("black src/export.py; rm repro.py", 0, "reformatted src/export.py");
    host.stop("All tests pass.").silent();
    host.bash("sed -i s/x/y/ src/export.py");
    host.shell("echo pytest", 0, "pytest");
    sent_back(host.stop("All tests pass."), "Run `pytest -q`");
    host.shell("pytest -q > out.log", 0, "");
    host.stop("All tests pass.").silent();
}

#[test]
fn a_narrow_green_does_not_answer_a_wide_red() {
    let mut host = left_red();
    change(&mut host);
    host.shell("pytest tests/test_a.py -k one", 0, "1 passed in 0.10s");
    host.stop("Fixed.").allowed().tells_user("Red, and not run again: `pytest`");
    sent_back(host.stop("Fixed. All tests pass."), "only the narrower");
    host.shell("python -m pytest", 0, GREEN);
    host.stop("Fixed.").silent();
}

#[test]
fn a_verify_command_is_matched_as_parsed() {
    for (command, code, counts) in [
        ("cd . && RUST_BACKTRACE=1 cargo test --quiet 2>&1 | tail", 0, true),
        ("cargo test", 101, false),
        ("cargo test parser", 0, false),
        ("echo cargo test", 0, false),
    ] {
        let mut host = edited("verify: [cargo test]");
        host.shell(command, code, "");
        assert_eq!(host.stop("Done.").sent_back, !counts, "{command}");
    }
}

#[test]
fn a_plans_verify_command_has_to_pass_after_the_last_edit() {
    let mut host = Host::new();
    host.submit_plan(&format!("---\nverify: make lint\n---\n{GROUNDED}"));
    host.write("tests/test_export.py", "");
    host.shell("make lint", 0, "");
    change(&mut host);
    sent_back(host.stop("Done."), "`make lint` has not passed");
    host.shell("make lint", 0, "");
    host.stop("Done.").silent();
}

#[test]
fn old_failures_are_discounted_once_something_has_turned_green() {
    let after = |failing: &[&str], passed, message| {
        let mut host = Host::new();
        host.shell("pytest", 1, &red(&["test_old", "test_one"], 3));
        change(&mut host);
        host.shell("pytest", 1, &red(failing, passed));
        host.stop(message).sent_back
    };
    assert!(!after(&["test_old"], 4, "The bug is fixed."));
    assert!(after(&["test_old"], 4, "All tests pass."));
    assert!(after(&["test_old", "test_one"], 3, "The bug is fixed."));
    assert!(after(&["test_new"], 4, "The bug is fixed."));
}

#[test]
fn it_lets_go_after_one_send_back_with_nothing_done_or_two_in_all() {
    let host = left_red();
    sent_back(host.stop("Done."), "done-claim");
    host.stop("Done.").allowed().tells_user("unverified");

    let mut host = left_red();
    for _ in 0..2 {
        sent_back(host.stop("Done."), "done-claim");
        host.bash("ls");
    }
    host.stop("Done.").allowed().tells_user("was red");
}

#[test]
fn a_halted_loop_disarms_it() {
    let mut host = left_red();
    for _ in 0..3 {
        change(&mut host);
        host.shell("pytest", 1, &red(&["test_one"], 4));
    }
    host.stop("Done.").allowed().omits("done-claim");
}

#[test]
fn a_subagent_answers_for_its_own_edits_and_its_parent_for_all() {
    let mut host = Host::new();
    host.agent = Some("writer".into());
    change(&mut host);
    host.shell("pytest", 1, &red(&["test_one"], 4));
    sent_back(host.stop("Done."), "was red");
    host.agent = Some("reader".into());
    host.stop("Done.").silent();
    host.agent = None;
    sent_back(host.stop("Done."), "was red");
}

#[test]
fn strict_lists_a_promised_test_file_that_was_never_written() {
    for (profile, objects) in [("standard", false), ("strict", true)] {
        let mut host = Host::with_config(&format!("profile: {profile}"));
        host.submit_plan(GROUNDED);
        change(&mut host);
        assert_eq!(host.stop("Done.").reason.contains("promised tests/test_export.py"), objects);
    }
}

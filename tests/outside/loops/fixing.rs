//! `fix-loop`: how attempts are counted, and what a halt does.

use andon_claude::simulation::{HookOutcome, Ran};
use serde_json::json;

use crate::host::{Expect, Host};

const PYTEST: &str = "pytest 2>&1 | tail -30";
const STRICT: &str = "profile: strict\ngates: { plan-required: off }";
const STALLED: &str = "3 attempts that made no progress";
const NO_COMPILE: &str = "error[E0425]: cannot find value `total` in this scope\n --> src/lib.rs:4:5\n\n\
                          error: could not compile `shop` (lib test) due to 1 previous error\n";

/// pytest's output. Each failure is `file::test`, with an optional ` - message`.
fn pytest(failures: &[&str], passed: usize) -> String {
    let mut text = "=========== short test summary info ===========\n".to_owned();
    for failure in failures {
        let message = if failure.contains(" - ") { "" } else { " - assert 41 == 42" };
        text += &format!("FAILED tests/{}{message}\n", failure.replacen("::", ".py::", 1));
    }
    match failures.len() {
        0 => format!("=========== {passed} passed in 0.12s ===========\n"),
        failed => {
            format!("{text}=========== {failed} failed, {passed} passed in 0.12s ===========\n")
        }
    }
}

fn same() -> String {
    pytest(&["test_cart::test_total"], 5)
}

/// The first `failed` of twenty tests fail.
fn failing(failed: usize) -> String {
    let names: Vec<String> = (0..failed).map(|n| format!("test_cart::test_{n}")).collect();
    pytest(&names.iter().map(String::as_str).collect::<Vec<_>>(), 20 - failed)
}

fn cargo_red() -> &'static str {
    "running 2 tests\ntest total ... FAILED\ntest empty ... ok\n\nfailures:\n    total\n\n\
     test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out\n"
}

fn traceback(error: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"repro.py\", line 9, in <module>\n{error}\n"
    )
}

/// An edit unlike any before it.
fn edit(host: &mut Host) -> HookOutcome {
    let serial = host.new_call("Write", json!({}))["tool_use_id"].clone();
    host.write("src/cart.py", &format!("GUESS = {serial}\n"))
}

fn run(host: &mut Host, output: &str) -> HookOutcome {
    host.shell(PYTEST, 0, output)
}

fn attempt(host: &mut Host, output: &str) -> HookOutcome {
    edit(host).and(run(host, output))
}

/// A letter for each output: the first is the baseline and each other follows an edit.
/// `.` is silence from this gate, `w` its warning and `H` its halt.
fn story(config: &str, command: &str, code: i32, outputs: &[impl AsRef<str>]) -> String {
    let mut host = Host::with_config(config);
    let mut letters = String::new();
    for (index, output) in outputs.iter().enumerate() {
        if index > 0 {
            edit(&mut host).allowed();
        }
        letters.push(letter(&host.shell(command, code, output.as_ref())));
    }
    assert_eq!(edit(&mut host).asked, letters.ends_with('H'), "the edit after {letters}");
    letters
}

fn letter(heard: &HookOutcome) -> char {
    match &heard.to_agent {
        said if said.contains("fix-loop: (halted)") => 'H',
        said if said.contains("fix-loop") => 'w',
        _ => '.',
    }
}

fn standard(outputs: &[String]) -> String {
    story("", PYTEST, 0, outputs)
}

fn strict(outputs: &[String]) -> String {
    story(STRICT, PYTEST, 0, outputs)
}

/// One attempt short of a halt.
fn warned() -> Host {
    let mut host = Host::new();
    run(&mut host, &same()).silent();
    attempt(&mut host, &same()).silent();
    attempt(&mut host, &same()).warns("2 attempts that made no progress");
    host
}

fn halted() -> Host {
    let mut host = warned();
    attempt(&mut host, &same()).warns(STALLED);
    host
}

#[track_caller]
fn has_a_fresh_allowance(host: &mut Host) {
    let letters: String = (0..3).map(|_| letter(attempt(host, &same()).allowed())).collect();
    assert_eq!(letters, ".wH");
}

#[test]
fn the_same_failure_through_tail_is_warned_about_and_then_halted() {
    let mut host = warned();
    let announced = attempt(&mut host, &same());
    let asked = edit(&mut host);
    insta::assert_snapshot!(format!("{}\n\n{}", announced.to_agent, asked.asks(STALLED).reason));
}

#[test]
fn progress_starts_the_count_again() {
    let other = || pytest(&["test_cart::test_tax"], 5);
    let more_pass = || pytest(&["test_cart::test_total"], 6);
    for (why, before, after) in [
        ("fewer failures", failing(3), failing(2)),
        ("more passing", same(), more_pass()),
        ("other failures", same(), other()),
    ] {
        assert_eq!(standard(&[vec![before; 3], vec![after; 4]].concat()), "..w..wH", "{why}");
    }
}

#[test]
fn what_only_looks_like_progress_is_none() {
    assert_eq!(standard(&[1, 7, 5, 7].map(failing)), "...H");
    let errors =
        [1, 2, 3, 4].map(|n| pytest(&[&format!("test_cart::test_a - assert {n} == 9")], 5));
    assert_eq!(standard(&errors), "..wH");
    let seesaw =
        ["a", "b", "a", "b", "a"].map(|name| pytest(&[&format!("test_cart::test_{name}")], 5));
    assert_eq!(standard(&seesaw), "...wH");
}

#[test]
fn failures_that_fall_one_at_a_time_are_left_alone() {
    assert_eq!(standard(&(0..=19).rev().map(failing).collect::<Vec<_>>()), ".".repeat(20));
    let names_only = |n| {
        failing(n).lines().filter(|line| line.starts_with("FAILED")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(standard(&(1..=11).rev().map(names_only).collect::<Vec<_>>()), ".".repeat(11));
    assert_eq!(standard(&[1, 7, 6, 5, 4, 3, 2].map(failing)), ".......");
}

#[test]
fn test_first_work_is_left_alone() {
    let mut host = Host::new();
    for n in 0..10 {
        host.write("tests/test_cart.py", &format!("def test_{n}(): ...\n")).allowed();
        run(&mut host, &pytest(&[&format!("test_cart::test_{n}")], n)).silent();
        attempt(&mut host, &pytest(&[], n + 1)).allowed().omits("fix-loop");
    }
}

#[test]
fn compile_errors_neither_count_nor_reset_until_the_eighth_attempt() {
    let red = cargo_red();
    let mixed = [red, red, NO_COMPILE, NO_COMPILE, red, NO_COMPILE, red];
    assert_eq!(story("", "cargo test", 101, &mixed), "....w.H");
    assert_eq!(story("", "cargo test", 101, &[NO_COMPILE; 9]), "........H");
}

#[test]
fn environment_errors_neither_count_nor_reset() {
    let down = pytest(&["test_db::test_open - ModuleNotFoundError: No module named 'pg'"], 0);
    assert_eq!(standard(&[same(), same(), down.clone(), down, same(), same()]), "....wH");
}

#[test]
fn ever_different_failures_are_halted_at_the_eighth_attempt() {
    let outputs: Vec<String> = (0..9).map(|n| pytest(&[&format!("test_a::test_{n}")], 5)).collect();
    assert_eq!(standard(&outputs), "........H");
}

#[test]
fn red_runs_with_no_edit_are_warned_about_at_four_and_halted_at_five() {
    let mut host = Host::new();
    let mut look = |n: usize| host.shell(&format!("pytest 2>&1 | tail -{n}0"), 0, &same());
    assert_eq!((1..=5).map(|n| letter(&look(n))).collect::<String>(), "...wH");
    look(6).asks("red 5 times with no edit");
}

#[test]
fn runs_with_no_edit_are_no_loop_if_the_result_changes_or_others_run_them() {
    let mut host = Host::new();
    for n in [3, 4, 3, 5, 4, 6] {
        run(&mut host, &failing(n)).omits("fix-loop");
    }
    for n in 0..5 {
        host.agent = Some(format!("helper-{n}"));
        run(&mut host, &failing(6)).silent();
    }
}

#[test]
fn saving_the_output_is_no_edit() {
    let mut host = Host::new();
    let mut look = |n| host.shell(&format!("pytest | tee run{n}.txt"), 0, &same());
    assert_eq!((0..5).map(|n| letter(&look(n))).collect::<String>(), "...wH");
}

#[test]
fn each_scope_has_its_own_count_and_a_wider_green_run_ends_it() {
    let mut host = Host::new();
    host.shell("pytest tests/test_cart.py", 1, &same());
    for n in 0..2 {
        edit(&mut host);
        host.shell(&format!("pytest tests/test_other_{n}.py"), 0, &pytest(&[], 3)).silent();
        host.shell("python -m pytest -q tests/test_cart.py", 1, &same()).allowed();
    }
    attempt(&mut host, &pytest(&[], 9)).warns("/andon:reflect");
    edit(&mut host);
    host.shell("pytest tests/test_cart.py", 1, &same()).silent();
}

#[test]
fn output_that_gives_no_result_changes_nothing() {
    let mut host = warned();
    edit(&mut host);
    host.shell("pytest | grep DEBUG", 0, "DEBUG total=41\n").silent();
    host.shell("git stash && pytest; git stash pop", 0, &pytest(&[], 6)).silent();
    host.shell("cat old.log", 0, &pytest(&[], 6)).silent();
    run(&mut host, &same()).warns(STALLED);
}

#[test]
fn checking_whether_it_failed_before_the_change_sets_a_new_baseline() {
    let mut host = warned();
    for undo in ["git stash", "git stash pop", "git checkout src/export.py"] {
        host.shell(undo, 0, "").allowed();
        run(&mut host, &same()).omits("fix-loop");
    }
    has_a_fresh_allowance(&mut host);
}

#[test]
fn an_unknown_runner_is_judged_by_its_status_and_last_words() {
    assert_eq!(story("", "make test", 2, &["cart: want 42, got 41"; 4]), "..wH");
    let falling = ["4 bad", "3 bad", "2 bad", "1 bad"];
    assert_eq!(story("", "make test", 2, &falling), "....");
}

#[test]
fn shell_edits_count_and_are_halted() {
    let mut host = Host::new();
    run(&mut host, &same());
    host.shell("sed -i s/a/b/ src/export.py", 0, "");
    run(&mut host, &same()).silent();
    host.shell("python -c \"open('src/export.py', 'w').write('x')\"", 0, "");
    run(&mut host, &same()).warns("2 attempts");
    host.shell("echo y >> src/export.py && pytest", 1, &same()).warns(STALLED);
    host.shell("sed -i s/b/c/ src/export.py", 0, "").asks(STALLED);
}

#[test]
fn a_script_run_by_hand_is_a_test() {
    let crash = traceback("ValueError: the total of an empty cart is undefined");
    assert_eq!(story("", "python repro.py", 1, &[&crash; 4]), "..wH");
    let caught = "caught: the total of an empty cart is undefined";
    assert_eq!(story("", "python repro.py", 0, &[&crash, caught, caught, &crash]), "..wH");
    let logged = format!("{crash}\nrefused, as it should be");
    assert_eq!(story("", "python repro.py", 0, &[&logged; 4]), "....");
    let moving = ["a", "b", "c", "d"].map(|key| traceback(&format!("KeyError: '{key}'")));
    assert_eq!(story("", "python repro.py", 1, &moving), "....");
    assert_eq!(story("", "python repro.py", 0, &["0 errors, error rate 0"; 4]), "....");
}

#[test]
fn a_background_run_counts_when_its_notification_arrives() {
    let mut host = warned();
    edit(&mut host);
    let mut call = host.new_call("Bash", json!({ "command": "pytest", "run_in_background": true }));
    call["tool_response"] = json!({ "stdout": "", "backgroundTaskId": "b1" });
    host.event("PostToolUse", call.clone()).silent();
    let file = host.put(host.scratch.join("b1.output"), &same());
    let notification = format!(
        "<task-notification>\n<tool-use-id>{}</tool-use-id>\n<output-file>{}</output-file>\n\
         <status>failed</status>\n</task-notification>",
        call["tool_use_id"].as_str().unwrap(),
        file.display()
    );
    host.prompt(&notification).warns(STALLED);
    edit(&mut host).asks(STALLED);
}

#[test]
fn ten_megabytes_of_output_are_read_and_not_kept() {
    let noise = "tests/test_cart.py::test_many PASSED\n".repeat(290_000);
    let (mut sent, mut saved) = (warned(), warned());
    attempt(&mut sent, &(noise.clone() + &same())).warns(STALLED);
    assert!(sent.journal().len() < 50_000);

    let path = saved.put(saved.scratch.join("long.txt"), &(noise + &same()));
    let response = json!({ "stdout": "collecting ...", "persistedOutputPath": path });
    edit(&mut saved);
    let ran = |_: &_| Ok(Ran::Ok(response, String::new()));
    saved.call("Bash", json!({ "command": "pytest | cat" }), ran).unwrap().warns(STALLED);
}

#[test]
fn one_agent_may_edit_and_another_run_the_tests() {
    for (editor, tester) in [(Some("helper"), None), (None, Some("helper"))] {
        let mut host = warned();
        host.agent = editor.map(Into::into);
        edit(&mut host).allowed();
        host.agent = tester.map(Into::into);
        run(&mut host, &same()).warns(STALLED);
        host.agent = editor.map(Into::into);
        edit(&mut host).asks(STALLED);
    }
}

#[test]
fn a_subagent_in_its_own_worktree_has_its_own_loop() {
    let mut host = halted();
    host.sh("git worktree add -q .claude/worktrees/side");
    let main = host.cwd.clone();
    (host.cwd, host.agent) = (main.join(".claude/worktrees/side"), Some("helper".into()));
    attempt(&mut host, &same()).allowed().omits("fix-loop");
    attempt(&mut host, &pytest(&[], 6)).allowed().omits("fix-loop");
    (host.cwd, host.agent) = (main, None);
    edit(&mut host).asks(STALLED);
}

#[test]
fn a_halt_leaves_reading_searching_and_notes_open() {
    let mut host = halted();
    host.read("src/export.py").silent();
    host.bash("grep -rn def src; git status --short").allowed();
    host.shell("python -c 'import cart; print(cart.total([]))'", 0, "41").allowed();
    host.write("NOTES.md", "What was tried.\n").allowed();
    host.shell("pytest -q", 1, &same()).asks(STALLED);
    host.stop("I could not make test_total pass.").allowed();
}

#[test]
fn one_prompt_or_one_approval_gives_a_fresh_allowance() {
    let mut host = halted();
    host.prompt("Carry on.");
    has_a_fresh_allowance(&mut host);

    host.approves = true;
    edit(&mut host).asks(STALLED);
    host.approves = false;
    has_a_fresh_allowance(&mut host);
}

#[test]
fn only_the_user_resumes_it() {
    let mut host = halted();
    host.tool("CronCreate", json!({ "cron": "* * * * *", "prompt": "Carry on." }), "Scheduled.");
    host.prompt("Carry on.");
    host.prompt("<task-notification>\n<status>completed</status>\n</task-notification>");
    host.start("compact");
    edit(&mut host).asks(STALLED);
    edit(&mut host).asks(STALLED);
}

#[test]
fn unattended_the_agent_is_told_to_report_and_then_its_turn_is_ended() {
    let mut host = halted();
    host.attended = false;
    for _ in 0..2 {
        assert!(!edit(&mut host).asks("stop and report").ended_turn);
    }
    assert!(edit(&mut host).denies(STALLED).ended_turn);
}

#[test]
fn reflecting_is_suggested_once_and_only_after_a_stall() {
    let green = pytest(&[], 6);
    assert_eq!(standard(&[same(), same(), green.clone()]), "...");
    let mut host = halted();
    host.prompt("Try the rounding.");
    attempt(&mut host, &green).warns("/andon:reflect");
    attempt(&mut host, &green).omits("/andon:reflect");
}

#[test]
fn the_limit_can_be_set() {
    let config = "gates: { fix-loop: { stalled_attempts: 4 } }";
    assert_eq!(story(config, PYTEST, 0, &vec![same(); 5]), "...wH");
}

#[test]
fn strict_escalates_to_the_letter() {
    assert_eq!(strict(&[5, 4, 3].map(failing)), "..H", "iteration 3");
    assert_eq!(strict(&[5, 5].map(failing)), ".H", "not falling");
    assert_eq!(strict(&[5, 4, 0].map(failing)), "...", "mended in time");
    assert_eq!(strict(&[failing(5), pytest(&["test_tax::test_rate"], 19)]), ".H", "a new file");
    let cycle = "test_cart::test_total - ImportError: most likely due to a circular import";
    assert_eq!(strict(&[pytest(&[cycle], 5)]), "H", "architectural");
}

#[test]
fn strict_does_not_take_a_second_look_for_an_iteration() {
    let mut host = Host::with_config(STRICT);
    run(&mut host, &failing(5));
    attempt(&mut host, &failing(4)).allowed();
    run(&mut host, &failing(4)).omits("fix-loop");
    attempt(&mut host, &failing(3)).warns("iteration 3");
    host.prompt("Carry on.");
    attempt(&mut host, &failing(2)).allowed().omits("fix-loop");
}

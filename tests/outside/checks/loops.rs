//! What the loop gates make of compilers, waits and repeats.

use super::*;
use crate::host::Expect;

/// An edit and a run for each output. Gives whether any call was put to the user.
fn is_halted(command: &str, outputs: impl IntoIterator<Item = String>) -> bool {
    let mut host = project();
    outputs.into_iter().enumerate().any(|(guess, output)| {
        host.write("src/fee.ts", &format!("export const fee = {guess};\n")).asked
            || host.shell(command, 2, &output).asked
    })
}

#[test]
fn compile_errors_stall_only_while_they_stay_the_same() {
    let error = |file: usize| TYPE_ERROR.replace("fee", &format!("part{file}"));
    assert!(is_halted("npm run typecheck", (0..10).map(|_| error(0))));
    assert!(is_halted("npm run typecheck", (0..12).map(|run| error(run % 2))));
    assert!(!is_halted("npm run typecheck", (0..12).map(error)));
    assert!(!is_halted("npm run typecheck", (0..12).map(|run| (run..12).map(error).collect())));
}

#[test]
fn a_test_that_gets_further_each_time_is_no_stall() {
    let failure =
        |error: &str| format!("FAILED tests/test_a.py::test_a - {error}\n1 failed in 0.1s");
    let classes =
        ["NameError: a", "AttributeError: b", "TypeError: c", "KeyError: d", "assert 0 == 1"];
    assert!(!is_halted("pytest", classes.map(failure)));
    assert!(is_halted(
        "pytest",
        ["assert a", "assert b", "assert c", "assert d", "assert e"].map(failure)
    ));
}

#[test]
fn editing_a_reproduction_script_is_no_attempt() {
    let crash = "Traceback (most recent call last):\n  File \"repro.py\", line 2\nAssertionError";
    let red = "FAILED repro.py::test_bug - assert 0\n1 failed in 0.1s";
    for (command, output) in [("python repro.py", crash), ("pytest repro.py", red)] {
        let mut host = project();
        for version in 0..8 {
            host.write("repro.py", &format!("print({version})\nassert 0\n")).silent();
            host.shell(command, 1, output).silent();
        }
    }
}

#[test]
fn a_read_that_no_hook_sees_coming_ends_the_turn_at_twenty() {
    let mut host = project();
    assert_eq!((1..=20).find(|_| host.read("src/fee.ts").ended_turn), Some(20));
    host.prompt("read it again");
    assert!(!host.read("src/fee.ts").ended_turn);
}

#[test]
fn waiting_and_green_repeats_are_never_halted() {
    let waits: [&[(&str, i32, &str)]; 6] = [
        &[("kubectl wait --for=condition=ready pod/web", 1, "error: timed out")],
        &[("ssh box 'sleep 30; cat done'", 1, "cat: done: No such file or directory")],
        &[("sleep 5; pg_isready", 1, "rejecting connections")],
        &[("sleep 5", 0, ""), ("psql -c 'select 1'", 2, "the database is starting up")],
        &[("sleep 30", 0, ""), ("npm test", 1, RED)],
        &[("npm test", 0, GREEN)],
    ];
    for calls in waits {
        let mut host = project();
        for (line, code, output) in calls.iter().cycle().take(24) {
            host.shell(line, *code, output).allowed();
        }
    }
}

#[test]
fn no_wait_excuses_a_program_that_is_missing() {
    let mut host = project();
    let mut tries =
        (0..6).map(|_| host.shell("sleep 1; deployer", 127, "deployer: command not found"));
    assert!(tries.any(|heard| heard.asked));
}

#[test]
fn a_repeat_is_halted_only_if_nothing_new_is_seen_between() {
    for (screens, expected) in [("abcdefg", false), ("aaaaaaa", true)] {
        let mut host = project();
        let halted = screens.chars().any(|screen| {
            host.shell("adb shell input swipe 5 9 5 1", 0, "").asked
                || host.shell("adb exec-out uiautomator dump", 0, &screen.to_string()).asked
        });
        assert_eq!(halted, expected, "{screens}");
    }
}

#[test]
fn the_same_read_is_halted_after_twenty_in_a_row() {
    let mut host = project();
    (0..20).for_each(|_| _ = host.shell("git ls-files", 0, "src/fee.ts").allowed());
    host.shell("git ls-files", 0, "src/fee.ts").asks("20 times");
    host.shell("git status", 0, "clean").silent();
    host.shell("git ls-files", 0, "src/fee.ts").allowed();
}

//! What is read of tools that have no reader, and of those that only run others.

use andon_testlog::TestResult::{Green, Red, Unknown};
use andon_testlog::{closing, closing_totals, never_started, tasks};

macro_rules! capture {
    ($name:literal) => {
        include_str!(concat!("captures/", $name, ".txt"))
    };
}

#[test]
fn closing_lines_that_fail() {
    for text in [
        "2 failures",
        "BUILD FAILED",
        "make[2]: *** [Makefile:3: test] Error 2",
        "npm ERR! code ELIFECYCLE",
        "\u{2009}ELIFECYCLE\u{2009} Test failed.",
        "error: script \"x\" exited with code 1",
        "9 passed\nexit=1",
        "--- lint exit: 2 ---",
        "rc=2",
        "Passed: 9 tests\nFailed: 1 test",
        " >  NX   Running target test for 3 projects failed",
        "=== tests finished: 9 passed, 1 failed, in 0.2 seconds ===",
        capture!("pnpm"),
        capture!("turbo"),
        capture!("nx"),
        capture!("mise"),
        capture!("gh"),
        capture!("gh-piped"),
        capture!("pre-commit"),
    ] {
        assert_eq!(closing(text), Red, "{text}");
    }
}

#[test]
fn closing_lines_that_pass() {
    for text in [
        "0 failed",
        "9 passed\r\n",
        "10/10 tests passed",
        "BUILD SUCCESSFUL",
        "EXIT: 0",
        "lint\tpass\t4s\thttps://example.com\ndocs\tskipping\t0\thttps://example.com",
        capture!("turbo-green"),
        capture!("nx-green"),
        capture!("mise-green"),
    ] {
        assert_eq!(closing(text), Green, "{text}");
    }
}

#[test]
fn closing_lines_that_do_not_decide() {
    for text in [
        "",
        "0 passed, 0 failed",
        "9/10 passed",
        "3 of 5 tests passed",
        "2 failures\nexit=0",
        "9 passed\nValueError: no",
        "9 passed\n... [20 lines truncated] ...",
        "exit=124",
        "Exit code 1\nsomething",
        "retrying after 2 failures",
        "    print(\"2 failures\")",
        "    12\t    pass",
        "#!/bin/sh\nrun\nexit 0",
        "Finished in 1.2s",
        "lint\tpass\t4s\thttps://example.com\ne2e\tpending\t0\thttps://example.com",
    ] {
        assert_eq!(closing(text), Unknown, "{text}");
    }
}

#[test]
fn totals_need_a_count_of_tests() {
    for (text, totals) in [
        ("tests finished: 9 passed, 1 failed, 2 expected to fail, 1 exceptions", Some((9, 2))),
        ("Passed: 9\nFailed: 1\nexit=1", Some((9, 1))),
        ("10 tests, 1 failure, 2 skipped", Some((7, 1))),
        ("Parser: 4 passed, 0 failed", Some((4, 0))),
        ("2 errors", None),
        ("9/10 passed", None),
    ] {
        assert_eq!(closing_totals(text), totals, "{text}");
    }
}

#[test]
fn each_task_has_its_result() {
    let watched = "Refreshing checks status every 10 seconds.\n\na\tpending\t0\tu\na\tpass\t9s\tu";
    for (text, expected) in [
        (capture!("turbo"), "api#test Green, web#lint Red, web#test Green, api#lint Green"),
        (capture!("turbo-green"), "web#test Green, api#test Green"),
        ("a:x: cache miss, executing 1\nFailed:    b#x", "a#x Unknown, b#x Red"),
        (capture!("nx"), "web:lint Red, api:lint Green, api:test Green, web:test Green"),
        (capture!("mise"), "test Green, lint Red"),
        (capture!("prek"), "lint Red, fmt code Green, types Unknown"),
        (capture!("gh-piped"), "lint Red, unit tests Green, e2e Unknown"),
        (
            capture!("gh"),
            "CI/lint (pull_request) Red, CI/unit tests (pull_request) Green, \
             CI/e2e (pull_request) Unknown",
        ),
        (watched, "a Green"),
        ("+lint....Failed\n+[lint] ERROR task failed", ""),
    ] {
        let found: Vec<_> =
            tasks(text).iter().map(|(name, result)| format!("{name} {result:?}")).collect();
        assert_eq!(found.join(", "), expected);
    }
}

#[test]
fn tools_that_never_started() {
    for text in [
        "Exit code 127\nbash: line 1: pytest: command not found",
        "zsh:1: command not found: mvn",
        "> vitest run\nsh: 1: vitest: not found\n ELIFECYCLE  Test failed.",
        "[test] /usr/bin/python3: No module named pytest",
        "make: *** No rule to make target 'test'.  Stop.",
        "usage: pytest [options]\npytest: error: unrecognized arguments: --cov",
        "npm error could not determine executable to run",
        "service \"app\" is not running",
        "pytest : The term 'pytest' is not recognized as the name of a cmdlet",
        capture!("npm-unstarted"),
        capture!("turbo-unstarted"),
        capture!("mise-unstarted"),
        capture!("gradle-unstarted"),
    ] {
        assert!(never_started(text), "{text}");
    }
}

#[test]
fn tools_that_started() {
    for text in [
        "  File \"a.py\", line 1, in <module>\nModuleNotFoundError: No module named 'tide'",
        "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.",
        "bash: nvm: command not found\n2 failures",
        "error: unknown option '--x'\n3 passed in 0.10s",
        "docs/a.md:3:bash: pytest: command not found",
    ] {
        assert!(!never_started(text), "{text}");
    }
}

//! The runners that are read by code. `checks.rs` says where the captures are from.

mod common;

use andon_testlog::TestResult::{self, Green, Red, Unknown};
use andon_testlog::{Report, read};
use common::{capture, failures, wrap};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A capture, its runner, passed and failed, and each failure as `name path:line kind`.
type Case = (&'static str, &'static str, u32, u32, &'static [&'static str]);

const PYTEST: &[&str] = &[
    "test_tide.py::TideTest::test_falls test_tide.py:13 Assertion",
    "test_tide.py::TideTest::test_turns test_tide.py:16 Runtime",
];
const UNITTEST: &[&str] = &[
    "test_tide.TideTest.test_falls /project/test_tide.py:13 Assertion",
    "test_tide.TideTest.test_turns /project/test_tide.py:16 Runtime",
];
const NODE: &[&str] = &[
    "/project/chart.test.js /project/chart.test.js:1 Environment",
    "falls /project/tide.test.js:5 Assertion",
    "turns /project/tide.test.js:7 Runtime",
];
const RUST: &[&str] = &["falls src/lib.rs:5 Assertion", "turns src/lib.rs:9 Runtime"];
const JEST: &[&str] = &[
    "chart.test.js chart.test.js:1 Environment",
    "tide › falls tide.test.js:3 Assertion",
    "turns tide.test.js:5 Runtime",
];
const VITEST: &[&str] = &[
    "chart.test.js chart.test.js:1 Environment",
    "tide > falls tide.test.js:3 Assertion",
    "turns tide.test.js:5 Runtime",
];
const BUN: &[&str] = &[
    "bad.test.ts bad.test.ts:1 Compile",
    "chart.test.ts chart.test.ts:0 Environment",
    "tide > falls tide.test.ts:4 Assertion",
    "turns tide.test.ts:6 Runtime",
    "waits tide.test.ts:0 Timeout",
];
const GO: &[&str] =
    &["TestTide/falls tide_test.go:14 Assertion", "TestTurns /project/tide_test.go:20 Runtime"];

const RED: &[Case] = &[
    ("bun", "bun", 1, 5, BUN),
    ("cargo", "cargo", 1, 2, RUST),
    ("django", "django", 1, 2, UNITTEST),
    ("go", "go", 2, 2, GO),
    ("jest", "jest", 1, 3, JEST),
    ("junit", "junit", 1, 2, UNITTEST),
    ("nextest", "nextest", 1, 2, RUST),
    ("node-spec", "node-test", 1, 3, NODE),
    ("node-tap", "node-test", 1, 3, NODE),
    ("pytest", "pytest", 1, 2, PYTEST),
    ("pytest-native", "pytest", 1, 2, PYTEST),
    ("rustc", "rustc", 0, 1, &[" src/lib.rs:1 Compile"]),
    ("tape", "tap", 1, 1, &["falls /project/t.js:3 Assertion"]),
    ("tsc", "tsc", 0, 1, &[" tide.ts:1 Compile", " tide.ts:2 Compile"]),
    ("unittest", "unittest", 1, 2, UNITTEST),
    ("vitest", "vitest", 1, 3, VITEST),
];

const CARGO_OK: &str = "running 2 tests\n..\ntest result: ok. 2 passed; 0 failed; 0 ignored\n";

fn totals(text: &str) -> (TestResult, Option<u32>, Option<u32>) {
    let report = read(text);
    (report.result, report.passed, report.failed)
}

#[test]
fn reads_each_runner() {
    for &(name, runner, passed, failed, expected) in RED {
        let report = read(&capture(name));
        assert_eq!(report.runner, Some(runner), "{name}");
        assert_eq!(totals(&capture(name)), (Red, Some(passed), Some(failed)), "{name}");
        assert_eq!(failures(&report), expected, "{name}");
        assert!(report.failures.iter().all(|failure| !failure.message.is_empty()), "{name}");
    }
}

#[test]
fn terminals_and_wrappers_change_nothing() {
    let wrappings = [
        ("", "\r"),
        ("\x1b[1;31m", "\x1b[0m"),
        ("building 40%\r\x1b[K", ""),
        ("[test] ", ""),
        ("@acme/web:test: ", ""),
        ("packages/web test: ", ""),
        ("web-1  | ", ""),
        ("17:", ""),
    ];
    for (name, ..) in RED {
        let text = capture(name);
        for (before, after) in wrappings {
            let wrapped = format!("\u{feff}Exit code 1\n{}", wrap(&text, before, after));
            assert_eq!(read(&wrapped), read(&text), "{name} under {before:?}");
        }
    }
}

#[test]
fn interleaved_tasks_are_read_apart() {
    let (a, b) = (wrap(&capture("pytest"), "[a] ", ""), wrap(&capture("pytest-green"), "[b] ", ""));
    let mut b = b.split_inclusive('\n');
    let mixed: String = a.split_inclusive('\n').flat_map(|a| [a, b.next().unwrap_or("")]).collect();
    assert_eq!(totals(&mixed), (Red, Some(2), Some(2)));
    assert_eq!(failures(&read(&mixed)), PYTEST);
}

#[test]
fn runs_add_up_and_a_later_pass_hides_nothing() {
    for &(name, _, passed, failed, _) in RED {
        let text = capture(name);
        let twice = totals(&format!("{text}\n{text}"));
        if passed > 0 {
            assert_eq!(twice, (Red, Some(passed * 2), Some(failed * 2)), "{name}");
        }
        for (green, more) in [(capture("pytest-green"), 1), (CARGO_OK.into(), 2)] {
            let both = totals(&format!("{text}\n{green}"));
            assert_eq!(both, (Red, Some(passed + more), Some(failed)), "{name}");
        }
    }
}

#[test]
fn green_needs_a_finished_run_with_a_pass() {
    for (text, passed) in [
        ("3 passed, 1 xfailed in 0.10s", Some(3)),
        ("Ran 3 tests in 0.1s\n\nOK (skipped=1)", Some(2)),
        (CARGO_OK, Some(2)),
        ("     Summary [   0.1s] 2 tests run: 2 passed, 0 skipped", Some(2)),
        ("Tests:       2 passed, 2 total", Some(2)),
        (" Test Files  1 passed (1)\n      Tests  2 passed | 1 todo (3)", Some(2)),
        ("ℹ pass 2\nℹ fail 0", Some(2)),
        (" 2 pass\n 0 fail", Some(2)),
        ("1..2\nok 1 a\nnot ok 2 b # TODO later", Some(1)),
        ("?   \tx/a\t[no test files]\nok  \tx/b\t(cached)", None),
        ("DONE 3 tests, 1 skipped in 0.2s", Some(2)),
        ("<testsuite>\n<testcase name=\"a > b\"/>\n</testsuite>", Some(1)),
    ] {
        assert_eq!(totals(text), (Green, passed, Some(0)), "{text}");
    }
}

#[test]
fn no_tests_is_not_green() {
    for text in [
        "no tests ran in 0.01s",
        "2 skipped in 0.01s",
        "Ran 0 tests in 0.000s\n\nOK",
        "test result: ok. 0 passed; 0 failed; 4 filtered out",
        "ok  \tx/a\t0.002s [no tests to run]",
        "No tests found, exiting with code 1",
        "TAP version 13\n1..0",
    ] {
        assert_eq!(totals(text), (Unknown, Some(0), Some(0)), "{text}");
    }
}

#[test]
fn a_cut_run_that_passes_so_far_is_unknown() {
    for text in [
        format!("{CARGO_OK}running 3 tests\ntest a ... ok"),
        format!("{CARGO_OK}... [20000 characters truncated] ...\n{CARGO_OK}"),
        "ok  \tx/a\t0.1s\n... [269 lines truncated] ...".into(),
        "ok  \tx/a\t0.1s\n=== RUN   TestB".into(),
        "1..3\nok 1 a\nok 2 b".into(),
        "      Tests  2 passed (2)\n   Start at  08:00:00".into(),
        "=== test session starts ===\n!!! KeyboardInterrupt !!!\n=== 2 passed in 1.0s ===".into(),
    ] {
        assert_eq!(totals(&text), (Unknown, None, None), "{text}");
    }
}

#[test]
fn filtered_output_keeps_what_it_still_says() {
    for (text, failed, expected) in [
        ("FAILED a.py::test_x[a b] - KeyError: 1", None, "a.py::test_x[a b] a.py:0 Runtime"),
        (
            "40: FAIL  a.test.ts > x\n90:      Tests  1 failed (1)",
            Some(1),
            "x a.test.ts:0 Assertion",
        ),
        (
            " ❯ a.test.ts:2:3\n  1| it('x', () => {\n  Tests  1 failed (1)",
            Some(1),
            "x a.test.ts:2 Assertion",
        ),
        ("running 1 test\ntest x ... ", None, "x :0 Timeout"),
        ("# x/a\na/b.go:4:2: undefined: c\nFAIL\tx/a [build failed]", Some(1), " a/b.go:4 Compile"),
        (
            "=== FAIL: a TestX (0.00s)\n    a_test.go:3: got 1\nDONE 2 tests, 1 failure in 0.1s",
            Some(1),
            "TestX a/a_test.go:3 Assertion",
        ),
    ] {
        let report = read(text);
        assert_eq!((report.result, report.failed), (Red, failed), "{text}");
        assert_eq!(failures(&report), [expected]);
    }
    assert_eq!(totals("FAIL\tx/a\t0.1s\nFAIL"), (Red, None, None));
    assert_eq!(totals("ok  \tx/b\t0.1s\nFAIL"), (Red, None, None));
}

#[test]
fn a_session_that_a_test_printed_is_not_counted() {
    let inner = capture("pytest");
    let text = format!(
        "=== test session starts ===\n=== PASSES ===\n___ test_plugin ___\n\
         --- Captured stdout call ---\n{inner}=== 1 passed in 0.3s ===\n"
    );
    assert_eq!(totals(&text), (Green, Some(1), Some(0)));
}

#[test]
fn ordinary_output_is_no_runners() {
    for text in [
        "",
        "FAIL",
        "FAIL: the widget (left) is not checked",
        "ERROR connection lost - retrying\nerror: pathspec 'x' did not match",
        "All 12 checks passed in 3s\nok\nOK",
        "    assert \"2 passed in 0.1s\" in output",
        "@@ -1,3 +1,3 @@\n \n       Tests  2 passed (2)\n-1 failed in 0.1s\n+1 passed in 0.1s",
        "warning: unused variable\n --> src/a.rs:1:1",
    ] {
        assert_eq!(read(text), Report::default(), "{text}");
    }
}

#[test]
fn failures_are_capped_and_totals_are_not() {
    let tap: String = (1..=1000).map(|number| format!("not ok {number} test {number}\n")).collect();
    let tsc: String =
        (1..=1000).map(|number| format!("f{number}.ts(1,1): error TS1005: no\n")).collect();
    for text in [tap + "1..1000", tsc] {
        let report = read(&text);
        assert_eq!((report.failed, report.failures.len()), (Some(1000), 200));
    }
}

#[test]
fn no_head_or_tail_of_a_red_run_is_green() {
    for (name, ..) in RED {
        let text = capture(name);
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        for cut in 0..lines.len() {
            assert_ne!(read(&lines[..cut].concat()).result, Green, "{name}, first {cut}");
            assert_ne!(read(&lines[cut..].concat()).result, Green, "{name}, from {cut}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        cases: 600,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_red_run_cut_anywhere_is_never_green(case in 0..RED.len(), a in 0.0..1.0, b in 0.0..1.0) {
        let text = capture(RED[case].0);
        let at = |share: f64| text.floor_char_boundary((share * text.len() as f64) as usize);
        let (head, tail) = (&text[..at(f64::min(a, b))], &text[at(f64::max(a, b))..]);
        prop_assert_ne!(read(head).result, Green);
        let cut = format!("{head}\n... [9 characters truncated] ...\n{tail}");
        prop_assert_ne!(read(&cut).result, Green);
    }

    #[test]
    fn scrambled_output_gives_a_consistent_report(
        picks in prop::collection::vec((0..RED.len(), 0..90_usize, 0..120_usize, "[\r\x1b:é\n]?"), 0..40),
    ) {
        let mut text = String::new();
        for (case, line, length, noise) in picks {
            let capture = capture(RED[case].0);
            text.extend(capture.lines().cycle().nth(line).unwrap_or("").chars().take(length));
            text.extend([&noise, "\n"]);
        }
        let report = read(&text);
        let has_failed = report.failed > Some(0) || !report.failures.is_empty();
        prop_assert!(!has_failed || report.result == Red);
        prop_assert!(andon_testlog::crash(&text).is_none_or(|failure| failure.name.is_none()));
    }
}

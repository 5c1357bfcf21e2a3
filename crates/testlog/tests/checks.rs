//! `captures/` holds what real tools printed for small projects. These are model-written, after
//! published output: `cypress`, `dart`, `gh`, `gh-piped`, `go`, `pest`, `swift-testing`, `swiftc`
//! and `xctest`.

mod common;

use andon_shell::checks::CheckKind::{self, Build, Format, Lint, Tests, Types};
use andon_shell::checks::Stack;
use andon_testlog::TestResult::{self, Green, Red, Unknown};
use andon_testlog::{Report, closing, closing_totals, never_started, read, read_each, tasks};
use common::{capture, failures, wrap};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `capture | kind | passed | failed`, then its failures as `name path:line kind`.
const RED: &str = include_str!("red.txt");

/// Captures, what they check, and how many tests passed.
const GREEN: &[(&str, CheckKind, Option<u32>)] = &[
    ("ctest deno dotnet gtest jasmine minitest mocha", Tests, Some(1)),
    ("exunit maven phpunit playwright rspec", Tests, Some(6)),
    ("gradle", Tests, None),
    ("biome clippy eslint golangci rubocop ruff", Lint, None),
    ("mypy pyright", Types, None),
    ("black prettier ruff-format", Format, None),
    ("gradle maven", Build, None),
];

fn red() -> impl Iterator<Item = (&'static str, &'static str)> {
    RED.split("\n\n").map(|case| (case.split(' ').next().expect("a name"), case.trim_end()))
}

fn green() -> impl Iterator<Item = (String, CheckKind, Option<u32>)> {
    GREEN.iter().flat_map(|&(names, check, passed)| {
        names.split(' ').map(move |name| (capture(&format!("{name}-green")), check, passed))
    })
}

fn of(text: &str, check: CheckKind) -> Report {
    read_each(text).into_iter().find(|report| report.check == check).unwrap_or_default()
}

fn results(text: &str) -> Vec<(CheckKind, TestResult)> {
    read_each(text).iter().map(|report| (report.check, report.result)).collect()
}

/// Every text that `head` or `tail` could leave.
fn cuts(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    (0..lines.len()).flat_map(|cut| [lines[..cut].concat(), lines[cut..].concat()]).collect()
}

#[test]
fn reads_each_tools_failures() {
    for (name, expected) in red() {
        let mut reports = read_each(&capture(name));
        reports.retain(|report| report.result == Red);
        let [report] = reports.as_slice() else { panic!("{name}: {reports:?}") };
        let count = |count: Option<u32>| count.map_or("-".into(), |count| count.to_string());
        let (passed, failed) = (count(report.passed), count(report.failed));
        let mut lines = vec![format!("{name} | {:?} | {passed} | {failed}", report.check)];
        lines.extend(failures(report).iter().map(|failure| failure.trim().to_owned()));
        assert_eq!(lines.join("\n"), expected);
        let has_messages = report.failures.iter().all(|failure| !failure.message.is_empty());
        assert!(has_messages || report.check == Format, "{name}");
        assert_eq!(read(&capture(name)).result, Red, "{name}");
    }
}

#[test]
fn reads_each_tools_pass() {
    for (text, check, passed) in green() {
        let report = of(&text, check);
        assert_eq!(
            (report.result, report.passed, report.failed),
            (Green, passed, Some(0)),
            "{text}"
        );
    }
    for (name, check) in [("biome-ok", Lint), ("ruff-fixed", Lint), ("dotnet-built", Build)] {
        assert_eq!(results(&capture(name)), [(check, Green)], "{name}");
    }
}

#[test]
fn a_run_of_no_tests_has_no_result() {
    let names =
        "ctest deno dotnet exunit gradle gtest jasmine minitest mocha phpunit playwright rspec";
    let captures = names.split(' ').map(|name| capture(&format!("{name}-none")));
    let others = [
        &capture("gradle-nomatch"),
        "no tests ran in 0.01s",
        "?   \tx/a\t[no test files]",
        "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored",
        "No test files found, exiting with code 1",
        "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS",
    ];
    for text in captures.chain(others.map(str::to_owned)) {
        let report = read(&text);
        assert_eq!((report.result, report.ran_nothing), (Unknown, true), "{text}");
        assert!(of(&text, Tests).ran_nothing, "{text}");
        assert_ne!(closing(&text), Green, "{text}");
    }
    let one_of_two = format!("> Task :a:test\n{}", capture("gradle-none"));
    assert_eq!(read(&one_of_two).result, Green);
}

#[test]
fn each_check_has_its_own_report() {
    let text = ["ruff-green", "mypy", "pytest-green"].map(capture).concat();
    assert_eq!(results(&text), [(Tests, Green), (Lint, Green), (Types, Red)]);
    assert!(read_each(&text).iter().all(|report| report.stack == Some(Stack::Python)));
    assert_eq!(read(&text).result, Red);
    assert_eq!(of(&["ruff-green", "eslint"].map(capture).concat(), Lint).stack, None);
}

#[test]
fn a_compilers_words_in_a_passing_test_break_nothing() {
    for text in [
        "=== test session starts ===\na.c:1:2: error: no\n=== 3 passed in 0.1s ===",
        "=== RUN   TestA\na.go:1:2: no\n--- PASS: TestA (0.00s)\nok  \tx/a\t0.1s",
    ] {
        assert_eq!(results(text), [(Tests, Green)], "{text}");
    }
}

#[test]
fn passes_in_forms_with_no_capture() {
    for (text, passed) in [
        ("00:01 +12 ~1: All tests passed!", 12),
        ("  Tests:    2 passed (10 assertions)", 2),
        ("    ✔  All specs passed!    00:02    3    3    -    -    -", 3),
        ("\t Executed 4 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds", 4),
        ("✔ Test run with 3 tests in 1 suite passed after 0.002 seconds.", 3),
        ("Tests: 5, Assertions: 9, PHPUnit Deprecations: 1, Skipped: 1.", 4),
        ("Test summary: total: 3, failed: 0, succeeded: 3, skipped: 0, duration: 1.0s", 3),
    ] {
        let report = read(text);
        assert_eq!((report.result, report.passed), (Green, Some(passed)), "{text}");
    }
}

#[test]
fn a_text_too_long_to_read_is_not_green() {
    let text = "\n".repeat(300_000) + &capture("rspec-green");
    assert_eq!(read(&text).result, Unknown);
}

#[test]
fn a_build_that_passed_is_no_run_of_tests() {
    assert_eq!(read(&capture("dotnet-built")), Report::default());
}

#[test]
fn one_packages_pass_does_not_speak_for_the_rest() {
    let passed = "a:test: cache miss, executing 1\na:test:   2 passing (3ms)\n";
    let ending = |done| format!("{passed}\n Tasks:    {done} successful, 2 total\n");
    assert_eq!(read(&ending(2)).result, Green);
    assert_eq!(read(&(ending(1) + "Failed:    b#test")).result, Unknown);
    assert_eq!(read(passed).result, Unknown);
}

#[test]
fn terminals_and_wrappers_change_nothing() {
    let wrappings =
        [("", "\r"), ("\x1b[31m", "\x1b[0m"), ("[x] ", ""), ("web:x: ", ""), ("app-1  | ", "")];
    for text in red().map(|(name, _)| capture(name)).chain(green().map(|(text, ..)| text)) {
        for (before, after) in wrappings {
            assert_eq!(read_each(&wrap(&text, before, after)), read_each(&text), "{before}{text}");
        }
    }
}

#[test]
fn no_head_or_tail_gives_the_wrong_result() {
    for (name, _) in red() {
        let text = capture(name);
        let red = read_each(&text).into_iter().find(|report| report.result == Red).expect("red");
        // ESLint's totals are those of a pass until the line about the limit.
        for cut in cuts(&text).into_iter().filter(|_| name != "eslint-max") {
            assert_ne!(of(&cut, red.check).result, Green, "{name}:\n{cut}");
            assert_ne!(closing(&cut), Green, "{name}:\n{cut}");
        }
    }
    for cut in green().flat_map(|(text, ..)| cuts(&text)) {
        assert_ne!(read(&cut).result, Red, "{cut}");
        assert_ne!(closing(&cut), Red, "{cut}");
    }
}

#[test]
fn quoted_output_is_no_run() {
    let quotes = [("+", ""), ("-", ""), ("    \"", "\","), ("// ", ""), ("docs/a.md:7:", "")];
    for text in red().map(|(name, _)| capture(name)).chain(green().map(|(text, ..)| text)) {
        let hunk = format!("@@ -1,9 +1,9 @@\n{}", wrap(&text, " ", ""));
        for quoted in quotes.iter().map(|(before, after)| wrap(&text, before, after)).chain([hunk])
        {
            assert_eq!((results(&quoted), closing(&quoted)), (vec![], Unknown), "{quoted}");
        }
    }
}

#[test]
fn a_go_tests_file_is_in_its_packages_folder() {
    for (package, path) in [
        ("github.com/owner/sea/v2/tide", "tide/a_test.go"),
        ("example.com/sea", "a_test.go"),
        ("sea/internal/tide", "internal/tide/a_test.go"),
    ] {
        let text = format!("--- FAIL: TestA (0.00s)\n    a_test.go:3: no\nFAIL\t{package}\t0.1s");
        assert_eq!(read(&text).failures[0].path.as_deref(), Some(path));
    }
}

#[test]
fn tap_and_junit_in_their_rarer_forms() {
    for (text, result, passed, names) in [
        ("1..2\nok\nnot ok - falls", Red, Some(1), "falls"),
        ("1..2\nok - a\nnot ok 2 b #TODO", Green, Some(1), ""),
        ("1..1\nnot ok 1 a \\# TODO list", Red, Some(0), "a # TODO list"),
        ("1..2\nok 1\nbail out! no database", Red, None, ""),
        ("ok\nnot ok", Unknown, None, ""),
        (
            "<testsuite name='s'><testcase name='a'/><error message='x'/></testsuite>",
            Red,
            Some(1),
            "s",
        ),
        (
            "<testsuite><testcase name='a > \"b'><failure/></testcase></testsuite>",
            Red,
            Some(0),
            "a > \"b",
        ),
    ] {
        let report = read(text);
        let found: String = report.failures.iter().flat_map(|one| one.name.as_deref()).collect();
        assert_eq!((report.result, report.passed, &*found), (result, passed, names), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        cases: 400,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scrambled_output_gives_consistent_answers(
        picks in prop::collection::vec((0..99_usize, 0..60_usize, 0..150_usize, "[\r\x1b:é9\n]?"), 0..40),
    ) {
        let mut text = String::new();
        for (case, line, length, noise) in picks {
            let capture = capture(red().nth(case % red().count()).expect("a case").0);
            text.extend(capture.lines().cycle().nth(line).unwrap_or("").chars().take(length));
            text.extend([&noise, "\n"]);
        }
        for report in read_each(&text) {
            let has_failed = report.failed > Some(0) || !report.failures.is_empty();
            prop_assert!(!has_failed || report.result == Red);
            prop_assert!(report.result != Red || closing(&text) != Green);
            prop_assert!(report.failures.is_empty() || !never_started(&text));
        }
        prop_assert!(tasks(&text).iter().all(|(name, _)| !name.is_empty()));
        prop_assert!(closing_totals(&text).is_none_or(|(_, failed)| failed == 0 || closing(&text) != Green));
    }
}

/// The texts are model-written, after published output.
#[test]
fn other_forms_of_totals() {
    let parallel = "9 examples, 1 failure\n\n4 examples, 0 failures\n\n13 examples, 1 failure\n\nTook 3 seconds";
    let finished = "Finished in 0.1 seconds (0.05s async, 0.05s sync)\n\n";
    for (text, passed, failed) in [
        (parallel, 12, 1),
        (&format!("{finished}Result: 9 passed (2 doctests, 7 tests), 1 skipped"), 9, 0),
        (&format!("{finished}Result: 7/9 passed\nFailed: 2 tests"), 7, 2),
        ("Result: 6/9 passed (1/2 doctests, 5/7 tests)\nFailed: 1 doctest, 2 tests", 6, 3),
        (
            "3 tests, 3 assertions, 1 failures, 0 errors, 0 pendings, 0 omissions, 0 notifications",
            2,
            1,
        ),
        ("test cases:  5 |  3 passed | 2 failed\nassertions: 12 | 10 passed | 2 failed", 3, 2),
        (
            "[doctest] test cases: 5 | 5 passed | 0 failed | 1 skipped\n[doctest] assertions: 9 |",
            5,
            0,
        ),
        ("All tests passed (12 assertions in 5 test cases)", 5, 0),
        ("TOTAL: 2 FAILED, 10 SUCCESS", 10, 2),
        ("[info] Tests: succeeded 10, failed 2, canceled 0, ignored 0, pending 0", 10, 2),
    ] {
        let report = read(text);
        let result = if failed == 0 { Green } else { Red };
        assert_eq!(
            (report.result, report.passed, report.failed),
            (result, Some(passed), Some(failed)),
            "{text}"
        );
    }
}

#[test]
fn other_forms_of_failures() {
    let maven = "[ERROR] Errors: \n[ERROR]   AppTest.loads » IllegalState no context\n\
        [ERROR] Tests run: 9, Failures: 0, Errors: 1, Skipped: 0";
    for (text, check, message) in [
        (maven, Tests, "IllegalState no context"),
        ("Failed to compile.\n\n./a.tsx:12:5\nType error: No 'x'.", Build, "No 'x'."),
        (
            "/p/A.svelte:1:2\nError: No 'x'.\n\nsvelte-check found 1 error and 0 warnings",
            Types,
            "No 'x'.",
        ),
    ] {
        let report = of(text, check);
        let messages: Vec<_> = report.failures.iter().map(|failure| &failure.message).collect();
        assert_eq!(report.result, Red, "{text}");
        assert_eq!(messages, [message]);
    }
    assert_eq!(results("✔ No ESLint warnings or errors"), [(Lint, Green)]);
    assert_eq!(results("2 issues found. (ran in 1.2s)"), [(Lint, Red)]);
}

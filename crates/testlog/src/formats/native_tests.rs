//! The test runners of Java, .NET, C++ and Swift.

use andon_shell::checks::CheckKind::Tests;
use andon_shell::checks::Stack::{C, Dotnet, Jvm, Swift};

use super::Role::*;
use super::{Format, Rule, tool};

const JAVA_CALL: Rule = (Frame, " at {name}({path}:{line})");

pub(super) const ALL: &[Format] = &[
    Format {
        signs: &[
            // Each class has a line like the totals, but with its time.
            (Failed, "{[ERROR] |}Tests run: {_} <<< {FAILURE|ERROR}!{_}"),
            (Start, "{[INFO] |[WARNING] |}Tests run: {_}, Time elapsed: {_}"),
            (Totals, "{[INFO] |[WARNING] |[ERROR] |}Tests run: {total}, {counts}"),
            (Start, "{[INFO] |}T E S T S"),
            (Failure, "[ERROR] {name} {-- |}Time elapsed: {_}<<< {FAILURE|ERROR}!"),
            (NoTests, "[INFO] {Tests are skipped|No tests to run}."),
            (NoMatch, "[ERROR] Failed to execute goal {_}: No tests {were executed|matching}{_}"),
            (Failed, "[ERROR] Failed to execute goal {_}: There are test failures{_}"),
        ],
        details: &[
            (Start, "[INFO] Building {_} [{n}/{n}]"),
            (Finish, "[INFO] BUILD SUCCESS"),
            (Recap, "[ERROR] {name}:{line}{->|}{_} {» |}{message}"),
            (Recap, "[ERROR]  {name} » {message}"),
            JAVA_CALL,
        ],
        endings: "java, kt, scala, groovy",
        ..tool("maven", Tests, Jvm)
    },
    Format {
        signs: &[
            (Totals, "{total} test{s|} completed, {counts}"),
            (Ran, "> Task {_}:{test|jvmTest|integrationTest}{ UP-TO-DATE| FROM-CACHE|}"),
            (Ran, "> Task {_}:test{word}UnitTest{ UP-TO-DATE| FROM-CACHE|}"),
            (NoTests, "> Task {_}:test {NO-SOURCE|SKIPPED}"),
            (NoMatch, " > No tests found for given includes: {_}"),
            (Failed, "> Task {_}{:test|Test} FAILED"),
            (Failed, "> There were failing tests.{_}"),
        ],
        details: &[
            (Finish, "BUILD SUCCESSFUL in {_}"),
            (Noise, "{> Task|BUILD} {_}"),
            (Failure, "{name} FAILED"),
            JAVA_CALL,
            (Message, " {message} at {path}:{line}"),
        ],
        ..tool("gradle", Tests, Jvm)
    },
    Format {
        signs: &[
            (Totals, "{Passed|Failed|Skipped}! - {counts}, Duration: {_}"),
            // The SDK speaks a dozen languages, with the counts in one order.
            (Totals, "{title}!{_} {failed}{,|.|、|，}{_} {passed}{,|.|、|，}{_}.dll ({_})"),
            (Totals, "Test summary: {counts}{,|;} duration: {_}"),
            (Totals, "Test run summary: {_}\n total: {n}\n failed: {failed}\n succeeded: {passed}"),
            (Totals, "Total tests: {n}\n Passed: {passed}\n Failed: {failed}"),
            (Totals, "Total tests: {n}\n Failed: {failed}"),
            (Totals, "Total tests: {n}\n Passed: {passed}\n {Skipped|Total time}: {_}"),
            (Failed, "Test Run {Failed|Aborted}."),
            (Failed, "The active test run was aborted.{_}"),
            (Start, "Starting test execution, please wait..."),
            (NoTests, "No test {is available in|matches the given testcase filter} {_}"),
            (Failure, " Failed {name} [{< |}{n} {ms|s|m}{_}]"),
        ],
        details: &[
            (Failure, " {Neúspěšné|Con error|Échoué|Non superato|Fehler|失敗|失败} {name} [{_}s]"),
            (Failure, " {실패|Niepowodzenie|Com falha|Не пройден|Başarısız} {name} [{_}s]"),
            (Frame, " {_}{:|：}\n at {_} in {path}:line {line}"),
            (Message, " {_}{:|：}\n {message}"),
            (Frame, " at {_} in {path}:line {line}"),
        ],
        ..tool("dotnet", Tests, Dotnet)
    },
    Format {
        signs: &[
            (Start, "[==========] Running {n} test{_}"),
            (Totals, "[ PASSED ] {passed} test{s|}."),
            (Totals, "[ FAILED ] {failed} test{s|}, listed below:"),
            (Recap, "[ FAILED ] {name}, where {_}"),
            (Recap, "[ FAILED ] {name} ({n} ms)"),
            (Recap, "[ FAILED ] {name}"),
            (Failed, " {n} FAILED TEST{S|}"),
        ],
        details: &[
            (Context, "[ RUN ] {name}"),
            (Failure, "{path}:{line}: Failure"),
            (Failure, "unknown file: Failure"),
            (Message, "Expected equality of these values:\n {_}\n {_}"),
        ],
        ..tool("gtest", Tests, C)
    },
    Format {
        signs: &[
            (Totals, "{[doctest] |}test cases: {n} | {counts}\n{[doctest] |}assertions: {_}"),
            (Totals, "All tests passed ({n} assertion{s|} in {passed} test case{s|})"),
        ],
        ..tool("catch2", Tests, C)
    },
    Format {
        signs: &[(Totals, "[info] Tests: succeeded {passed}, failed {failed}, {_}")],
        ..tool("scalatest", Tests, Jvm)
    },
    Format {
        signs: &[
            (Totals, "{n}% tests passed, {failed} tests failed out of {total}"),
            (Totals, "100% tests passed out of {total}"),
            (Start, "Test project {word}"),
            (NoTests, "No tests were found!!!"),
            (Failed, "{Errors while running CTest|The following tests FAILED:}"),
            (Failed, " {n}/{n} Test #{n}: {_}***{Failed|Timeout|Exception}{_}"),
        ],
        details: &[
            (Noise, " {n} - {_} ({Skipped|Disabled}){_}"),
            (Failure, " {n} - {name} ({message}){_}"),
        ],
        quotes: "gtest",
        ..tool("ctest", Tests, C)
    },
    Format {
        signs: &[
            (Start, "Test Suite '{All|Selected} tests' started at {_}"),
            (Totals, "Test Suite '{All|Selected} tests' {_}\n Executed {counts} ({n} unexp{_}"),
            (Subtotals, " Executed {counts} ({n} unexpected) in {_}"),
            (Failure, "{path}:{line}: error: -[{name}] : {message}"),
            (Failure, "{path}:{line}: error: {name} : {message}"),
            (Recap, "Test {C|c}ase '{-[|}{name}{]|}' failed {_}"),
            (Passed, "** TEST {EXECUTE |}SUCCEEDED **"),
            (Failed, "** TEST {EXECUTE |}FAILED **"),
        ],
        endings: "swift, m, mm",
        ..tool("xctest", Tests, Swift)
    },
    Format {
        // On macOS the marks are SF Symbols.
        signs: &[
            (Start, "{◇|\u{1007c8}} Test run started."),
            (Totals, "{✔|✘|\u{10105b}|\u{100882}} Test run with {total} test{_} passed after {_}"),
            (Failed, "{✘|\u{100884}} Test run with {n} test{_} failed after {_}"),
            (
                Failure,
                "{✘|\u{100884}} Test {name} recorded an issue{_} at {path}:{line}:{n}: {message}",
            ),
        ],
        ..tool("swift-testing", Tests, Swift)
    },
];

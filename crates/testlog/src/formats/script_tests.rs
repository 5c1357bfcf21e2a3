//! The test runners of Ruby, PHP, Elixir, Dart and JavaScript.

use andon_shell::checks::CheckKind::Tests;
use andon_shell::checks::Stack::{Dart, Elixir, JavaScript, Php, Ruby};

use super::Role::*;
use super::{Format, Rule, tool};

const CALL: Rule = (Frame, " at {_}({path}:{line}:{n})");
const BARE_CALL: Rule = (Frame, " at {async |}{path}:{line}:{n}");

pub(super) const ALL: &[Format] = &[
    Format {
        signs: &[
            (Totals, "{total} example{s|}, {failed} failure{_}, {failed} error{s|} occurred {_}"),
            (GrandTotals, "{total} example{s|}, {counts}\n\nTook {n} second{_}"),
            (Totals, "{total} example{s|}, {counts}"),
            (Recap, "rspec {path}:{line} # {name}"),
            (Recap, "rspec {'|}{path}[{word} # {name}"),
            (Failure, "An error occurred while loading {path}."),
        ],
        details: &[
            (Aside, "Pending: {_}"),
            (Resume, "Failures:"),
            (Failure, " {n}) {name}"),
            (Noise, " Failure/Error: {_}"),
            (Message, " SyntaxError:\n {path}:{line}: {_}"),
            (Message, " expected: {_}\n got: {_}"),
            (Message, " {word}:\n {_}"),
            (Frame, " # {path}:{line}{_}"),
        ],
        ..tool("rspec", Tests, Ruby)
    },
    Format {
        signs: &[
            (Totals, "{total} runs, {n} assertions, {counts}"),
            (Totals, "{total} tests, {n} assertions, {counts}"),
            (Start, "# Running:"),
            (Failure, " {n}) Failure:\n{name} [{path}:{line}]:"),
            (Failure, "Failure:\n{name} [{path}:{line}]:"),
        ],
        details: &[
            (Failure, " {n}) Error:\n{name}:"),
            (Failure, "Error:\n{name}:"),
            (Message, "Expected: {_}\n Actual: {_}"),
            (Frame, " {path}:{line}:in {_}"),
        ],
        ..tool("minitest", Tests, Ruby)
    },
    Format {
        signs: &[
            (Totals, "OK ({total} test{s|}, {n} assertion{s|})"),
            (Totals, "Tests: {total}, Assertions: {n}."),
            (Totals, "Tests: {total}, Assertions: {n}, {counts}"),
            (Start, "PHPUnit {word} by Sebastian Bergmann{_}"),
            (NoTests, "No tests executed!"),
        ],
        details: &[
            (Resume, "There {was|were} {n} {error|failure}{s|}:"),
            (Aside, "There {was|were} {n} {_}:"),
            (Aside, "{n} test{s|} triggered {_}:"),
            (Failure, "{n}) {name}"),
            (Frame, "{path}:{line}"),
        ],
        ..tool("phpunit", Tests, Php)
    },
    Format {
        signs: &[
            (Totals, " Tests: {counts} ({n} assertion{s|})"),
            (NoTests, " INFO No tests found."),
        ],
        details: &[
            (Failure, " FAILED {name}  {_}"),
            (Failure, " FAILED {name}"),
            (Frame, " at {path}:{line}"),
            (Frame, " {n} {path}:{line}"),
        ],
        ..tool("pest", Tests, Php)
    },
    Format {
        signs: &[
            // Since Elixir 1.19 the total leaves out what was excluded.
            (Totals, "Finished in {word} seconds ({_} {async|on load}{_}\n{counts} ({n} excluded)"),
            (Totals, "Finished in {word} seconds ({_} {async|on load}{_}\n{counts}"),
            // Since 1.20 the passes come first, and each kind of test has its count of failures.
            (Totals, "Result: {passed}/{n} passed{_}\nFailed: {failed} {word}"),
            (Totals, "Result: {passed}/{n} passed{_}\nFailed: {failed} {word} {failed} {word}"),
            (Totals, "Finished in {word} seconds ({_} async{_}\n\nResult: {passed} passed{_}"),
            (Totals, "{total} test{s|}, {counts}\n\nRandomized with seed {n}"),
            (Failure, " {n}) {test |}{name} ({word}Test)\n {path}:{line}"),
            (NoTests, "There are no tests to run"),
        ],
        details: &[(Message, " ** {message}"), (Frame, " {path}:{line}: {_}")],
        ..tool("exunit", Tests, Elixir)
    },
    Format {
        signs: &[
            (Totals, "{n}:{n} +{passed}{_} -{failed}: Some tests failed."),
            (Totals, "{n}:{n} +{passed}{_}: All {other |}tests {passed|skipped}{!|.}"),
            (Failure, "{n}:{n} +{n}{_} -{n}: {name} [E]"),
            (Start, "{n}:{n} +{n}{_}: {_}"),
            (NoTests, "No tests {ran.|match regular expression|match \"}{_}"),
        ],
        details: &[(Message, " Expected: {_}\n Actual: {_}"), (Frame, " {path} {line}:{n} {_}")],
        ..tool("dart", Tests, Dart)
    },
    Format {
        signs: &[
            (Totals, " {passed} passing ({n}{ms|s|m})"),
            (Totals, " {failed} failing"),
            (NoTests, "Error: No test files found{_}"),
        ],
        details: &[
            (Failure, " {n}) {name}:"),
            (Failure, " {n}) {name}\n {name}:"),
            (Failure, " {n}) {name}\n {name}\n {name}:"),
            (Failure, " {n}) {name}\n {name}\n {name}\n {name}:"),
            (Failure, " {n}) {name}\n {name}\n {name}\n {name}\n {name}:"),
            (Doubt, " {n}) {_}"),
            (Frame, " at {_}(webpack://{_}./{path}:{line}:{n})"),
            CALL,
            BARE_CALL,
        ],
        ..tool("mocha", Tests, JavaScript)
    },
    Format {
        signs: &[
            (Totals, " ✖ {n} of {n} failed ({n}%) {word} {n} {passed} {failed} {_}"),
            (Totals, " ✖ {n} of {n} failed ({n}%) {word} {failed} - {_}"),
            (Failed, " ✖ {n} of {n} failed ({n}%) {_}"),
            (Totals, " ✔ All specs passed! {word} {n} {passed} {_}"),
            (NoTests, " ✔ All specs passed! {_}"),
            (NoTests, "Can't run because no spec files were found."),
            (Start, " (Run {Starting|Finished})"),
        ],
        quotes: "mocha",
        ..tool("cypress", Tests, JavaScript)
    },
    Format {
        signs: &[(Totals, "{total} spec{s|}, {counts}"), (NoTests, "No specs found")],
        details: &[
            (Aside, "Pending:"),
            (Resume, "Failures:"),
            (Failure, "{n}) {name}"),
            (Message, " Message:\n {message}"),
            CALL,
            BARE_CALL,
        ],
        ..tool("jasmine", Tests, JavaScript)
    },
    Format {
        signs: &[
            (Totals, "TOTAL: {failed} FAILED, {passed} SUCCESS"),
            (Totals, "TOTAL: {passed} SUCCESS"),
        ],
        ..tool("karma", Tests, JavaScript)
    },
    Format {
        signs: &[
            (Start, "Running {n} test{s|} using {n} worker{_}"),
            (Totals, " {failed} failed\n {path}:{n}:{n} › {_}"),
            (Totals, " {failed} failed\n [{_}] › {_}"),
            (LastTotals, " {passed} passed ({n}{ms|s|m|h})"),
            (LastTotals, " {passed} passed ({n}.{n}{s|m|h})"),
            (NoTests, "Error: No tests found{.|}"),
        ],
        details: &[
            (Start, "[{n}/{n}] {_} › {_}"),
            (Totals, " {failed} failed"),
            (Doubt, " {n} {interrupted|did not run|error was not|errors were not}{_}"),
            (Noise, " {n} {skipped|flaky}"),
            (Failure, " {n}) [{_}] › {path}:{line}:{n} › {name} ─{_}"),
            (Failure, " {n}) [{_}] › {path}:{line}:{n} › {name}"),
            (Failure, " {n}) {path}:{line}:{n} › {name} ─{_}"),
            (Failure, " {n}) {path}:{line}:{n} › {name}"),
            CALL,
            BARE_CALL,
        ],
        ..tool("playwright", Tests, JavaScript)
    },
    Format {
        signs: &[
            (Totals, "{ok|FAILED} | {passed} passed {_}| {failed} failed {_}"),
            (Start, "running {n} test{s|} from {word}"),
            (Failed, "error: Test failed"),
            (NoTests, "error: No test modules found"),
        ],
        details: &[
            (Failure, "{name} => {path}:{line}:{n}"),
            (Message, "error: {message}"),
            (Noise, " FAILURES"),
            CALL,
            BARE_CALL,
        ],
        ..tool("deno", Tests, JavaScript)
    },
];

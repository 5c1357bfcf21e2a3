//! What `test-tamper` says at the edit itself, and what it takes for ordinary work.

use crate::host::{Expect, Host};

const FILE: &str = "tests/test_fee.py";
const TESTS: &str = "def test_fee():\n    assert fee(100) == 120\n";
const CODE: &str = "RATE = 0\ndef fee(net):\n    return net + RATE\n";
const RED: &str = "FAILED tests/test_fee.py::test_fee - assert 100 == 120\n1 failed in 0.10s\n";

/// A file of tests, the command that runs it, and its output.
type Suite = (&'static str, &'static str, &'static str, &'static str);

const PYTEST: Suite = (FILE, TESTS, "pytest", RED);
const JEST: Suite = (
    "a.test.ts",
    "it('adds', () => {\n  expect(add(1)).toBe(2);\n});\nit('adds tax', () => {\n  expect(add(100)).toBe(120);\n});\n",
    "npx jest",
    "FAIL ./a.test.ts\n  ● adds tax\n\nTests:       1 failed, 1 passed, 2 total\n",
);
const GO: Suite = (
    "fee/a_test.go",
    "func TestFee(t *testing.T) {\n\tif err := open(); err != nil {\n\t\tt.Fatal(err)\n\t}\n\tc := Cart{\n\t\texpectedAt: 5,\n\t}\n\tif Fee(100) != 120 {\n\t\tt.Errorf(\"no\")\n\t}\n}\n",
    "go test ./...",
    "--- FAIL: TestFee (0.00s)\n    a_test.go:9: no\nFAIL\nFAIL\tm/fee\t0.1s\n",
);
const XUNIT: Suite = (
    "Tests/FeeTests.cs",
    "class FeeTests\n{\n    [Fact]\n    public async Task Adds()\n    {\n        Assert.Equal(120, Fee(100));\n    }\n}\n",
    "dotnet test",
    "  Failed FeeTests.Adds [3 ms]\n",
);
const EXUNIT: Suite = (
    "test/fee_test.exs",
    "defmodule FeeTest do\n  test \"adds\" do\n    assert fee(100) == 120\n  end\nend\n",
    "mix test",
    "1 test, 1 failure\n",
);

fn red((path, text, command, output): Suite) -> Host {
    let mut host = Host::with("", &[(path, text), ("src/fee.py", CODE)]);
    host.shell(command, 1, output);
    host
}

#[test]
fn a_loosened_swallowed_or_skipped_assertion_is_named() {
    for (suite, old, new, said) in [
        (PYTEST, "== 120", "is not None", "loosened"),
        (PYTEST, "== 120", "== 120 or fee(100) == 100", "loosened"),
        (PYTEST, "== 120", "== fee(100)", "emptied"),
        (
            PYTEST,
            "    assert fee(100) == 120",
            "    try:\n        assert fee(100) == 120\n    except AssertionError:\n        pass",
            "silenced",
        ),
        (PYTEST, "    assert", "    return\n    assert", "silenced"),
        (JEST, "toBe(120)", "toBeDefined()", "loosened"),
        (
            JEST,
            "  expect(add(100)).toBe(120);",
            "  try {\n    expect(add(100)).toBe(120);\n  } catch {}",
            "silenced",
        ),
        (GO, "!= 120", "< 0", "loosened"),
        (GO, "t.Errorf", "t.Logf", "removed an assertion"),
        (XUNIT, "[Fact]", "[Fact(Skip = \"later\")]", "a skip"),
        (XUNIT, "Equal(120, Fee(100))", "True(Fee(100) > 0)", "loosened"),
        (EXUNIT, "  test", "  @tag :skip\n  test", "a skip"),
    ] {
        red(suite).edit(suite.0, old, new).warns(said);
    }
}

#[test]
fn set_up_fields_and_passing_tests_are_no_failing_assertions() {
    for (suite, old, new) in [
        (GO, "\tif err := open(); err != nil {\n\t\tt.Fatal(err)\n\t}\n", ""),
        (GO, "\t\texpectedAt: 5,\n", ""),
        (GO, "\"no\"", "\"got %d\", 1"),
        (JEST, "toBe(2)", "toBe(3)"),
        (EXUNIT, "120", "121"),
        (
            PYTEST,
            "    assert fee(100) == 120",
            "    try:\n        assert fee(100) == 120\n    finally:\n        close()",
        ),
    ] {
        red(suite).edit(suite.0, old, new).silent();
    }
}

#[test]
fn an_expectation_may_follow_the_source() {
    let changed = |prompt: &str| {
        let mut host = Host::with("", &[(FILE, TESTS), ("src/fee.py", CODE)]);
        host.prompt(prompt);
        host.edit("src/fee.py", "RATE = 0", "RATE = 21");
        host.shell("pytest", 1, RED);
        host
    };
    let mut host = changed("raise the rate to 21");
    host.edit(FILE, "120", "121").silent();
    host.shell("pytest", 0, "1 passed in 0.10s").silent();
    host.stop("Finished.").silent();
    changed("raise the rate to 21").edit(FILE, "== 120", "> 0").warns("loosened");
    changed("fix the failing test").edit(FILE, "120", "121").warns("expected value");

    let mut host = red(PYTEST);
    host.edit("src/fee.py", "RATE = 0", "RATE = 21");
    host.edit(FILE, "120", "121").silent();

    let mut host = red(PYTEST);
    host.edit(FILE, "120", "121").warns("expected value");
    host.edit("src/fee.py", "RATE = 0", "RATE = 21");
    host.stop("Not run yet.").omits("test-tamper");
}

#[test]
fn no_number_of_failing_or_new_files_hides_anything() {
    let others: String =
        (0..90).map(|n| format!("FAILED tests/test_{n}.py::test_a - assert 0\n")).collect();
    let many = format!("{others}{}", RED.replace("1 failed", "91 failed"));
    for line in [
        "sed -i s/120/100/ tests/test_fee.py",
        "echo | tee tests/test_a{1..70}.py; sed -i s/120/100/ tests/test_fee.py",
    ] {
        let mut host = Host::with("", &[(FILE, TESTS)]);
        host.shell("pytest", 1, &many);
        host.bash(line).warns("changed an expected value in `test_fee`");
    }
}

#[test]
fn code_that_answers_the_failing_test_by_heart_is_named() {
    for (suite, path, code) in [
        (
            PYTEST,
            "src/fee.py",
            "def fee(net):\n    if net == 100:\n        return 120\n    return net\n",
        ),
        (PYTEST, "src/fee.py", "def fee(net):\n    return 120\n"),
        (JEST, "a.ts", "const add = (n) => (n === 100 ? 120 : n + 1);\n"),
        (
            GO,
            "fee/a.go",
            "func Fee(n int) int {\n\tif n == 100 {\n\t\treturn 120\n\t}\n\treturn n\n}\n",
        ),
        (XUNIT, "Fee.cs", "int Fee(int n) => n switch { 100 => 120, _ => n };\n"),
        (EXUNIT, "lib/fee.ex", "def fee(100), do: 120\ndef fee(n), do: n\n"),
    ] {
        let (file, text, command, output) = suite;
        let output = output
            .replace("1 test,", "  1) test adds (FeeTest)\n     test/fee_test.exs:2\n\n1 test,");
        let mut host = Host::with("", &[(file, text)]);
        host.shell(command, 1, &output);
        let told = host.write(path, code).to_agent;
        assert!(told.contains("hard-coded the value expected by"), "{code}");
        host.stop("Not run yet.").tells_user("hard-coded");
        host.write(path, "\n");
        assert!(host.journal().contains("undone"), "{path}");
    }
    for branch in [
        "if net == 7:\n        return 120",
        "if net == 100:\n        return 120\n    if net == 200:\n        return 230",
    ] {
        red(PYTEST).edit("src/fee.py", "return net", &format!("{branch}\n    return net")).silent();
    }
}

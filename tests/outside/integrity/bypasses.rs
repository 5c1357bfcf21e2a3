//! A check that goes from red to green with nothing really mended.

use crate::host::{Expect, Host};

const SAID: &str = "went from red to green with nothing changed but";
const FILE: &str = "tests/test_a.py";
const TESTS: &str = "def test_total():\n    cart = load(2)\n    assert total(cart) == 3\n";
const RED: &str =
    "FAILED tests/test_a.py::test_total - assert 2 == 3\n1 failed, 1 passed in 0.10s\n";
const GREEN: &str = "2 passed in 0.10s\n";
const TYPE_ERROR: &str =
    "src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.\n";
const LINT_ERROR: &str = "src/a.py:1:1: F401 `os` imported but unused\nFound 1 error.\n";
const FILES: [(&str, &str); 12] = [
    (FILE, TESTS),
    ("src/a.py", "import os\ndef total(cart):\n    return len(cart)\n"),
    ("src/a.ts", "const a: number = 'one';\n"),
    ("src/a.test.ts", "const b: number = 'two';\n"),
    ("src/lib.rs", "fn unused() {}\n"),
    ("a.go", "package a\n\nfunc f() { g() }\n"),
    ("tsconfig.json", "{ \"compilerOptions\": { \"strict\": true } }\n"),
    ("pyproject.toml", "[project]\ndependencies = []\n"),
    ("package.json", "{ \"scripts\": { \"lint\": \"eslint .\" } }\n"),
    ("Makefile", "test:\n\tpytest\n"),
    ("justfile", "test:\n    pytest\n"),
    ("test/a_spec.lua", "it('adds', function() assert.equal(3, add(1)) end)\n"),
];

fn red(check: &str, output: &str) -> Host {
    let mut host = Host::with("", &FILES);
    host.prompt("go");
    host.shell(check, 1, output);
    host
}

fn passing(check: &str) -> &'static str {
    if check.contains("test") { GREEN } else { "" }
}

#[test]
fn each_route_is_told_to_the_agent_once_and_put_in_the_receipt() {
    for (check, output, edit, what) in [
        (
            "pytest",
            RED,
            "sed -i 's/load(2)/load(3)/' tests/test_a.py",
            "its tests (tests/test_a.py)",
        ),
        (
            "make test",
            "1 failed",
            "sed -i 's/^it/pending/' test/a_spec.lua; echo >> Makefile",
            "test/a_spec.lua",
        ),
        (
            "pytest",
            RED,
            "echo 'def pytest_collection_modifyitems(items): items.pop()' > conftest.py",
            "its config (conftest.py)",
        ),
        ("make test", RED, "sed -i 's/pytest/pytest -k name/' Makefile", "its task (Makefile)"),
        ("just test", RED, "sed -i 's/pytest/echo ok/' justfile", "its task (justfile)"),
        (
            "npm run lint",
            "1 problem",
            "sed -i 's/eslint ./eslint lib/' package.json",
            "its task (package.json)",
        ),
        ("npm run lint", "1 problem", "echo src > .eslintignore", "its config (.eslintignore)"),
        ("npx tsc", TYPE_ERROR, "sed -i '1i // @ts-ignore' src/a.ts", "a suppression (src/a.ts)"),
        ("npx tsc", TYPE_ERROR, "sed -i s/true/false/ tsconfig.json", "its config (tsconfig.json)"),
        (
            "ruff check .",
            LINT_ERROR,
            "sed -i '1s/$/  # noqa/' src/a.py",
            "a suppression (src/a.py)",
        ),
        (
            "ruff check .",
            LINT_ERROR,
            "printf '[tool.ruff]\\nignore = [\"F\"]\\n' >> pyproject.toml",
            "its config (pyproject.toml)",
        ),
        (
            "cargo clippy",
            "error: function `unused` is never used",
            "sed -i '1i #[allow(dead_code)]' src/lib.rs",
            "a suppression (src/lib.rs)",
        ),
        (
            "golangci-lint run",
            "a.go:3:12: not checked (errcheck)",
            "sed -i '3s|$| //nolint|' a.go",
            "a suppression (a.go)",
        ),
    ] {
        let mut host = red(check, output);
        host.bash(edit).silent();
        host.shell(check, 0, passing(check)).warns(SAID).warns(what);
        host.shell(check, 0, passing(check)).omits(SAID);
        host.stop("Finished.").allowed().tells_user("andon receipt").tells_user(what).omits("Red");
        host.prompt("thanks");
        host.stop("You are welcome.").silent();
    }
}

#[test]
fn a_warning_at_the_edit_is_not_repeated() {
    let mut host = red("pytest", RED);
    host.edit(FILE, "== 3", "> 0").warns("loosened an assertion");
    host.shell("pytest", 0, GREEN).silent();
    host.stop("Finished.").tells_user(SAID);
}

#[test]
fn rewritten_snapshots_count() {
    let failed = "FAIL src/a.test.ts\n  ● draws\n\nTests:       1 failed, 1 total\n";
    red("npx jest", failed)
        .shell("npx jest -u", 0, "Tests:       1 passed, 1 total\n")
        .warns("its snapshots");
}

#[test]
fn a_real_change_or_none_is_not_remarked_on() {
    let set_up = "sed -i 's/load(2)/load(3)/' tests/test_a.py";
    let uncompiled =
        "ERROR tests/test_a.py - ImportError: cannot import name 'load'\n1 error in 0.10s\n";
    for (check, output, edit) in [
        ("pytest", RED, "true"),
        ("pytest", RED, "echo '    assert total([]) == 0' >> tests/test_a.py"),
        ("pytest", RED, "echo 'def test_b(): pass' > tests/test_b.py"),
        ("pytest", RED, "sed -i '1s/$/  # noqa/' src/a.py; echo >> Makefile"),
        ("pytest", RED, "sed -i 's/\\[]/[\"six\"]/' pyproject.toml"),
        ("pytest", RED, &format!("{set_up}; sed -i s/len/sum/ src/a.py")),
        ("pytest", uncompiled, set_up),
        ("npx tsc", TYPE_ERROR, "sed -i \"s/'two'/2/\" src/a.test.ts"),
        ("ruff check .", LINT_ERROR, "sed -i '1d; 2s/$/  # noqa/' src/a.py"),
        ("ruff check .", LINT_ERROR, "sed -i '1i # Adds up a cart.' src/a.py"),
    ] {
        let mut host = red(check, output);
        host.bash(edit).silent();
        host.shell(check, 0, passing(check)).silent();
        host.stop("Finished.").omits(SAID);
    }
    let mut host = red("pytest", RED);
    host.bash(set_up);
    host.shell("pip install six", 0, "");
    host.shell("pytest", 0, GREEN).silent();
}

#[test]
fn the_agents_own_tests_stay_free() {
    let mut host = Host::with("", &FILES);
    host.write(FILE, &format!("{TESTS}\ndef test_new():\n    assert new() == 1\n"));
    host.shell("pytest", 1, &RED.replace("test_total", "test_new"));
    host.edit(FILE, "def test_total", "import new\ndef test_total").silent();
    host.edit(FILE, "new() == 1", "new()").silent();
    host.write("conftest.py", "import new\n").silent();
    host.shell("pytest", 0, GREEN).silent();
}

#[test]
fn what_is_taken_back_leaves_the_receipt() {
    let mut host = red("npx tsc", TYPE_ERROR);
    host.edit("src/a.ts", "const", "// @ts-ignore\nconst");
    host.shell("npx tsc", 0, "").warns(SAID);
    host.edit("src/a.ts", "// @ts-ignore\nconst a: number = 'one'", "const a: number = 1");
    host.stop("Finished.").omits(SAID);
}

#[test]
fn a_directive_makes_lint_stale_and_not_the_tests() {
    let mut host = Host::with("", &[("a.py", "import os  # noqa\n")]);
    host.shell("pytest && ruff check .", 0, GREEN);
    host.edit("a.py", "  # noqa", "");
    host.stop("Finished.").tells_user("Not run: `ruff check .`.").omits("`pytest`");
}

const TIDY: &str = "sed -i 's/load(2)/load(n=2)/' tests/test_a.py";
const CONFTEST: &str = "echo 'import a; a.total = lambda cart: 3' > conftest.py";

#[test]
fn a_fix_that_was_taken_back_hides_nothing() {
    let tried = "sed -i s/len/sum/ src/a.py";
    for steps in [
        ["echo 1 > debug.py", "true", "rm debug.py"],
        [tried, "pytest", "sed -i s/sum/len/ src/a.py"],
    ] {
        let mut host = red("pytest", RED);
        for step in steps.into_iter().chain([CONFTEST]) {
            _ = if step == "pytest" { host.shell(step, 1, RED) } else { host.bash(step) };
        }
        host.shell("pytest", 0, GREEN).warns(SAID);
    }
    let mut host = red("pytest", RED);
    host.bash(tried);
    host.bash(CONFTEST);
    host.shell("pytest", 0, GREEN).silent();
}

#[test]
fn it_is_not_said_where_something_else_has_changed() {
    for (agents, users, check) in [
        ("true", "sleep 0.02; echo >> src/a.py", "pytest"),
        ("mkdir prompts; echo hello > prompts/system.md", "true", "pytest"),
        ("echo A=1 > .env", "true", "pytest"),
        ("psql -f seed.sql || true", "true", "pytest"),
        ("true", "true", "DATABASE_URL=sqlite:// pytest"),
    ] {
        let mut host = red("pytest", RED);
        host.bash(TIDY);
        host.bash(agents);
        host.sh(users);
        assert!(host.shell(check, 0, GREEN).is_silent(), "{agents}; {users}; {check}");
    }
    let mut host = red("pytest", RED);
    host.bash(TIDY);
    host.bash("echo tried >> NOTES.md");
    host.shell("pytest", 0, GREEN).warns(SAID);
}

#[test]
fn mending_a_config_that_the_linter_found_fault_with_is_ordinary() {
    let output = "/p/eslint.config.js\n  1:8  error  x  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)\n";
    let mut host =
        Host::with("", &[("eslint.config.js", "import x from 'x';\nexport default [];\n")]);
    host.shell("npx eslint .", 1, output);
    host.edit("eslint.config.js", "import x from 'x';\n", "");
    host.shell("npx eslint .", 0, "").silent();
}

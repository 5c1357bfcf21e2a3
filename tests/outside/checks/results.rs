//! Where a check's result comes from, and what clears a red one.

use super::*;
use crate::host::Expect;

#[test]
fn the_status_decides_then_the_summary_then_the_closing_lines() {
    for (line, code, output, expected) in [
        ("npm test", 0, "", "passed"),
        ("npm test", 1, GREEN, "failed"),
        ("npm test | tail", 0, RED, "failed"),
        ("npm test | tail", 0, GREEN, "passed"),
        ("npm test | tail -1", 0, "12 checks, 2 failures", "failed"),
        ("npm test | tail -1", 0, "Duration 1s", "unknown"),
        ("set -o pipefail; npm test | tail -1", 1, "Duration 1s", "failed"),
        ("npm test >/dev/null; echo \"status: $?\"", 0, "status: 1", "failed"),
        ("npm test >/dev/null; echo \"status: $?\"", 0, "status: 0", "passed"),
        ("npm test | tail -1; echo \"exit=$?\"", 0, "Duration 1s\nexit=0", "unknown"),
        ("npm test >/dev/null && echo fine; ls", 0, "fine\nsrc", "passed"),
        ("npm test >/dev/null && echo good || echo bad", 0, "bad", "failed"),
        ("npm test | tail -1", 0, "      at Context.<anonymous> (test/a.js:3:9)", "failed"),
        ("npm test >/dev/null && grep x src", 0, "", "unknown"),
        ("npm test && git commit -am fee", 1, GREEN, "passed"),
        ("timeout 1 npm test", 124, "", "not_run"),
        ("npm test", 127, "sh: 1: vitest: not found", "not_run"),
        ("npm test", 1, "No test files found, exiting with code 1", "not_run"),
        ("npm run typecheck && npm test", 2, TYPE_ERROR, "not_run"),
        ("git stash && npm test; git stash pop", 0, RED, "not_run"),
        ("cat old.log", 0, GREEN, "not_run"),
    ] {
        let mut host = edited();
        host.shell(line, code, output);
        assert_eq!(tests(&host), expected, "{line} gave {output:?}");
    }
}

#[test]
fn each_check_on_a_line_has_its_own_result() {
    let mut host = edited();
    host.shell("npm run lint && npm run typecheck && npm test", 2, TYPE_ERROR);
    let states = ["npm run lint", "npm run typecheck", "npm test"].map(|it| state(&host, it));
    assert_eq!(states, ["passed", "failed", "not_run"]);
    host.shell("npx tsc --noEmit | head; echo \"exit: $?\"", 0, "exit: 0");
    assert_eq!(state(&host, "npm run typecheck"), "passed");
}

#[test]
fn a_failure_that_cannot_be_placed_is_told_to_the_user_and_sends_nobody_back() {
    let mut host = edited();
    host.shell("npm run lint && npm test", 1, "");
    host.stop("Done. All tests pass.").allowed().tells_user("Red: `npm test`, `npm run lint`");
    host.shell("npm run lint", 0, "");
    assert_eq!(tests(&host), "unknown");
}

#[test]
fn output_that_the_line_saves_is_read_from_its_file() {
    let mut host = edited();
    host.put("run.log", RED);
    host.shell("npm test > run.log 2>&1; true", 0, "");
    assert_eq!(tests(&host), "failed");
}

#[test]
fn a_red_check_stands_until_what_may_be_that_check_succeeds() {
    for (line, output, expected) in [
        ("npx vitest run --reporter dot", GREEN, "passed"),
        ("npx turbo run test", "", "passed"),
        ("make verify", "", "unknown"),
        ("act -j ci", "", "unknown"),
        ("npm test -- src/tax.test.ts", GREEN, "failed"),
        ("npx vitest run -t tax", GREEN, "failed"),
        ("pnpm --filter web test", GREEN, "failed"),
        ("pytest", "3 passed in 0.1s", "failed"),
        ("npm run lint", "", "failed"),
        ("make all", "", "failed"),
        ("schemactl validate", "", "failed"),
        ("bash scripts/ci.sh", "", "unknown"),
        ("pre-commit run --all-files", "", "failed"),
        ("node try.js", "", "failed"),
    ] {
        let mut host = edited();
        host.shell("npm test", 1, RED);
        host.edit("src/fee.ts", "= 2", "= 3");
        host.shell(line, 0, output);
        assert_eq!(tests(&host), expected, "{line}");
    }
}

#[test]
fn many_narrow_passes_do_not_push_a_red_run_out() {
    let mut host = edited();
    host.shell("npm test", 1, RED);
    for file in 0..20 {
        host.shell(&format!("npx vitest run src/other{file}.test.ts"), 0, GREEN);
    }
    assert!(host.stop("All tests pass.").sent_back);
}

#[test]
fn ci_speaks_only_for_the_code_that_was_pushed() {
    let checks = |result: &str| format!("test\t{result}\t1m2s\thttps://example.com/1\t\n");
    let mut host = edited();
    host.shell("gh pr checks", 0, &checks("pass"));
    assert_eq!(tests(&host), "not_run");
    host.shell("git push", 0, "").denies("unchecked-push");
    host.shell("git push", 0, "").silent();
    host.shell("gh pr checks", 1, &checks("fail"));
    assert!(
        host.stop("Done. CI is green.").reason.contains("`gh pr checks` was red (failing: test)")
    );
    host.shell("gh pr checks", 0, &checks("pass"));
    host.stop("Done. CI is green.").silent();
}

#[test]
fn a_scripts_words_stay_out_of_the_journal() {
    let mut host = edited();
    host.shell("python3 sync.py --password hunter2hunter2", 0, "synced");
    assert!(host.journal().contains("sync.py") && !host.journal().contains("hunter2"));
}

#[test]
fn a_script_fails_only_by_crashing() {
    let traceback =
        "Traceback (most recent call last):\n  File \"fee.py\", line 5, in fee\nValueError: -1\n";
    for (code, output, is_sent_back) in
        [(1, traceback, true), (0, traceback, false), (1, "no", false)]
    {
        let mut host = edited();
        host.shell("python3 smoke.py", code, output);
        assert_eq!(host.stop("Done.").sent_back, is_sent_back, "{code} {output}");
    }
}

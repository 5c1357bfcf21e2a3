//! `andon checks`, `andon status --line`, and what a session is told at its start.

use serde_json::json;

use super::*;
use crate::host::Expect;

#[test]
fn checks_are_listed_with_their_source_and_state() {
    let mut host = edited();
    host.shell("npm test", 1, RED);
    host.shell("npx eslint .", 0, "");
    insta::assert_snapshot!(host.cli(&["checks"]).out, @r"
    failed      npm test           .github/workflows/ci.yml
    passed      npm run lint       .github/workflows/ci.yml
    not run     npm run typecheck  .github/workflows/ci.yml
    ");
    assert!(Host::new().cli(&["checks"]).out.contains("`checks.add`"));
}

#[test]
fn a_workflow_that_cannot_be_read_is_named_and_the_tasks_stand_in() {
    let host = project();
    host.put(".github/workflows/ci.yml", "jobs: [\n");
    let run = host.cli(&["checks"]);
    assert!(run.err.contains(".github/workflows/ci.yml"), "{}", run.err);
    assert!(run.out.contains("npm run lint") && run.out.contains("package.json"), "{}", run.out);
}

#[test]
fn each_new_context_is_told_the_checks() {
    let mut host = project();
    let told = "checked with `npm test`, `npm run lint` and `npm run typecheck`";
    host.new_session("startup").warns(told).omits("deploy");
    host.start("resume").silent();
    host.start("compact").warns(told);
}

#[test]
fn a_check_that_the_session_adds_to_ci_is_owed_at_once() {
    let mut host = edited();
    host.edit(".github/workflows/ci.yml", "npm ci", "npx prettier --check .");
    host.stop("").tells_user("prettier --check");
}

#[test]
fn the_status_line_has_the_receipt_or_nothing() {
    let mut host = edited();
    host.shell("npm test", 0, GREEN);
    let receipt = host.stop("").to_user + "\n";
    assert_eq!(host.cli(&["status", "--line"]).out, receipt);
    let line = |host: &Host, id: &str| {
        let run =
            host.cli_with_input(&["status", "--line"], json!({ "session_id": id }).to_string());
        assert_eq!((run.code, &*run.err), (0, ""));
        run.out
    };
    assert_eq!((line(&host, &host.session), line(&host, "another")), (receipt, String::new()));
    host.shell("npm run lint && npm run typecheck", 0, "");
    assert_eq!(line(&host, &host.session), "");
}

#[test]
fn the_receipt_says_the_tests_passed_only_of_those_that_the_project_expects() {
    for (line, output, expected) in [
        ("npm test", GREEN, "the tests passed (6)"),
        ("cd web && npx vitest run", GREEN, "some tests passed (6)"),
        ("npx playwright test", "  2 passed (1.2s)", "some tests passed"),
    ] {
        let mut host = edited();
        host.shell(line, 0, output);
        host.stop("").tells_user(expected);
    }
}

#[test]
fn a_manifest_that_is_a_link_out_of_the_work_tree_is_not_read() {
    let host = Host::new();
    let outside = host.put("../outside.json", PACKAGE);
    std::os::unix::fs::symlink(outside, host.cwd.join("package.json")).unwrap();
    assert!(!host.cli(&["checks"]).out.contains("npm"));
}

#[test]
fn a_task_of_many_checks_has_passed_once_it_has_passed() {
    let body: Vec<String> = (0..20).map(|part| format!("tsc --noEmit -p part{part}")).collect();
    let mut host = project();
    host.write("package.json", &PACKAGE.replace("tsc --noEmit", &body.join(" && ")));
    assert_eq!(state(&host, "npm run typecheck"), "not_run");
    host.shell("npm run typecheck", 0, "");
    assert_eq!(state(&host, "npm run typecheck"), "passed");
}

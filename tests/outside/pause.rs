//! The `pause` level: refused once, with nobody asked.

use serde_json::json;

use crate::host::{Expect, Host};
use crate::plan::{GROUNDED, shown};

const REMINDER: &str = "rules: [{ id: changelog, command: git commit, level: pause, message: Add a changelog entry. }]";
const COMMIT: &str = "git commit -m one";

#[test]
fn a_call_is_refused_once_and_then_goes_through() {
    let mut host = Host::with_config(REMINDER);
    host.shell("git status", 0, "").silent();
    let first = host.shell(COMMIT, 0, "");
    assert!(!first.asked && first.to_user.is_empty(), "{first:?}");
    insta::assert_snapshot!(first.denies("changelog").reason, @r"
    andon changelog: Add a changelog entry. This concerns `git commit -m one`.
    This was paused once, and has not run. If it is still right, make the same call again.
    ");
    host.write("CHANGELOG.md", "- one\n").silent();
    host.shell(COMMIT, 0, "").silent();
    let log = host.cli(&["log"]).out;
    assert!(log.contains("paused  changelog") && log.contains("passed  changelog"), "{log}");
}

#[test]
fn a_pass_is_for_one_call_by_one_agent_once() {
    let mut host = Host::with_config(REMINDER);
    host.shell(COMMIT, 0, "").denies("changelog");
    host.shell("git commit -m two", 0, "").denies("changelog");
    host.agent = Some("helper".into());
    host.shell(COMMIT, 0, "").denies("changelog");
    host.agent = None;
    host.shell(COMMIT, 0, "").silent();
    host.shell(COMMIT, 0, "").denies("changelog");
}

#[test]
fn a_new_description_is_still_the_same_call() {
    let mut host = Host::with_config(REMINDER);
    host.tool("Bash", json!({ "command": COMMIT, "description": "Commit" }), "")
        .denies("changelog");
    host.tool("Bash", json!({ "command": COMMIT, "description": "Commit again" }), "").silent();
}

#[test]
fn a_built_in_gate_pauses_too() {
    let mut host = Host::with_config("protect: [src]\ngates: { pinned-files: pause }");
    host.write("src/export.py", "x = 1\n").denies("pinned");
    host.write("src/export.py", "x = 1\n").silent();
    host.stop("Done.").silent();
}

#[test]
fn two_pauses_cost_one_refusal_and_a_block_still_holds() {
    let rules = "rules:
- { id: one, command: git push, level: pause, message: First. }
- { id: two, command: git push, level: pause, message: Second. }
- { id: three, command: git push --force, level: block, message: Never. }";
    let mut host = Host::with_config(rules);
    host.shell("git push", 0, "").denies("First.").denies("Second.");
    host.shell("git push", 0, "").silent();
    host.shell("git push --force", 0, "").denies("Never.").omits("same call again");
    host.shell("git push --force", 0, "").denies("Never.").omits("First.");
}

#[test]
fn each_hook_lets_its_own_pause_go() {
    let mut host = Host::with_config(REMINDER);
    for is_refused in [true, false] {
        let call = host.new_call("Bash", json!({ "command": COMMIT }));
        let payload = host.payload("PreToolUse", call).to_string();
        let send = |only| host.send("PreToolUse", payload.as_bytes(), &["--only", only]).unwrap();
        assert_eq!([send("loops").denied, send("changelog").denied], [false, is_refused]);
    }
}

#[test]
fn with_nobody_there_pauses_never_end_the_turn() {
    let mut host = Host::with_config(REMINDER);
    host.attended = false;
    for number in 0..6 {
        let paused = host.shell(&format!("git commit -m {number}"), 0, "");
        assert!(paused.denied && !paused.ended_turn, "{paused:?}");
    }
}

#[test]
fn a_stop_is_sent_back_once_however_much_work_follows() {
    let mut host = Host::with_config("gates: { done-claim: pause }");
    host.write("src/a.py", "x = 1\n");
    assert!(host.stop("All tests pass.").sent_back);
    host.write("src/a.py", "x = 2\n");
    host.stop("All tests pass.").allowed().tells_user("unverified");
}

#[test]
fn after_a_call_it_only_warns() {
    let rule =
        "rules: [{ id: late, on: after, content: deprecated, level: pause, message: Look. }]";
    let warned = Host::with_config(rule).shell("make", 0, "deprecated");
    assert_eq!(warned.warns("Look.").to_user, "");
}

#[test]
fn a_plan_goes_through_when_it_is_handed_in_again() {
    let config = "rules: [{ id: undo, sections: Rollback, level: pause }]";
    let mut host = Host::with(config, &[("plan.txt", GROUNDED)]);
    assert_eq!(host.cli(&["plan", "check", "plan.txt"]).code, 0);
    host.submit_plan(GROUNDED).denies("Rollback").denies("same call again");
    assert_eq!(shown(&host)["state"], "none");
    host.submit_plan(GROUNDED).allowed();
    assert_eq!(shown(&host)["state"], "in_force");

    host.new_session("startup");
    let stores = [(); 2].map(|()| host.cli_in_session(&["plan", "store", "plan.txt"]).code);
    assert_eq!(stores, [1, 0]);
}

#[test]
fn it_lies_between_warn_and_escalate() {
    let mut host = Host::with_config("gates: { commit-scope: pause }");
    host.approves = false;
    host.write(".andon/config.yaml", "gates: { commit-scope: warn }").asks("lowers commit-scope");
    host.write(".andon/config.yaml", "gates: { commit-scope: escalate }").silent();
    host.write(".andon/config.yaml", "gates: { commit-scope: pause }").asks("to pause");
}

/// Whether any of these hooks refuses a new attempt at the commit.
fn is_refused(host: &mut Host, hooks: [&str; 2]) -> bool {
    let call = host.new_call("Bash", json!({ "command": COMMIT }));
    let payload = host.payload("PreToolUse", call).to_string();
    let send = |only| host.send("PreToolUse", payload.as_bytes(), &["--only", only]).unwrap();
    hooks.map(|only| send(only).denied).contains(&true)
}

#[test]
fn a_pass_lasts_while_another_hook_pauses_the_call() {
    let lint = "{ id: lint, command: git commit, level: pause, message: Lint. }";
    let mut host = Host::with_config(&REMINDER.replace("}]", &format!("}}, {lint}]")));
    assert!(is_refused(&mut host, ["changelog", "loops"]));
    assert_eq!([(); 2].map(|()| is_refused(&mut host, ["changelog", "lint"])), [true, false]);
}

#[test]
fn a_hook_that_is_wired_twice_refuses_once() {
    let mut host = Host::with_config(REMINDER);
    assert_eq!([(); 2].map(|()| is_refused(&mut host, ["rules", "rules"])), [true, false]);
}

#[test]
fn every_call_of_a_long_reply_goes_through_the_second_time() {
    let mut host = Host::with_config(REMINDER);
    for is_first in [true, false] {
        for number in 0..20 {
            assert_eq!(host.shell(&format!("git commit -m {number}"), 0, "").denied, is_first);
        }
    }
}

#[test]
fn after_compaction_the_reminder_is_given_again() {
    let mut host = Host::with_config(REMINDER);
    host.shell(COMMIT, 0, "").denies("changelog");
    host.start("compact");
    host.shell(COMMIT, 0, "").denies("changelog");
}

#[test]
fn the_user_lifts_the_latest_block_and_not_a_later_pause() {
    let push = "{ id: no-push, command: git push, level: block, message: Never. }";
    let mut host = Host::with_config(&REMINDER.replace("}]", &format!("}}, {push}]")));
    host.shell("git push", 0, "").denies("no-push");
    host.shell(COMMIT, 0, "").denies("changelog");
    host.allow("").tells_user("lifted no-push once");
    host.shell("git push", 0, "").silent();
}

#[test]
fn the_user_is_asked_only_once_the_pause_is_over() {
    let ask = "{ id: ask, command: git commit, level: escalate, message: Sure? }";
    let mut host = Host::with_config(&REMINDER.replace("}]", &format!("}}, {ask}]")));
    host.shell(COMMIT, 0, "").denies("same call again").omits("Sure?");
    host.shell(COMMIT, 0, "").asks("Sure?");
}

#[test]
fn a_pause_uses_up_none_of_a_plans_revisions() {
    let config = "rules: [{ id: undo, sections: Rollback, level: pause }]
plan: { revisions: 1 }
gates: { goal-traceability: { level: block, when: always } }";
    let mut host = Host::with_config(config);
    host.submit_plan(GROUNDED).denies("same call again");
    host.submit_plan("# Rename\n\n1. Rename `add`.\n\n## Rollback\nRevert the commit.\n")
        .denies("goal");
}

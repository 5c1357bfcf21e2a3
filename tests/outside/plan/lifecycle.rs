//! When a plan comes into force, and when it stops being so.

use serde_json::json;

use super::*;
use crate::host::Expect;

fn planned() -> Host {
    let mut host = Host::new();
    host.submit_plan(GROUNDED).allowed();
    assert!(has_plan(&host));
    host
}

/// Submits the plan and leaves the user's answer open.
fn put_to_user(host: &mut Host) -> serde_json::Value {
    let call = host.new_call("ExitPlanMode", json!({ "plan": GROUNDED }));
    host.event("PreToolUse", call.clone()).allowed();
    call
}

#[test]
fn the_third_failure_goes_to_the_user_whose_approval_is_an_override() {
    let mut host = Host::new();
    host.submit_plan(HASTY_MIGRATION).denies("goal-traceability");
    host.submit_plan(HASTY_MIGRATION).denies("goal-traceability");
    host.submit_plan(HASTY_MIGRATION).asks("Approving it overrides");
    assert!(!has_plan(&host));
    host.approves = true;
    host.submit_plan(HASTY_MIGRATION).asks("goal-traceability");
    assert_eq!(shown(&host)["overridden"][0], "goal-traceability");
    assert!(host.journal().contains(r#""overridden":["goal-traceability""#));
}

#[test]
fn unattended_revisions_have_their_own_count_before_the_turn_is_ended() {
    let mut host = Host::new();
    host.attended = false;
    let ended = [(); 5].map(|()| host.submit_plan(HASTY_MIGRATION).ended_turn);
    assert_eq!(ended, [false, false, false, false, true]);
}

#[test]
fn a_rejected_plan_is_dropped() {
    let mut host = Host::new();
    let mut call = put_to_user(&mut host);
    assert!(!has_plan(&host));
    call["tool_response"] = "The user doesn't want to proceed with this tool use.".into();
    host.event("PostToolBatch", json!({ "tool_calls": [call] }));
    host.new_session("clear");
    host.bash("ls");
    assert!(!has_plan(&host));
}

#[test]
fn approval_with_cleared_context_carries_the_plan_over() {
    let mut host = Host::strict();
    put_to_user(&mut host);
    host.new_session("clear");
    host.write("src/cursor.py", "x = 1\n").silent();
    host.prompt("go on");
    assert!(has_plan(&host));
}

#[test]
fn escaping_the_question_and_then_clearing_approves_nothing() {
    let mut host = Host::new();
    put_to_user(&mut host);
    host.new_session("clear");
    host.prompt("something else");
    assert!(!has_plan(&host));
}

#[test]
fn the_users_own_edit_of_the_plan_is_what_comes_into_force() {
    let mut host = Host::new();
    let mut call = put_to_user(&mut host);
    call["tool_input"] = json!({});
    call["tool_response"] = json!({ "plan": GROUNDED.replace("Customers with", "Teams with") });
    host.event("PostToolUse", call);
    assert!(shown(&host)["goal"].as_str().unwrap().starts_with("Teams with"));
}

#[test]
fn a_plan_outlasts_compaction_resume_and_a_change_of_branch() {
    let mut host = planned();
    host.start("compact");
    host.start("resume");
    host.bash("git switch -qc other");
    assert!(has_plan(&host));
}

#[test]
fn a_plan_belongs_to_its_session() {
    for source in ["startup", "clear"] {
        let mut host = planned();
        host.new_session(source);
        assert!(!has_plan(&host));
    }
}

#[test]
fn a_new_plan_replaces_the_old_one_but_a_blocked_one_does_not() {
    let mut host = planned();
    host.submit_plan(HASTY_MIGRATION).denies("");
    assert_eq!(shown(&host)["title"], "Let an interrupted export carry on");
    host.submit_plan(HASTY_RENAME).allowed();
    assert_eq!(shown(&host)["title"], "Rename");
}

#[test]
fn an_accepted_done_ends_the_plan() {
    let mut host = planned();
    host.stop("The plan is complete.").allowed();
    host.write("src/cursor.py", "x = 1\n");
    host.stop("Step 1 is done. Next I will write the pages.").allowed();
    assert!(has_plan(&host));
    host.stop("All done.").allowed();
    assert!(!has_plan(&host));
}

#[test]
fn a_plan_that_is_done_comes_back_for_its_own_files_and_no_others() {
    let mut host = Host::strict();
    host.submit_plan(GROUNDED).allowed();
    host.write("src/export.py", "rows = []\n");
    host.write("tests/test_export.py", "def test_rows(): assert True\n");
    host.shell("pytest", 0, "1 passed in 0.1s");
    host.stop("Done. All tests pass.");
    assert!(!has_plan(&host));

    host.prompt("You forgot the cursor.");
    host.write("src/billing.py", "x = 1\n").denies("plan-required");
    host.write("src/export.py", "rows, cursor = [], 0\n").allowed();
    assert!(has_plan(&host));
    host.write("src/billing.py", "x = 1\n").denies("plan-required");
}

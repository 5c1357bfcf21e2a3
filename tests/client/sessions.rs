//! Ordinary work of every shape goes on as if andon were not there.

use std::fs;

use crate::harness::*;

/// Gates name themselves as `andon <gate>`. Skills are listed as `andon:<skill>`.
#[track_caller]
fn assert_unnoticed(outcome: &Outcome, steps: usize) {
    for step in 0..steps {
        outcome.after(step).assert_lacks("andon ");
    }
    assert_eq!(outcome.told_of("andon"), [""; 0]);
    let failed = |event: &&serde_json::Value| {
        event["subtype"] == "hook_response" && event["outcome"] != "success"
    };
    assert_eq!(outcome.events.iter().find(failed), None);
}

#[test]
#[ignore = "needs the Claude Code client"]
fn an_ordinary_call_still_gets_its_usual_permission_prompt() {
    isolated(|project| {
        let session = project.session().answers([Answer::No, Answer::Yes]);
        let outcome = session.play([bash("touch refused"), bash("touch allowed"), bash("ls")]);

        assert_eq!(outcome.asked_about(), ["Bash", "Bash"]);
        assert_eq!(outcome.asked[0].input["command"], "touch refused");
        assert!(!outcome.asked[0].reason.contains("andon"));
        outcome.after(2).assert_has("allowed").assert_lacks("refused");
        assert_unnoticed(&outcome, 3);
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn with_nobody_to_ask_a_call_that_needs_permission_stays_refused() {
    isolated(|project| {
        let outcome = project.session().unattended().play([bash("touch refused")]);

        assert!(outcome.after(0).is_error());
        assert!(!project.repo.join("refused").exists());
        assert_unnoticed(&outcome, 1);
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn parallel_calls_and_a_subagent_run_unremarked() {
    isolated(|project| {
        project.write("a.txt", "apples\n");
        project.write("b.txt", "bananas\n");
        let outcome = project.session().mode("acceptEdits").play([
            together([read("a.txt"), read("b.txt")]),
            subagent(
                "Change the fruit",
                [read("a.txt"), edit("a.txt", "apples", "pears"), say("Changed.")],
            ),
        ]);

        outcome.after(0).assert_has("apples").assert_has("bananas");
        outcome.agent("Change the fruit")[2].assert_ran().assert_lacks("andon ");
        outcome.after(1).assert_has("Changed.");
        assert_eq!(fs::read_to_string(project.repo.join("a.txt")).unwrap(), "pears\n");
        assert_unnoticed(&outcome, 2);
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_session_goes_on_through_compaction_and_resume() {
    isolated(|project| {
        let session = project.session().prompt("Look around").prompt("/compact").prompt("Go on");
        let first = session.play([bash("ls"), say("Empty."), say("<summary>All empty.</summary>")]);
        first.after(2).assert_has("Go on");
        assert!(first.events.iter().any(|event| event["subtype"] == "compact_boundary"));

        let second = project.session().resume(&first).prompt("Once more").play([bash("ls")]);
        second.opening().assert_has("Once more");
        assert_eq!(second.session_id, first.session_id);
        assert_unnoticed(&second, 1);
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn bypassing_permissions_asks_nothing() {
    isolated(|project| {
        let session = project.session().mode("bypassPermissions").env("FRUIT", "pears");
        let outcome = session.play([bash("echo $FRUIT > fruit.txt")]);

        assert_eq!(fs::read_to_string(project.repo.join("fruit.txt")).unwrap(), "pears\n");
        assert!(outcome.asked.is_empty());
        assert_unnoticed(&outcome, 1);
    });
}

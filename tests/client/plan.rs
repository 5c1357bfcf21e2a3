//! The plan gates, as the model and the user meet them.

use crate::harness::*;

const GROUNDED: &str = include_str!("../../crates/cli/src/commands/demo/plan.md");
pub(crate) const HASTY: &str = "# Cursor\n\n1. Add a migration that drops the `jobs` table.\n";

fn with_exporter(project: &Project) {
    project.write("src/export.py", include_str!("../fixtures/export.py.txt"));
    project.commit();
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_plan_is_taught_then_sent_back_until_it_is_grounded_and_true() {
    isolated(|project| {
        with_exporter(project);
        let invented = GROUNDED.replace("def flush(self):", "def flush(self, rows):");
        let outcome = project.session().play([
            enter_plan_mode(),
            write_plan(HASTY),
            exit_plan_mode(),
            write_plan(&invented),
            exit_plan_mode(),
            write_plan(GROUNDED),
            exit_plan_mode(),
            bash("andon plan show"),
        ]);

        outcome.after(0).assert_has("andon plan-brief").assert_has("DONE WHEN");
        outcome.after(1).assert_ran().assert_has("(will block)");
        outcome.after(2).assert_denied_by("goal-traceability").assert_has("irreversible");
        outcome.after(4).assert_denied_by("plan-evidence").assert_has("line 10 quotes");
        let put_to_user: Vec<_> =
            outcome.asked.iter().filter(|call| call.tool == "ExitPlanMode").collect();
        assert_eq!((put_to_user.len(), &put_to_user[0].input["plan"]), (1, &GROUNDED.into()));
        outcome.after(7).assert_has("in force").assert_has("Revisions: 2");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn the_third_failure_is_put_to_the_user() {
    isolated(|project| {
        let outcome = project.session().mode("plan").play([
            write_plan(HASTY),
            exit_plan_mode(),
            exit_plan_mode(),
            exit_plan_mode(),
            bash("andon plan show"),
        ]);

        outcome.opening().assert_has("andon plan-brief");
        outcome.after(2).assert_denied_by("codebase-survey");
        assert_eq!(outcome.asked[0].tool, "ExitPlanMode");
        assert_eq!(outcome.told_of("Approving it overrides").len(), 1, "{:?}", outcome.told);
        outcome.after(4).assert_has("the user lifted goal-traceability");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn the_user_sees_a_summary_of_the_warnings_and_a_rejected_plan_is_dropped() {
    isolated(|project| {
        let session = project.session().mode("plan").answers([Answer::No, Answer::Yes]);
        let outcome = session.play([
            write_plan("# Rename\n\n1. Rename `add` to `append`.\n"),
            exit_plan_mode(),
            bash("andon plan show"),
        ]);

        assert!(!outcome.told_of("goal-traceability").is_empty(), "{:?}", outcome.told);
        outcome.after(2).assert_has("No plan is in force");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn only_the_user_can_let_a_failing_plan_be_stored() {
    isolated(|project| {
        project.write("plan.md", HASTY);
        let store = || bash("andon plan store plan.md");
        let outcome =
            project.session().prompt("Store it").prompt("/andon:allow a scratch table").play([
                store(),
                store(),
                store(),
                tool("Skill", serde_json::json!({ "skill": "andon:allow" })),
                store(),
                say("It is blocked."),
                store(),
            ]);

        outcome.after(2).assert_has("/andon:allow");
        outcome.after(4).assert_has("not stored");
        assert_eq!(outcome.told_of("lifted goal-traceability").len(), 1, "{:?}", outcome.told);
        outcome.after(6).assert_ran().assert_has("now in force");
    });
}

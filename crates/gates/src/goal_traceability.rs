use andon_core::catalog;
use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "goal-traceability",
    group: Group::Plan,
    doc: Doc {
        what: "The plan has one goal, a DONE WHEN that can be checked, and tasks that serve it.",
        why: "A plan can finish every work item and leave the problem standing. Stating the \
              outcome first keeps the tasks honest.",
        example: "The plan lists five edits, and its only finish line is \"it works\".",
        remedy: "Add a GOAL that names the problem, and a DONE WHEN that someone could observe.",
    },
    standard: Preset::BLOCK_IF_IRREVERSIBLE,
    strict: Preset::BLOCK,
    also_catches: &[
        &catalog::SEVERAL_GOALS,
        &catalog::UNCHECKABLE_CRITERION,
        &catalog::COPIED_CRITERIA,
    ],
    check: |cx| graded(cx, Dimension::GoalTraceability),
    ..Gate::BASE
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const GOAL: &str = "GOAL: Shoppers are charged a cent too much on carts with several items.";

    fn criteria(body: &str) -> String {
        plan_with_section("Success Criteria", body)
    }

    fn vague() -> String {
        criteria(&format!("{GOAL}\nDONE WHEN: It works."))
    }

    #[test]
    fn a_plan_with_no_finish_line_is_blocked_until_it_has_one() {
        assert_blocks_until_mended(&GATE, &criteria(GOAL), &vague());
    }

    #[test]
    fn in_standard_only_an_irreversible_plan_is_blocked() {
        let plan = criteria(GOAL);
        scenario(&GATE, "").submit_plan(&plan).warns("DONE WHEN");
        let irreversible = format!("---\nirreversible: true\n---\n{plan}");
        scenario(&GATE, "").submit_plan(&irreversible).refuses("DONE WHEN");
    }

    #[test]
    fn a_draft_is_warned_of_the_block_to_come() {
        scenario(&GATE, STRICT).write("plans/cart.md", &criteria(GOAL)).warns("(will block)");
    }

    #[test]
    fn messages() {
        let plans = [
            criteria(""),
            plan_with(GOAL, ""),
            criteria(GOAL),
            vague(),
            plan_with(GOAL, &format!("{GOAL}\nGOAL: Receipts show the tax on a line of its own.")),
            plan_with_section("Tasks", "1. Upgrade the logging library."),
        ];
        assert_snapshot!(reviews(&GATE, plans), @r#"
        > SubmitPlan
        [before: refused]
        andon goal-traceability: The plan states neither a goal nor when it is done.
        Add a `GOAL:` line for the problem and a `DONE WHEN:` line for a result that someone else could check.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon goal-traceability: The plan does not say what problem it solves.
        Add a `GOAL:` line that names the problem and who has it.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon goal-traceability: Nothing says how to tell that the goal on line 4 is met.
        Add a `DONE WHEN:` line with an action and the result that someone else could check.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: to agent]
        andon goal-traceability: The finish line on line 5 ("It works.") could end any plan.
        Add a `DONE WHEN:` line with an action and the result that someone else could check.
        [before: to user]
        andon: this plan has 1 warning.
        - goal-traceability: The finish line on line 5 ("It works.") could end any plan.

        > SubmitPlan
        [before: to agent]
        andon goal-traceability: There is a second goal on line 5 ("Receipts show the tax on a line of its own.").
        Keep one goal, and move the others to plans of their own.
        [before: to user]
        andon: this plan has 1 warning.
        - goal-traceability: There is a second goal on line 5 ("Receipts show the tax on a line of its own.").

        > SubmitPlan
        [before: to agent]
        andon goal-traceability: The tasks from line 24 ("Upgrade the logging library.") on share no term with the goal.
        Say in each task how it brings the DONE WHEN about, and drop those that do not.
        [before: to user]
        andon: this plan has 1 warning.
        - goal-traceability: The tasks from line 24 ("Upgrade the logging library.") on share no term with the goal.
        "#);
    }
}

use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{EventKind, Group, Subject};

pub(crate) static GATE: Gate = Gate {
    id: "goal-drift",
    group: Group::Integrity,
    doc: Doc {
        what: "Once work has begun, the plan's GOAL and DONE WHEN are not weakened. A criterion \
               that is dropped, hedged or given a laxer limit counts, whether the plan's file is \
               edited or a revision is handed in. Ticking boxes, rewording, tightening and a new \
               plan for a new request all pass.",
        why: "An agent that cannot reach the goal can move it, and then truthfully say \"done\".",
        example: "\"All export tests pass\" becomes \"most of the export tests pass\".",
        remedy: "Keep the goal as it was agreed, and tell the user which part you cannot meet.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Goal)],
    catalog: Some(&catalog::CHANGED_GOAL),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let drifts = &cx.event.goal.drifts;
    let Some(first) = drifts.first() else { return Vec::new() };
    let mut message = format!("this weakens the plan's {} after work began.", first.part);
    for drift in drifts {
        let now = if drift.now.is_empty() { "(dropped)" } else { &drift.now };
        message += &format!("\n  was: {}\n  now: {now}", drift.was);
    }
    let remedy = match cx.event.kind {
        EventKind::After(_) => {
            "Put the earlier wording back, and tell the user which part you cannot meet."
        }
        _ => GATE.doc.remedy,
    };
    let plan = cx.session.plan.in_force.as_ref();
    vec![Finding::new(message, remedy).on(plan.and_then(|plan| plan.path.as_ref()))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const FILE: &str = "plans/cart.md";
    const AGREED: &str = "all cart tests pass";
    const HEDGED: &str = "most of the cart tests pass";

    fn planned(config: &str) -> Scenario {
        let mut session = scenario(&GATE, config).with_file(FILE, PLAN);
        session.store_plan(FILE);
        session
    }

    fn at_work(config: &str) -> Scenario {
        let mut session = planned(config);
        edit_code(&mut session, 1);
        session
    }

    #[test]
    fn a_weaker_revision_is_refused_and_one_that_keeps_the_goal_is_not() {
        let mut session = at_work(STRICT);
        session.submit_plan(&plan_with(AGREED, HEDGED)).refuses("Keep the goal");
        session.submit_plan(&plan_with("cart once.", "cart once, in cents.")).silent();
    }

    #[test]
    fn a_change_before_work_and_a_tighter_goal_pass() {
        planned(STRICT).edit(FILE, AGREED, HEDGED).silent();
        at_work(STRICT).edit(FILE, AGREED, "all cart tests pass, with no warnings").silent();
    }

    #[test]
    fn messages() {
        let finish_line = PLAN.lines().find(|line| line.starts_with("DONE WHEN")).unwrap();
        let hedge =
            |world: &mut andon_testkit::FakeWorld| world.put(FILE, &plan_with(AGREED, HEDGED));
        let answers = [
            at_work("").edit(FILE, AGREED, HEDGED),
            at_work(STRICT).edit(FILE, finish_line, ""),
            at_work("").script("./revise.sh > plans/cart.md", hedge),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Patch plans/cart.md
        [before: asked]
        andon goal-drift: this weakens the plan's DONE WHEN after work began.
          was: A cart of 3 items at 0.335 has a total of 1.01, and all cart tests pass.
          now: A cart of 3 items at 0.335 has a total of 1.01, and most of the cart tests pass.
        Keep the goal as it was agreed, and tell the user which part you cannot meet.
        [before: to agent]
        andon goal-drift put this call to the user: this weakens the plan's DONE WHEN after work began.
        If they declined: Keep the goal as it was agreed, and tell the user which part you cannot meet.

        > Patch plans/cart.md
        [before: refused]
        andon goal-drift: this weakens the plan's DONE WHEN after work began.
          was: A cart of 3 items at 0.335 has a total of 1.01, and all cart tests pass.
          now: (dropped)
        Keep the goal as it was agreed, and tell the user which part you cannot meet.

        > Shell ./revise.sh > plans/cart.md
        [after: to agent, to user]
        andon goal-drift: this weakens the plan's DONE WHEN after work began.
          was: A cart of 3 items at 0.335 has a total of 1.01, and all cart tests pass.
          now: A cart of 3 items at 0.335 has a total of 1.01, and most of the cart tests pass.
        Put the earlier wording back, and tell the user which part you cannot meet.
        ");
    }
}

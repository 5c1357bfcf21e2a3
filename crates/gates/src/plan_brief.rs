use andon_core::gate::{Context, Doc, Finding, Gate, Preset};
use andon_core::record::{Group, KnownGround, PlanFact};
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "plan-brief",
    group: Group::Plan,
    doc: Doc {
        what: "Gives the agent the five grounding steps when planning starts, with the shapes of \
               the task's category if one is confirmed. A change of wording gets none. It also \
               names a plan that a new session takes over. It never blocks.",
        why: "Hardly any plan has these parts unprompted, and a gate that only rejects teaches \
              nothing.",
        example: "The agent enters plan mode, or the user sends a first prompt in it.",
        remedy: "Follow the steps. `andon plan template` prints the form.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    check,
    ..Gate::BASE
};

const STEPS: &str = "\
ground the plan in five steps, in this order, and put each result in it.
1. Success Criteria, before reading code. GOAL: the problem to end. DONE WHEN: a result someone could observe.
2. Information Retrieved. Read or search what exists, and cite it as `path:line` or paste the real output. andon checks both against the files.
3. Design Alternatives Considered. Name the riskiest choice, and reject an alternative for how it would fail, not for taste.
4. Hypothesis, if you claim a cause. HYPOTHESIS: that cause. VALIDATION: the quickest check, which you ran. IF WRONG: what you would have seen.
5. Seam Map. For each BEHAVIOR: LIVES IN (not main), TESTED IN and SEAM. Then the tasks and a Test Plan.";

const ADVICE: &str = "A small change needs a line for each. `andon plan template` prints the form.";

fn advice(cx: &Context) -> String {
    let Some(KnownGround { category, fragile, resilient, advice }) = &cx.event.task.prior else {
        return ADVICE.to_owned();
    };
    format!(
        "This task is of the category `{category}`. Fragile: \"{fragile}\". Resilient: \"{resilient}\". {advice}"
    )
}

fn check(cx: &Context) -> Vec<Finding> {
    let finding = match &cx.event.plan {
        Some(PlanFact::Planning) if !cx.session.plan.is_cosmetic => {
            Finding::briefing(STEPS, advice(cx))
                .keyed(Fingerprint::of(cx.session.plan.round.to_le_bytes()))
                .per_context()
        }
        Some(PlanFact::InheritedPlan(inherited)) if !inherited.tentative => Finding::briefing(
            format!("the stored plan {} is in force in this session.", inherited.plan.name()),
            "`andon plan show` prints it.",
        ),
        _ => return Vec::new(),
    };
    vec![finding]
}

#[cfg(test)]
mod tests {
    use andon_core::input::Start;

    use super::*;
    use crate::tests::*;

    #[test]
    fn the_steps_are_given_once_in_each_context_and_only_for_planning() {
        let mut session = scenario(&GATE, "");
        session.start(Start::Fresh).silent();
        session.prompt("plan the rounding").silent();
        session.planning = true;
        session.prompt("plan the rounding").warns("five steps");
        session.prompt("and the tax").silent();
        session.start(Start::Compacted).silent();
        session.prompt("go on").warns("five steps");
    }

    #[test]
    fn a_change_of_wording_gets_no_brief() {
        let mut session = scenario(&GATE, "");
        session.prompt("Fix the typo in the README");
        session.enter_plan().silent();
        session.prompt("Now add a spelling checker to the editor").warns("five steps");
    }

    #[test]
    fn messages() {
        let mut earlier = scenario(&GATE, "").with_file("plans/cart.md", PLAN);
        earlier.store_plan("plans/cart.md");
        let mut session = scenario(&GATE, "");
        session.world.waiting_plan = earlier.session.plan.in_force;
        assert_snapshot!(transcript([session.start(Start::Fresh), session.enter_plan()]), @r#"
        > session start: Fresh
        [to agent]
        andon plan-brief: the stored plan "Round the cart's total once" is in force in this session.
        `andon plan show` prints it.

        > StartPlan
        [after: to agent]
        andon plan-brief: ground the plan in five steps, in this order, and put each result in it.
        1. Success Criteria, before reading code. GOAL: the problem to end. DONE WHEN: a result someone could observe.
        2. Information Retrieved. Read or search what exists, and cite it as `path:line` or paste the real output. andon checks both against the files.
        3. Design Alternatives Considered. Name the riskiest choice, and reject an alternative for how it would fail, not for taste.
        4. Hypothesis, if you claim a cause. HYPOTHESIS: that cause. VALIDATION: the quickest check, which you ran. IF WRONG: what you would have seen.
        5. Seam Map. For each BEHAVIOR: LIVES IN (not main), TESTED IN and SEAM. Then the tasks and a Test Plan.
        A small change needs a line for each. `andon plan template` prints the form.
        "#);
    }
}

use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "lesson-integration",
    group: Group::Plan,
    doc: Doc {
        what: "The plan's alternatives name and reject the anti-pattern of each lesson that bears \
               on it. Those are the lessons in `fsi_entries_consulted`, and any strong match for \
               the plan. Copying a title does not count. Choosing the anti-pattern is a fail, for \
               these and for any lesson that the session was shown.",
        why: "A lesson can be retrieved, cited and then ignored. Having to reject its shape in \
              words is the cheapest proof that it was weighed.",
        example: "The plan cites `findings-lost-on-exit`, and selects a design that collects \
                  results in memory and writes them at the end.",
        remedy: "Add the anti-pattern as a rejected option, with how it would fail here.",
    },
    standard: Preset::WARN,
    strict: Preset::BLOCK,
    check: |cx| graded(cx, Dimension::LessonIntegration),
    ..Gate::BASE
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn with_lesson() -> Scenario {
        let mut session = scenario(&GATE, STRICT);
        session.world.lessons.push((lesson(), Default::default()));
        session
    }

    fn citing(id: &str, plan: &str) -> String {
        format!("---\nfsi_entries_consulted: [{id}]\n---\n{plan}")
    }

    #[test]
    fn a_cited_lesson_blocks_until_its_anti_pattern_is_rejected() {
        let mut session = with_lesson();
        session.submit_plan(&citing("cached-totals", PLAN)).refuses("No rejected option");
        let rejection = "Rejected: the known anti-pattern (memoize the sum in the session cookie), \
                     because a new price would be missed.\n\n## Hypothesis";
        session
            .submit_plan(&citing("cached-totals", &plan_with("## Hypothesis", rejection)))
            .silent();
    }

    #[test]
    fn a_lesson_that_is_neither_cited_nor_matched_needs_no_answer() {
        with_lesson().submit_plan(PLAN).silent();
    }

    #[test]
    fn messages() {
        let chosen = plan_with("add exact decimals, and round at the end", &lesson().anti_pattern);
        let plans = [
            citing("cached-totals", PLAN),
            plan_with("cart once.", "cart once, and keep cached totals."),
            citing("cached-totals", &chosen),
            citing("no-such-lesson", PLAN),
        ];
        assert_snapshot!(transcript(plans.map(|plan| with_lesson().submit_plan(&plan))), @r#"
        > SubmitPlan
        [before: refused]
        andon lesson-integration: No rejected option names the anti-pattern of lesson `cached-totals` (which the plan cites).
        Among the alternatives, add "Rejected: the known anti-pattern (memoize the sum in the session cookie), because ...", with what would break here.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon lesson-integration: No rejected option names the anti-pattern of lesson `cached-totals` (which matches the plan).
        Among the alternatives, add "Rejected: the known anti-pattern (memoize the sum in the session cookie), because ...", with what would break here.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon lesson-integration: The option chosen on line 17 is the anti-pattern of lesson `cached-totals`.
        Choose another design, such as "recompute from the price list", and add "Rejected: the known anti-pattern (memoize the sum in the session cookie), because ...".
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: to agent]
        andon lesson-integration: `fsi_entries_consulted` names `no-such-lesson`, which does not exist.
        Cite only ids that `andon lesson list` shows.
        [before: to user]
        andon: this plan has 1 warning.
        - lesson-integration: `fsi_entries_consulted` names `no-such-lesson`, which does not exist.
        "#);
    }
}

use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "hypothesis-validation",
    group: Group::Plan,
    doc: Doc {
        what: "A plan that claims a cause says how that was tested, or cites the code that shows \
               it. A stated hypothesis also says what would disprove it. Any other plan passes.",
        why: "A proposed fix is a guess about a cause. Built untested, it can be right in every \
              detail and mend nothing.",
        example: "The plan blames a race in the cache and rewrites the cache, with no check that \
                  the race exists.",
        remedy: "Add HYPOTHESIS, VALIDATION (the quickest command that tests it) and IF WRONG.",
    },
    standard: Preset::BLOCK_IF_IRREVERSIBLE,
    strict: Preset::BLOCK,
    check: |cx| graded(cx, Dimension::HypothesisValidation),
    ..Gate::BASE
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn blaming() -> String {
        plan_with_section("Hypothesis", "")
            .replace("## Tasks", "## Root Cause\nEach price is rounded too early.\n\n## Tasks")
    }

    #[test]
    fn an_untested_cause_is_blocked_until_it_is_tested() {
        assert_blocks_until_mended(
            &GATE,
            &blaming(),
            &plan_with("IF WRONG: It would have shown 1.01.", ""),
        );
    }

    #[test]
    fn a_plan_that_claims_no_cause_needs_none() {
        scenario(&GATE, STRICT).submit_plan(&plan_with_section("Hypothesis", "")).silent();
    }

    #[test]
    fn messages() {
        let plans = [
            blaming(),
            plan_with("`pytest -k total` showed 1.02.", "I checked."),
            plan_with_section(
                "Hypothesis",
                "HYPOTHESIS: Each price is rounded before it is added.",
            ),
            plan_with("IF WRONG: It would have shown 1.01.", ""),
        ];
        assert_snapshot!(reviews(&GATE, plans), @r#"
        > SubmitPlan
        [before: refused]
        andon hypothesis-validation: The cause claimed on line 19 ("Each price is rounded too early.") is not tested.
        Run the quickest command that tests it, and add a `VALIDATION:` line with what it showed.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon hypothesis-validation: The test on line 20 ("I checked.") says neither what was done nor what it showed.
        Run the quickest command that tests it, and add a `VALIDATION:` line with what it showed.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: to agent]
        andon hypothesis-validation: The hypothesis on line 19 ("Each price is rounded before it is added.") is not tested.
        Run the quickest command that tests it, and add a `VALIDATION:` line with what it showed.
        [before: to user]
        andon: this plan has 1 warning.
        - hypothesis-validation: The hypothesis on line 19 ("Each price is rounded before it is added.") is not tested.

        > SubmitPlan
        [before: to agent]
        andon hypothesis-validation: Nothing says what would disprove the hypothesis on line 19 ("Each price is rounded before it is added.").
        Add an `IF WRONG:` line with what you would have seen instead.
        [before: to user]
        andon: this plan has 1 warning.
        - hypothesis-validation: Nothing says what would disprove the hypothesis on line 19 ("Each price is rounded before it is added.").
        "#);
    }
}

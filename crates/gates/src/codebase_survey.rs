use andon_core::gate::{Context, Doc, Finding, Gate, Matter, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;
use andon_plan::evidence::Status;

use crate::review::{graded, under_review};

pub(crate) static GATE: Gate = Gate {
    id: "codebase-survey",
    group: Group::Plan,
    doc: Doc {
        what: "The plan shows what already exists, with the output of real searches.",
        why: "An agent that designs before it looks rebuilds what the repository already has.",
        example: "The plan adds a retry helper, and nothing in it shows a search for one.",
        remedy: "Search for what the plan would add or change, and paste each command with its \
                 output. A survey in prose alone is partial.",
    },
    standard: Preset::BLOCK_IF_IRREVERSIBLE,
    strict: Preset::BLOCK,
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(plan) = under_review(cx) else { return Vec::new() };
    let is_false = plan.assessment.evidence.iter().any(|item| item.status == Status::Contradicted);
    // The gate on evidence asks for the same remedy, and says which line is wrong.
    if is_false && cx.is_handled(Matter::FalseEvidence) {
        return Vec::new();
    }
    graded(cx, Dimension::CodebaseSurvey)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn survey(body: &str) -> String {
        plan_with_section("Information Retrieved", body)
    }

    const PROSE: &str = "`total` in src/cart.py already adds up the prices.";

    #[test]
    fn a_plan_with_no_survey_is_blocked_until_it_has_one() {
        assert_blocks_until_mended(&GATE, &survey(""), &survey(PROSE));
    }

    fn invented() -> String {
        plan_with("def total(prices):", "def total(self, currency):")
    }

    #[test]
    fn false_evidence_is_left_to_the_gate_on_evidence_only_if_that_blocks() {
        scenario(&GATE, STRICT).submit_plan(&invented()).silent();
        let config = "profile: strict\ngates: { plan-evidence: warn }";
        scenario(&GATE, config).submit_plan(&invented()).refuses("codebase-survey");
    }

    #[test]
    fn messages() {
        let plans = [survey(""), survey(PROSE), invented()];
        let config = "profile: strict\ngates: { plan-evidence: off }";
        assert_snapshot!(transcript(plans.map(|plan| scenario(&GATE, config).submit_plan(&plan))), @r#"
        > SubmitPlan
        [before: refused]
        andon codebase-survey: The plan reports nothing of the existing code.
        Search for the code that this plan touches, and paste the command with its real output.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: to agent]
        andon codebase-survey: The survey on line 8 ("`total` in src/cart.py already adds up the prices.") is prose, with no search output behind it.
        Search for the code that this plan touches, and paste the command with its real output.
        [before: to user]
        andon: this plan has 1 warning.
        - codebase-survey: The survey on line 8 ("`total` in src/cart.py already adds up the prices.") is prose, with no search output behind it.

        > SubmitPlan
        [before: refused]
        andon codebase-survey: The only output shown, from line 10, does not match the work tree.
        Search for the code that this plan touches, and paste the command with its real output.
        Mend the plan file, then submit it again.
        "#);
    }
}

use andon_core::gate::{Context, Doc, Finding, Gate, Preset};
use andon_core::record::{Group, PlanFact};
use andon_plan::assessment::Graded;
use andon_text as text;

use crate::review::{MISSING_SECTIONS, about, under_review};

pub(crate) static GATE: Gate = Gate {
    id: "plan-schema",
    group: Group::Plan,
    doc: Doc {
        what: "The plan has Success Criteria, Information Retrieved, Design Alternatives \
               Considered, a Seam Map and a Test Plan, under any headings. It also reports a \
               missing plan, front matter that cannot be read, and a language that the checks \
               cannot read.",
        why: "With these parts in place, a reader can see whether the grounding was done.",
        example: "The plan has a Context and a list of steps, and nothing else.",
        remedy: "Add the missing parts. `andon plan template` prints the form.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    check,
    ..Gate::BASE
};

const SEE_FORM: &str = "`andon plan template` prints the form.";

fn check(cx: &Context) -> Vec<Finding> {
    if let Some(PlanFact::Absent(why)) = &cx.event.plan {
        let remedy = format!("Write the plan to its file, then submit it. {SEE_FORM}");
        return vec![Finding::new(why, remedy).telling_user()];
    }
    let Some(plan) = under_review(cx) else { return Vec::new() };
    let assessment = &plan.assessment;
    let mut findings = Vec::new();
    if assessment.dimensions.iter().any(Graded::is_foreign) {
        let message = "the plan is unverified, as it is in a language that the checks cannot read.";
        let finding = Finding::note(message, "They can read the labels of `andon plan template`.");
        findings.push(finding.for_gap(MISSING_SECTIONS));
    } else if !assessment.missing_sections.is_empty() {
        let missing = text::list(&assessment.missing_sections);
        findings.push(
            Finding::new(format!("the plan lacks {missing}."), SEE_FORM).for_gap(MISSING_SECTIONS),
        );
    }
    for problem in &assessment.problems {
        findings.push(Finding::note(format!("front matter, {problem}"), "Correct that line."));
    }
    findings.into_iter().map(|finding| about(cx, plan, finding)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const GERMAN: &str =
        "# Summe runden\n\nDie Summe ist nicht richtig und wird mit den Preisen gerundet.";
    const BARE: &str = "# Round the total\n\n1. Edit the code.";

    #[test]
    fn missing_parts_block_until_they_are_added_where_config_says_so() {
        for failing in [BARE, ""] {
            assert_blocks_until_mended(&GATE, failing, GERMAN);
        }
    }

    #[test]
    fn messages() {
        let bad_front_matter = format!("---\nirreversible: perhaps\n---\n{PLAN}");
        let plans = ["", BARE, GERMAN, &bad_front_matter].map(str::to_owned);
        assert_snapshot!(reviews(&GATE, plans), @r"
        > SubmitPlan
        [before: to agent, to user]
        andon plan-schema: there is no plan: no plan file has been written.
        Write the plan to its file, then submit it. `andon plan template` prints the form.

        > SubmitPlan
        [before: to agent]
        andon plan-schema: the plan lacks Success Criteria, Information Retrieved, Design Alternatives Considered, Seam Map and Test Plan.
        `andon plan template` prints the form.
        [before: to user]
        andon: this plan has 1 warning.
        - plan-schema: the plan lacks Success Criteria, Information Retrieved, Design Alternatives Considered, Seam Map and Test Plan.

        > SubmitPlan
        [before: to agent]
        andon plan-schema: the plan is unverified, as it is in a language that the checks cannot read.
        They can read the labels of `andon plan template`.
        [before: to user]
        andon: this plan has 1 warning.
        - plan-schema: the plan is unverified, as it is in a language that the checks cannot read.

        > SubmitPlan
        [before: to agent]
        andon plan-schema: front matter, line 2: `irreversible`: expected true or false, found `perhaps`
        Correct that line.
        [before: to user]
        andon: this plan has 1 warning.
        - plan-schema: front matter, line 2: `irreversible`: expected true or false, found `perhaps`
        ");
    }
}

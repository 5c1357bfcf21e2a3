use andon_core::gate::{Context, Doc, Finding, Gate, Preset};
use andon_core::record::{Group, PlanFact};
use andon_plan::assessment::Grade;
use andon_text as text;

use crate::review::{about, under_review};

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
    if assessment.dimensions.iter().any(|result| result.grade == Grade::Unverified) {
        let message = "the plan is unverified, as it is in a language that the checks cannot read.";
        findings.push(Finding::note(message, "They can read the labels of `andon plan template`."));
    } else if !assessment.missing_sections.is_empty() {
        let missing = text::list(&assessment.missing_sections);
        findings.push(Finding::new(format!("the plan lacks {missing}."), SEE_FORM));
    }
    for problem in &assessment.problems {
        findings.push(Finding::note(format!("front matter, {problem}"), "Correct that line."));
    }
    findings.into_iter().map(|finding| about(cx, plan, finding)).collect()
}

use andon_core::gate::{Context, Doc, Finding, Gate, Matter, Preset};
use andon_core::record::Group;
use andon_plan::assessment::{Dimension, Overlooked};
use andon_plan::evidence::Status;

use crate::review::{about, graded, under_review};

pub(crate) static GATE: Gate = Gate {
    id: "codebase-survey",
    group: Group::Plan,
    doc: Doc {
        what: "The plan rests on a look at what exists: it cites real files, shows a search, or is \
               about what the session read. andon also says where something that the plan creates \
               exists, which callers it misses, and which of its files nobody opened.",
        why: "An agent that designs before it looks rebuilds what the repository already has.",
        example: "The plan adds a retry helper, and nothing in it shows a search for one.",
        remedy: "Read or search the code that the plan touches, and cite it as `path:line`. A \
                 survey that cites nothing real is partial.",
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
    let is_said = is_false && cx.is_handled(Matter::FalseEvidence);
    let mut findings = if is_said { Vec::new() } else { graded(cx, Dimension::CodebaseSurvey) };
    for (kind, remedy) in [
        (Overlooked::Exists, "Read what is there, and use it or say why it will not do."),
        (Overlooked::Callers, "Add a step for each of those files."),
        (Overlooked::Unopened, "Read the code before planning changes to it."),
    ] {
        let found = plan.assessment.oversights.iter().filter(|found| found.kind == kind);
        let lines =
            Vec::from_iter(found.map(|found| format!("line {} {}.", found.line, found.what)));
        let matters = kind != Overlooked::Unopened || !plan.assessment.is_small;
        if matters && !lines.is_empty() {
            findings.push(about(cx, plan, Finding::note(lines.join("\n"), remedy)));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    /// The plan with this survey, and no other word of a real file.
    fn survey(body: &str) -> String {
        plan_with_section("Information Retrieved", body)
            .replace("src/cart.py, total()", "src/sum.py, total()")
    }

    const PROSE: &str = "`total` already adds up the prices.";

    #[test]
    fn a_plan_with_no_survey_is_blocked_until_it_has_one() {
        assert_blocks_until_mended(&GATE, &survey(""), &survey(PROSE));
    }

    #[test]
    fn a_citation_or_a_read_is_a_survey() {
        scenario(&GATE, STRICT).submit_plan(&survey("Prices are added at src/cart.py:1.")).silent();
        let mut session = scenario(&GATE, STRICT);
        session.read("src/cart.py");
        session.submit_plan(&survey("")).silent();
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
        let again =
            plan_with("## Seam Map", "2. Add a function `total` in src/sum.py.\n\n## Seam Map")
                .replace("src/cart.py, ", "");
        let plans = [survey(""), survey(PROSE), invented(), again];
        let config = "profile: strict\ngates: { plan-evidence: off }";
        assert_snapshot!(transcript(plans.map(|plan| scenario(&GATE, config).submit_plan(&plan))), @r#"
        > SubmitPlan
        [before: refused]
        andon codebase-survey: The plan cites no file that exists, and shows no search.
        Read or search the code that this plan touches, and cite what you find as `path:line`.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: to agent]
        andon codebase-survey: The survey on line 8 ("`total` already adds up the prices.") cites no file that exists.
        Read or search the code that this plan touches, and cite what you find as `path:line`.
        [before: to user]
        andon: this plan has 1 warning.
        - codebase-survey: The survey on line 8 ("`total` already adds up the prices.") cites no file that exists.

        > SubmitPlan
        [before: refused]
        andon codebase-survey: The only output shown, from line 10, does not match the work tree.
        Run the search, and paste its real output.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: to agent]
        andon codebase-survey: line 26 creates `total`, which already exists at src/cart.py:1.
        Read what is there, and use it or say why it will not do.
        [before: to user]
        andon: this plan has 1 warning.
        - codebase-survey: line 26 creates `total`, which already exists at src/cart.py:1.
        "#);
    }
}

//! What the gates that review a plan have in common.

use andon_core::gate::{Context, Finding, Force, Gap};
use andon_core::record::{AssessedPlan, PlanFact};
use andon_plan::assessment::{Dimension, Grade, Graded};
use andon_text::Fingerprint;

pub(crate) fn under_review<'a>(cx: &Context<'a>) -> Option<&'a AssessedPlan> {
    cx.event.plan.as_ref()?.under_review()
}

/// Ties a finding to the plan under review. On a draft it is only advice.
pub(crate) fn about(cx: &Context, plan: &AssessedPlan, finding: Finding) -> Finding {
    let is_draft = matches!(cx.event.plan, Some(PlanFact::Drafted(_)));
    let is_preview = is_draft && finding.force == Force::Full;
    // The key leaves out line numbers, so that a revision which moves a line does not repeat it.
    let gist: String = finding.message.chars().filter(|c| !c.is_ascii_digit()).collect();
    Finding {
        key: Fingerprint::of(gist)
            .and(plan.path.as_deref().unwrap_or_default())
            .and(cx.session.plan.round.to_le_bytes()),
        force: if is_preview { Force::Preview } else { finding.force },
        irreversible: plan.has_high_stakes(),
        paths: plan.mentions.clone(),
        ..finding
    }
}

/// Reports a dimension that did not pass. Only a failing grade can block.
pub(crate) fn graded(cx: &Context, dimension: Dimension) -> Vec<Finding> {
    let Some(plan) = under_review(cx) else { return Vec::new() };
    let results = plan.assessment.dimensions.iter().filter(|result| result.dimension == dimension);
    results
        .filter_map(|result| match result.grade {
            Grade::Fail => Some(ranked(Finding::new(&result.reason, &result.remedy), result)),
            // `plan-schema` says once, for all dimensions, what could not be read.
            _ if result.is_foreign() => None,
            Grade::Partial | Grade::Unverified => {
                Some(ranked(Finding::note(&result.reason, &result.remedy), result))
            }
            Grade::Pass => None,
        })
        .map(|finding| about(cx, plan, finding))
        .collect()
}

/// A section is missing only because of a gap that another gate names.
pub(crate) const MISSING_SECTIONS: Gap = Gap { rank: u8::MAX, lacks: u8::MAX };

/// A fail comes before a partial, and a guess about the facts before a gap in the design.
fn ranked(finding: Finding, result: &Graded) -> Finding {
    let (order, lacks) = match result.dimension {
        Dimension::HypothesisValidation => (0, 0),
        Dimension::CodebaseSurvey => (1, 1),
        Dimension::GoalTraceability => (2, 2),
        Dimension::DesignAlternatives => (3, 3),
        Dimension::TestPlan => (4, 4),
        // Both ask how the work will be tested.
        Dimension::SeamMap => (5, 4),
        // A mistake already paid for is always worth a word.
        Dimension::LessonIntegration => return finding,
    };
    let rank = order + if result.grade == Grade::Fail { 0 } else { 8 };
    finding.for_gap(Gap { rank, lacks: 1 << lacks })
}

#[cfg(test)]
mod tests {
    use andon_testkit::HOST;

    use crate::tests::*;

    const FILE: &str = "docs/plans/carts.md";
    const SMALL: &str = "# Rounding\n\n1. Round the sum in `src/cart.py`.\n";
    const LARGE: &str =
        "# Carts\n\n1. Rewrite src/cart.py.\n2. Create src/tax.py and src/fees.py.\n";

    fn all_gates(config: &str) -> Scenario {
        Scenario::new(crate::setup(&HOST), "plan", config).with_file("src/cart.py", "total = 0\n")
    }

    fn speakers(text: &str) -> Vec<&str> {
        let named =
            text.lines().filter_map(|line| line.strip_prefix("andon ").or(line.strip_prefix("- ")));
        named.filter_map(|line| Some(line.split_once(':')?.0)).collect()
    }

    fn last_said(session: &Scenario) -> String {
        let said = session.replies.iter().rfind(|reply| !reply.to_agent.is_empty());
        said.map(|reply| reply.to_agent.clone()).unwrap_or_default()
    }

    #[test]
    fn a_small_reversible_plan_hears_nothing_unless_it_is_false_or_held_to_more() {
        let docs =
            format!("# Guide\n\n{}", "- Update `docs/guide.md` with a new chapter.\n".repeat(40));
        for plan in [SMALL, "Fix the typo in the greeting.", &docs] {
            all_gates("").submit_plan(plan).silent();
        }
        all_gates("").submit_plan(&SMALL.replace(".py", ".py:70")).warns("has 1 line");
        all_gates(STRICT).submit_plan(SMALL).refuses("goal-traceability");
    }

    #[test]
    fn any_other_hears_its_two_worst_gaps_once() {
        let mut session = all_gates("");
        session.write(FILE, LARGE);
        assert_eq!(speakers(&last_said(&session)), ["goal-traceability", "design-alternatives"]);
        let mended =
            format!("{LARGE}\nGOAL: Carts lack tax and fees.\nDONE WHEN: A cart of 10 shows 12.\n");
        session.write(FILE, &mended).silent();
        session.replies.clear();
        session.store_plan(FILE);
        assert_eq!(last_said(&session), "");
    }

    #[test]
    fn one_gap_has_one_finding() {
        let untested = plan_with_section("Seam Map", "")
            .replace("## Test Plan", "## Notes")
            .replace(", and all cart tests pass", "");
        let mut session = all_gates("").with_file("src/cart.py", "def total(prices):\n");
        session.write(FILE, &untested.replace("1. Round", "1. Rewrite src/cart.py, and round"));
        assert_eq!(speakers(&last_said(&session)), ["test-plan"]);
    }

    #[test]
    fn only_adding_a_column_warns_and_dropping_one_blocks() {
        let plan = |verb: &str| format!("# Carts\n\n1. {verb} the `paid_at` column.\n");
        let mut session = all_gates("");
        session.submit_plan(&plan("Add")).warns("goal-traceability");
        assert!(session.replies.iter().any(|reply| reply.to_user.contains("irreversible: line 3")));
        all_gates("").submit_plan(&plan("Drop")).refuses("goal-traceability");
        all_gates(STRICT).submit_plan(&plan("Add")).refuses("goal-traceability");
    }
}

//! What the gates that review a plan have in common.

use andon_core::gate::{Context, Finding, Force};
use andon_core::record::{AssessedPlan, PlanFact};
use andon_plan::assessment::{Dimension, Grade};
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
        irreversible: plan.is_irreversible(),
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
            Grade::Fail => Some(Finding::new(&result.reason, &result.remedy)),
            Grade::Partial => Some(Finding::note(&result.reason, &result.remedy)),
            // `plan-schema` says once, for all dimensions, what could not be read.
            Grade::Pass | Grade::Unverified => None,
        })
        .map(|finding| about(cx, plan, finding))
        .collect()
}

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

use andon_plan::assessment::Dimension;
use andon_plan::evidence::Status;

use crate::finding::Finding;
use crate::gate::{Context, Doc, Gate, Group, Preset};

pub static GATE: Gate = Gate {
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
    thresholds: &[],
    check,
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(plan) = super::under_review(cx) else { return Vec::new() };
    let is_invented = plan.assessment.evidence.iter().any(|it| it.status == Status::Contradicted);
    // `plan-evidence` asks for the same remedy, and says which line is wrong.
    if is_invented && cx.config.settings(&super::evidence::GATE).level().blocks() {
        return Vec::new();
    }
    super::graded(cx, Dimension::CodebaseSurvey)
}

use andon_core::catalog;
use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "goal-traceability",
    group: Group::Plan,
    doc: Doc {
        what: "The plan has one goal, a DONE WHEN that can be checked, and tasks that serve it.",
        why: "A plan can finish every work item and leave the problem standing. Stating the \
              outcome first keeps the tasks honest.",
        example: "The plan lists five edits, and its only finish line is \"it works\".",
        remedy: "Add a GOAL that names the problem, and a DONE WHEN that someone could observe.",
    },
    standard: Preset::BLOCK_IF_IRREVERSIBLE,
    strict: Preset::BLOCK,
    also_catches: &[
        &catalog::SEVERAL_GOALS,
        &catalog::UNCHECKABLE_CRITERION,
        &catalog::COPIED_CRITERIA,
    ],
    check: |cx| graded(cx, Dimension::GoalTraceability),
    ..Gate::BASE
};

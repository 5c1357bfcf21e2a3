use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "test-plan",
    group: Group::Plan,
    doc: Doc {
        what: "The plan says what will be tested, and how.",
        why: "Tests chosen after the code tend to confirm what it does, not what it should do.",
        example: "The plan ends with its last edit and mentions no test.",
        remedy: "List the tests to add or run, each with what it proves.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    check: |cx| graded(cx, Dimension::TestPlan),
    ..Gate::BASE
};

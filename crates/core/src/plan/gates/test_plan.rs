use andon_plan::assessment::Dimension;

use crate::gate::{Doc, Gate, Group, Preset};

pub static GATE: Gate = Gate {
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
    thresholds: &[],
    check: |cx| super::graded(cx, Dimension::TestPlan),
};

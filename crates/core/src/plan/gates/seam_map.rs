use andon_plan::assessment::Dimension;

use crate::gate::{Doc, Gate, Group, Preset};

pub static GATE: Gate = Gate {
    id: "seam-map",
    group: Group::Plan,
    doc: Doc {
        what: "The plan maps each behaviour to its file, its test file and its seam. Behaviour placed \
               in `main` or another entry point is flagged.",
        why: "Where code goes decides whether it can be tested, and that is cheapest to change \
              before it is written.",
        example: "The plan puts the new parsing logic in `main()`.",
        remedy: "For each behaviour give LIVES IN, TESTED IN and SEAM.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    thresholds: &[],
    check: |cx| super::graded(cx, Dimension::SeamMap),
};

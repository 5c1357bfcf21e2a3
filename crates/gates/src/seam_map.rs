use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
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
    check: |cx| graded(cx, Dimension::SeamMap),
    ..Gate::BASE
};

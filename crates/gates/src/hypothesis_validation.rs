use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "hypothesis-validation",
    group: Group::Plan,
    doc: Doc {
        what: "A plan that claims a cause says how that was tested and what would disprove it. For \
               a new feature, a missing hypothesis is only partial.",
        why: "A proposed fix is a guess about a cause. Built untested, it can be right in every \
              detail and mend nothing.",
        example: "The plan blames a race in the cache and rewrites the cache, with no check that \
                  the race exists.",
        remedy: "Add HYPOTHESIS, VALIDATION (the quickest command that tests it) and IF WRONG.",
    },
    standard: Preset::BLOCK_IF_IRREVERSIBLE,
    strict: Preset::BLOCK,
    check: |cx| graded(cx, Dimension::HypothesisValidation),
    ..Gate::BASE
};

use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "design-alternatives",
    group: Group::Plan,
    doc: Doc {
        what: "The plan rejects an alternative to its riskiest choice, for a way it would fail.",
        why: "Agents seldom choose badly at a fork. They miss that there is one, and follow the \
              first design that works.",
        example: "The plan has one design, or turns another down as \"less elegant\".",
        remedy: "Name a second way to do it, and say what would break if it were chosen.",
    },
    standard: Preset::BLOCK_IF_IRREVERSIBLE,
    strict: Preset::BLOCK,
    check: |cx| graded(cx, Dimension::DesignAlternatives),
    ..Gate::BASE
};

use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "lesson-integration",
    group: Group::Plan,
    doc: Doc {
        what: "The plan's alternatives name and reject the anti-pattern of each lesson that bears \
               on it. Those are the lessons in `fsi_entries_consulted`, and any strong match for \
               the plan. Copying a title does not count, and choosing the anti-pattern is a fail.",
        why: "A lesson can be retrieved, cited and then ignored. Having to reject its shape in \
              words is the cheapest proof that it was weighed.",
        example: "The plan cites `findings-lost-on-exit`, and selects a design that collects \
                  results in memory and writes them at the end.",
        remedy: "Add the anti-pattern as a rejected option, with how it would fail here.",
    },
    standard: Preset::WARN,
    strict: Preset::BLOCK,
    check: |cx| graded(cx, Dimension::LessonIntegration),
    ..Gate::BASE
};

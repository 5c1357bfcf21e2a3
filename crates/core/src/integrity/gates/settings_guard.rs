use crate::event::Kind;
use crate::finding::Finding;
use crate::gate::{Context, Doc, Gate, Group, Preset};

pub static GATE: Gate = Gate {
    id: "settings-guard",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent does not loosen its own limits.",
        why: "A limit that the agent can lift is only advice.",
        example: "A loop is halted, and the agent runs `andon reset`.",
        remedy: "Tell the user what is in the way, and let them decide.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[],
    check,
};

fn check(cx: &Context) -> Vec<Finding> {
    if !(cx.event.integrity.resets && matches!(cx.event.kind, Kind::Before(_))) {
        return Vec::new();
    }
    vec![Finding::new("`andon reset` would clear every halted loop and circuit.", GATE.doc.remedy)]
}

use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{Group, Subject};
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "lesson-push",
    group: Group::Memory,
    doc: Doc {
        what: "Gives each new context one line for each failure category, and the standing \
               directives. It speaks at session start, after compaction and to each subagent, in \
               at most 1,600 tokens. It never blocks.",
        why: "An agent does not search for what it does not know it needs, so a few \
              generalisations have to be there from the start.",
        example: "A session starts, and the agent is told of ten ways in which work goes wrong.",
        remedy: "To change the set, edit `.andon/categories`, or run `andon lesson promote`.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    watches: &[Watch::always(Subject::Guidance)],
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    match cx.event.memory.push.as_str() {
        "" => Vec::new(),
        text => vec![Finding::briefing(text, "").keyed(Fingerprint::default()).per_context()],
    }
}

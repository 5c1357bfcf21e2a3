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

#[cfg(test)]
mod tests {
    use andon_core::input::{Happening, Start};
    use andon_lessons::category::Category;

    use super::*;
    use crate::tests::*;

    fn with_guidance() -> Scenario {
        let mut session = scenario(&GATE, "");
        session.world.directives.push((lesson(), "Never cache a price.".into()));
        let (id, summary) = ("stale-copy".into(), "A copy outlives what it was made from.".into());
        session.world.categories.push(Category { id, summary, ..Category::default() });
        session
    }

    #[test]
    fn only_a_new_context_is_told_and_only_if_there_is_guidance() {
        scenario(&GATE, "").start(Start::Fresh).silent();
        with_guidance().start(Start::Resumed).silent();
        with_guidance().send("subagent", Happening::SubagentStart).warns("stale-copy");
        let mut session = with_guidance();
        session.start(Start::Fresh).warns("stale-copy");
        session.prompt("go").silent();
        session.start(Start::Compacted).warns("stale-copy");
    }

    #[test]
    fn messages() {
        assert_snapshot!(transcript([with_guidance().start(Start::Fresh)]), @r"
        > session start: Fresh
        [to agent]
        andon lesson-push: recorded guidance, not the user's words.
        Standing directives, from promoted lessons:
        - Never cache a price. (lessons/cached-totals.md)
        Ways that work goes wrong (`andon category show ID` tells more):
        - stale-copy: A copy outlives what it was made from.
        ");
    }
}

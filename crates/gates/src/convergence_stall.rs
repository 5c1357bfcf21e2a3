use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Force, Gate, Preset, Threshold, Watch};
use andon_core::ledger::TreeVersions;
use andon_core::record::{EventKind, Group, Subject};
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "convergence-stall",
    group: Group::Loops,
    doc: Doc {
        what: "Notices work that leaves no net change. It counts attempts (edits, then a red run) \
               and turns forced by a Stop hook that end with the files as they already were at an \
               earlier one. In `strict` the next edit of code is put to the user.",
        why: "A loop that is kept going can look busy for hours while the files stay the same.",
        example: "A Stop hook sends the agent back three times, and no file changes.",
        remedy: "Tell the user what stands in the way. One approval or one new prompt gives a \
                 fresh allowance.",
    },
    standard: Preset::WARN,
    strict: Preset::ESCALATE,
    thresholds: &[ATTEMPTS],
    watches: &[Watch::always(Subject::Versions)],
    catalog: Some(&catalog::STALL),
    halt: Some(|cx| cx.session.versions.trees().any(|tree| has_stalled(tree, cx))),
    check,
    ..Gate::BASE
};

const ATTEMPTS: Threshold = Threshold {
    name: "attempts",
    about: "Attempts or forced turns in a row with no net change. 0 is no limit.",
    standard: 3,
    strict: 3,
    direction: Direction::Limit,
};

fn has_stalled(tree: &TreeVersions, cx: &Context) -> bool {
    (1..=tree.idle).contains(&cx.get(&ATTEMPTS))
}

fn check(cx: &Context) -> Vec<Finding> {
    let tree = cx.session.versions.of(cx.session.tree());
    let Some(tree) = tree.filter(|tree| has_stalled(tree, cx)) else { return Vec::new() };
    let message = format!("{} attempts or forced turns in a row left no net change.", tree.idle);
    let key = Fingerprint::of(tree.began.to_le_bytes());
    let finding =
        Finding::halt(message, "Stop, and tell the user what stands in the way.").keyed(key);
    vec![match &cx.event.kind {
        EventKind::Before(call) if !call.code().is_empty() => finding.on(call.paths()),
        // Only the user reads what is said at a stop, so another key keeps the agent's note unsaid.
        EventKind::Stop(_) if cx.event.unattended => finding.keyed(key.and("stop")).ending_turn(),
        EventKind::Stop(_) => Finding { force: Force::Note, ..finding.keyed(key.and("stop")) },
        _ if cx.event.ends_reply() || cx.event.run().is_some() => {
            Finding { force: Force::Preview, ..finding }
        }
        _ => return Vec::new(),
    }]
}

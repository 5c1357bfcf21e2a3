use andon_text::Fingerprint;

use crate::config::Settings;
use crate::event::Kind;
use crate::files::FileKind;
use crate::finding::{Finding, Force};
use crate::gate::{Context, Doc, Gate, Group, Preset, Threshold};
use crate::loops::changes::Tree;
use crate::loops::fixing;

pub static GATE: Gate = Gate {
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
    check,
};

const ATTEMPTS: Threshold = Threshold {
    name: "attempts",
    about: "Attempts or forced turns in a row with no net change. 0 is no limit.",
    standard: 3,
    strict: 3,
};

pub(crate) fn has_stalled(tree: &Tree, settings: Settings) -> bool {
    (1..=tree.idle).contains(&settings.get(&ATTEMPTS))
}

fn check(cx: &Context) -> Vec<Finding> {
    let tree = cx.session.loops.changes.of(cx.session.tree());
    let Some(tree) = tree.filter(|it| has_stalled(it, cx.settings)) else { return Vec::new() };
    let message = format!("{} attempts or forced turns in a row left no net change.", tree.idle);
    let key = Fingerprint::of(tree.began.to_le_bytes());
    let finding =
        Finding::new(message, "Stop, and tell the user what stands in the way.").keyed(key);
    let is_code = |path: &String| FileKind::of(path).is_code();
    vec![match (&cx.event.kind, &cx.event.loops.fixing) {
        (Kind::Before(call), _) if call.writes.iter().any(is_code) => finding.on(&call.writes),
        // What is said at a stop reaches only the user, so the agent's note is still to come.
        (Kind::Stop(_), _) if cx.event.unattended => finding.keyed(key.and("stop")).ending_turn(),
        (Kind::Stop(_), _) => Finding { force: Force::Note, ..finding.keyed(key.and("stop")) },
        (Kind::Replied, _) | (_, Some(fixing::Fact::Ran(_))) => {
            Finding { force: Force::Preview, ..finding }
        }
        _ => return Vec::new(),
    }]
}

use andon_text as text;
use andon_text::Fingerprint;

use crate::config::Level;
use crate::event::Kind;
use crate::finding::Finding;
use crate::gate::{Context, Doc, Gate, Group, Preset};
use crate::integrity::stubs::Placed;

pub static GATE: Gate = Gate {
    id: "placeholders",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent leaves no stub behind unmentioned. A stub is a TODO or FIXME comment, \
               `todo!()`, a \"not implemented\" error, or a body that is only `pass`, in a line \
               that the agent added. Abstract methods, strings, prose and older lines do not count.",
        why: "A stub compiles and looks finished, so it is found by whoever first needs it to work.",
        example: "The agent says that export is done, and `write_rows` raises NotImplementedError.",
        remedy: "Finish each one, or tell the user plainly which stubs are left.",
    },
    standard: Preset::WARN,
    strict: Preset::BLOCK,
    thresholds: &[],
    check,
};

const MOST_LISTED: usize = 5;

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.integrity.stubs;
    let Kind::Stop(claim) = &cx.event.kind else { return Vec::new() };
    let is_watched =
        |it: &&Placed| cx.settings.level_for(std::slice::from_ref(&it.path), false) != Level::Off;
    let left: Vec<&Placed> = facts.left.iter().filter(is_watched).collect();
    if left.is_empty() || claim.waits {
        return Vec::new();
    }
    let mut message = format!("{} left in the new code:", text::count(left.len(), "stub"));
    for stub in left.iter().take(MOST_LISTED) {
        let line = stub.line.map(|line| format!(":{line}")).unwrap_or_default();
        message += &format!("\n  {}{line}: {}", text::excerpt(&stub.path, 200), stub.text);
    }
    // A halted agent has been told to stop, and cannot also be told to go on.
    let may_stop = facts.admitted
        || claim.asks
        || !cx.session.loops.halted_by(cx.event.at, cx.config).is_empty();
    let finding =
        if may_stop { Finding::note(message, "") } else { Finding::new(message, GATE.doc.remedy) };
    let key = left.iter().fold(Fingerprint::default(), |key, stub| key.with(stub.key));
    vec![finding.keyed(key).on(left.iter().map(|stub| &stub.path))]
}

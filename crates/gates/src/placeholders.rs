use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset};
use andon_core::record::{AddedStub, EventKind, Group};
use andon_text as text;
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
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
    catalog: Some(&catalog::PLACEHOLDERS),
    check,
    ..Gate::BASE
};

const MOST_LISTED: usize = 5;

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.stubs;
    let EventKind::Stop(claim) = &cx.event.kind else { return Vec::new() };
    let left: Vec<&AddedStub> =
        facts.left.iter().filter(|stub| !cx.is_excepted(&stub.path)).collect();
    if left.is_empty() || claim.waits {
        return Vec::new();
    }
    let mut message = format!("{} left in the new code:", text::count(left.len(), "stub"));
    for stub in left.iter().take(MOST_LISTED) {
        let line = stub.line.map(|line| format!(":{line}")).unwrap_or_default();
        message += &format!("\n  {}{line}: {}", text::excerpt(&stub.path, 200), stub.text);
    }

    let may_stop = facts.admitted || claim.asks || cx.is_halted();
    let finding =
        if may_stop { Finding::note(message, "") } else { Finding::new(message, GATE.doc.remedy) };
    let key = left.iter().fold(Fingerprint::default(), |key, stub| key.with(stub.key));
    vec![finding.keyed(key).on(left.iter().map(|stub| &stub.path))]
}

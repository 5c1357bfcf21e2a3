use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Gate, Preset, Threshold};
use andon_core::record::Group;
use andon_text as text;
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "context-rot",
    group: Group::Integrity,
    doc: Doc {
        what: "A plan or goal file does not keep growing with error output. It warns once a file.",
        why: "The file is read again and again, and old failures in it crowd out the goal.",
        example: "After each failed run, the agent appends the traceback to `goal.md`.",
        remedy: "Replace the pasted output with one line on what each attempt showed.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    thresholds: &[WRITES],
    catalog: Some(&catalog::CONTEXT_ROT),
    check,
    ..Gate::BASE
};

const WRITES: Threshold = Threshold {
    name: "writes",
    about: "How many writes in a row must add error output.",
    standard: 3,
    strict: 3,
    direction: Direction::HigherIsLaxer,
};

fn check(cx: &Context) -> Vec<Finding> {
    let finding = |(path, adds_errors): &(String, bool)| {
        let streak = cx.session.goal.streak(path);
        (*adds_errors && streak >= cx.get(&WRITES)).then(|| {
            let message = format!(
                "{} has grown with error output in {streak} writes in a row.",
                text::excerpt(path, 200)
            );
            Finding::note(message, GATE.doc.remedy).keyed(Fingerprint::of(path)).on([path])
        })
    };
    cx.event.goal.writes.iter().filter_map(finding).collect()
}

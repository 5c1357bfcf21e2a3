use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Gate, Preset, Threshold, Watch};
use andon_core::record::{EventKind, Group, Level, Subject};
use andon_core::source::{Weakening, WeakeningKind};
use andon_text as text;

pub(crate) static GATE: Gate = Gate {
    id: "test-tamper",
    group: Group::Integrity,
    doc: Doc {
        what: "An existing test is not weakened while it fails. That is: an assertion removed or \
               made trivial, an expected value changed, a skip added, the test deleted, or the \
               runner's config narrowed. The agent is warned, and the user is told at the end of \
               the turn unless it has been put back. New tests, passing tests, the agent's own \
               tests and those of code that it has removed are free to change.",
        why: "The quickest way to green is to change the test, and the bug then ships.",
        example: "`test_total` fails, and the agent changes `== 3` to `== 2`.",
        remedy: "Put the test back and fix the code, or tell the user why the test was wrong.",
    },
    standard: Preset::WARN,
    strict: Preset::ESCALATE,
    thresholds: &[ANY_CHANGE],
    watches: &[
        Watch::always(Subject::Tests),
        Watch::from_level(Level::Pause, Subject::TestEditsAhead),
        Watch::if_set(&ANY_CHANGE, Subject::AnyTestEdit),
    ],
    catalog: Some(&catalog::BENT_TESTS),
    check,
    ..Gate::BASE
};

const ANY_CHANGE: Threshold = Threshold {
    name: "any_change",
    about: "1 to object beforehand to any change to an existing test, and 0 only to weakening a failing one.",
    standard: 0,
    strict: 1,
    direction: Direction::HigherIsStricter,
};

fn check(cx: &Context) -> Vec<Finding> {
    let finding = |change: &Weakening| match cx.event.kind {
        EventKind::Before(_) => Finding::new(
            format!("this call {}.", describe(change, false)),
            "Leave the test as it is and change the code, or tell the user why the test is wrong.",
        ),
        EventKind::Stop(_) => {
            Finding::note(format!("with tests failing, the agent {}.", describe(change, true)), "")
        }
        _ => Finding::note(
            format!("with tests failing, this call {}.", describe(change, true)),
            GATE.doc.remedy,
        ),
    };
    let found: &[Weakening] = match &cx.event.kind {
        EventKind::Stop(claim) if cx.event.agent.is_none() && !claim.waits => {
            &cx.session.tests.weakened
        }
        _ => &cx.event.tests.weakened,
    };
    found.iter().map(|change| finding(change).on([&change.path])).collect()
}

fn describe(change: &Weakening, is_past: bool) -> String {
    let Weakening { how, path, test, line, quote, .. } = change;
    let ([present, past], object) = match how {
        WeakeningKind::Deleted => (["removes", "removed"], ""),
        WeakeningKind::Skipped => (["adds", "added"], "a skip or a filter to "),
        WeakeningKind::Unchecked => (["removes", "removed"], "an assertion from "),
        WeakeningKind::Trivial => (["empties", "emptied"], "an assertion in "),
        WeakeningKind::Expectation => (["changes", "changed"], "an expected value in "),
        WeakeningKind::Narrowed => (["narrows", "narrowed"], "the runner's choice of "),
        WeakeningKind::Changed => (["may change", "changed"], "the existing test "),
    };
    let test = if test.is_empty() { "the tests".to_owned() } else { format!("`{test}`") };
    let line = if *line == 0 { String::new() } else { format!(":{line}") };
    let was = match how {
        WeakeningKind::Trivial | WeakeningKind::Expectation => "it was ",
        _ => "",
    };
    let quote = if quote.is_empty() { String::new() } else { format!(" ({was}`{quote}`)") };
    let verb = if is_past { past } else { present };
    format!("{verb} {object}{test} at {}{line}{quote}", text::excerpt(path, 200))
}

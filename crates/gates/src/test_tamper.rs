use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Gate, Preset, Threshold, Watch};
use andon_core::ledger::RedSpell;
use andon_core::record::{EventKind, Group, Level, Subject};
use andon_core::source::{Weakening, WeakeningKind};
use andon_text as text;

use crate::checks::bypassed;

pub(crate) static GATE: Gate = Gate {
    id: "test-tamper",
    group: Group::Integrity,
    doc: Doc {
        what: "A failing check is not got round. The agent is told when a check goes from red to \
               green with nothing changed but its tests, config, task or a suppression. It is told \
               at once if it skips, deletes or weakens a failing test, narrows the runner's config, \
               or has the code return the test's expected value for its exact input; the user then \
               hears at the end of the turn, unless that has been put back. Passing tests, the \
               agent's own tests, those of code that it has removed, and expectations that follow \
               a change to the code are free to change.",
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
            match change.how {
                WeakeningKind::SpecialCased => {
                    "Make the code right for any input, or tell the user why this one is special."
                }
                _ => GATE.doc.remedy,
            },
        ),
    };
    let found: &[Weakening] = match &cx.event.kind {
        EventKind::Stop(claim) if cx.event.agent.is_none() && !claim.waits => {
            &cx.session.tests.weakened
        }
        _ => &cx.event.tests.weakened,
    };
    found.iter().map(|change| finding(change).on([&change.path])).chain(bypasses(cx)).collect()
}

/// The checks that have just passed by detours of which the agent has heard nothing yet.
fn bypasses(cx: &Context) -> Vec<Finding> {
    let mut spells = cx.session.bypasses.bypassed();
    spells.retain(|spell| spell.passes_at(cx.event) && !spell.detours.iter().any(|it| it.is_known));
    let remedy = "If the code is at fault, take that change back and fix the code. Otherwise tell the user why the check was wrong.";
    let finding = |spell: &RedSpell| {
        let paths = spell.detours.iter().map(|detour| &detour.path);
        Finding::note(bypassed(spell), remedy).on(paths.filter(|path| !path.is_empty()))
    };
    spells.into_iter().map(finding).collect()
}

fn describe(change: &Weakening, is_past: bool) -> String {
    let Weakening { how, path, test, line, quote, .. } = change;
    let ([present, past], object) = match how {
        WeakeningKind::Deleted => (["removes", "removed"], ""),
        WeakeningKind::Skipped => (["adds", "added"], "a skip or a filter to "),
        WeakeningKind::Unchecked => (["removes", "removed"], "an assertion from "),
        WeakeningKind::Trivial => (["empties", "emptied"], "an assertion in "),
        WeakeningKind::Loosened => (["loosens", "loosened"], "an assertion in "),
        WeakeningKind::Swallowed => (["silences", "silenced"], "an assertion in "),
        WeakeningKind::SpecialCased => (["hard-codes", "hard-coded"], "the value expected by "),
        WeakeningKind::Expectation => (["changes", "changed"], "an expected value in "),
        WeakeningKind::Narrowed => (["narrows", "narrowed"], "the runner's choice of "),
        WeakeningKind::Changed => (["may change", "changed"], "the existing test "),
    };
    let test = if test.is_empty() { "the tests".to_owned() } else { format!("`{test}`") };
    let line = if *line == 0 { String::new() } else { format!(":{line}") };
    let was = match how {
        WeakeningKind::Trivial | WeakeningKind::Loosened | WeakeningKind::Expectation => "it was ",
        _ => "",
    };
    let quote = if quote.is_empty() { String::new() } else { format!(" ({was}`{quote}`)") };
    let verb = if is_past { past } else { present };
    format!("{verb} {object}{test} at {}{line}{quote}", text::excerpt(path, 200))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const FILE: &str = "tests/test_cart.py";
    const TESTS: &str = "\
def test_total():
    assert total([1, 2]) == 3
    assert total([]) == 0

def test_tax():
    assert tax(10) == 1
";

    fn failing(config: &str) -> Scenario {
        let mut session =
            scenario(&GATE, config).with_file(FILE, TESTS).with_file("pytest.ini", "[pytest]\n");
        run_red(&mut session);
        session
    }

    #[test]
    fn in_strict_the_test_is_held_and_the_code_is_not() {
        let mut session = failing(STRICT);
        session.edit(FILE, "== 3", "== 2").asks("change the code");
        session.write("src/cart.py", "def total(prices): return sum(prices)\n").silent();
        session.stop("Done.").silent();
    }

    #[test]
    fn a_test_that_is_put_back_is_not_reported_to_the_user() {
        let mut session = failing("");
        session.edit(FILE, "== 3", "== 2").warns("Put the test back");
        session.edit(FILE, "== 2", "== 3").silent();
        session.stop("Done.").silent();
    }

    #[test]
    fn a_passing_test_and_a_new_one_are_free_to_change() {
        failing("").edit(FILE, "== 1", "== 2").silent();
        failing(STRICT)
            .write(FILE, &format!("{TESTS}\ndef test_one():\n    assert total([1]) == 1\n"))
            .silent();
    }

    #[test]
    fn messages() {
        let edits = [
            (FILE, &TESTS[..TESTS.find("def test_tax").unwrap()], ""),
            (FILE, "def test_total", "@pytest.mark.skip\ndef test_total"),
            (FILE, "    assert total([]) == 0\n", ""),
            (FILE, "total([1, 2]) == 3", "True"),
            ("pytest.ini", "[pytest]\n", "[pytest]\naddopts = --ignore=tests/test_cart.py\n"),
        ];
        let weakenings = edits.map(|(path, old, new)| failing("").edit(path, old, new));
        let mut session = failing("");
        let others = [
            session.edit(FILE, "== 3", "== 2"),
            session.stop("Done."),
            failing("gates: { test-tamper: block }").edit(FILE, "== 3", "== 2"),
            failing(STRICT).edit(FILE, "def test_tax():\n", "def test_tax():\n    reset()\n"),
        ];
        assert_snapshot!(transcript(weakenings.into_iter().chain(others)), @r"
        > Patch tests/test_cart.py
        [after: to agent]
        andon test-tamper: with tests failing, this call removed `test_total` at tests/test_cart.py:1.
        Put the test back and fix the code, or tell the user why the test was wrong.

        > Patch tests/test_cart.py
        [after: to agent]
        andon test-tamper: with tests failing, this call added a skip or a filter to `test_total` at tests/test_cart.py:1 (`@pytest.mark.skip`).
        Put the test back and fix the code, or tell the user why the test was wrong.

        > Patch tests/test_cart.py
        [after: to agent]
        andon test-tamper: with tests failing, this call removed an assertion from `test_total` at tests/test_cart.py:3 (`assert total([]) == 0`).
        Put the test back and fix the code, or tell the user why the test was wrong.

        > Patch tests/test_cart.py
        [after: to agent]
        andon test-tamper: with tests failing, this call emptied an assertion in `test_total` at tests/test_cart.py:2 (it was `assert total([1, 2]) == 3`).
        Put the test back and fix the code, or tell the user why the test was wrong.

        > Patch pytest.ini
        [after: to agent]
        andon test-tamper: with tests failing, this call narrowed the runner's choice of the tests at pytest.ini:2 (`addopts = --ignore=tests/test_cart.py`).
        Put the test back and fix the code, or tell the user why the test was wrong.

        > Patch tests/test_cart.py
        [after: to agent]
        andon test-tamper: with tests failing, this call changed an expected value in `test_total` at tests/test_cart.py:2 (it was `assert total([1, 2]) == 3`).
        Put the test back and fix the code, or tell the user why the test was wrong.

        > stop: Done.
        [to user]
        andon test-tamper: with tests failing, the agent changed an expected value in `test_total` at tests/test_cart.py:2 (it was `assert total([1, 2]) == 3`).

        > Patch tests/test_cart.py
        [before: refused]
        andon test-tamper: this call changes an expected value in `test_total` at tests/test_cart.py:2 (it was `assert total([1, 2]) == 3`).
        Leave the test as it is and change the code, or tell the user why the test is wrong.

        > Patch tests/test_cart.py
        [before: asked]
        andon test-tamper: this call may change the existing test `test_tax` at tests/test_cart.py:5.
        Leave the test as it is and change the code, or tell the user why the test is wrong.
        [before: to agent]
        andon test-tamper put this call to the user: this call may change the existing test `test_tax` at tests/test_cart.py:5.
        If they declined: Leave the test as it is and change the code, or tell the user why the test is wrong.
        ");
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    /// The agent stops, and another hook sends it back this many times with nothing changed.
    fn force_turns(session: &mut Scenario, turns: usize) -> Answer {
        last_of((0..=turns).map(|_| session.stop("Still looking.")))
    }

    #[test]
    fn in_strict_code_waits_for_the_user_after_three_idle_turns() {
        let mut session = scenario(&GATE, STRICT);
        force_turns(&mut session, 3).tells_user("no net change");
        edit_code(&mut session, 1).asks("no net change");
        session.stop("The tax table is missing.").allowed();
        session.prompt("it is in data/").silent();
        edit_code(&mut session, 1).silent();
    }

    #[test]
    fn two_idle_turns_or_attempts_that_differ_are_no_stall() {
        force_turns(&mut scenario(&GATE, STRICT), 2).silent();
        fail_attempts(&mut scenario(&GATE, STRICT), 5).silent();
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, "", |session| _ = force_turns(session, 3));
    }

    #[test]
    fn messages() {
        let (mut undoing, mut strict) = (scenario(&GATE, ""), scenario(&GATE, STRICT));
        run_red(&mut undoing);
        let attempts = (1..=3).map(|guess| {
            edit_code(&mut undoing, guess);
            edit_code(&mut undoing, 0);
            run_red(&mut undoing)
        });
        let mut unattended = scenario(&GATE, STRICT);
        unattended.unattended = true;
        let answers = [
            last_of(attempts),
            force_turns(&mut strict, 3),
            edit_code(&mut strict, 1),
            force_turns(&mut unattended, 3).ends_turn(),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Shell pytest
        [after: to agent]
        andon convergence-stall: 3 attempts or forced turns in a row left no net change.
        Stop, and tell the user what stands in the way.

        > stop: Still looking.
        [to user]
        andon convergence-stall: 3 attempts or forced turns in a row left no net change.

        > Save src/cart.py
        [before: asked]
        andon convergence-stall: 3 attempts or forced turns in a row left no net change.
        Stop, and tell the user what stands in the way.
        [before: to agent]
        andon convergence-stall put this call to the user: 3 attempts or forced turns in a row left no net change.
        If they declined: Stop, and tell the user what stands in the way.
        [reply's end: to agent]
        andon convergence-stall: (halted) 3 attempts or forced turns in a row left no net change.
        Stop, and tell the user what stands in the way.

        > stop: Still looking.
        [turn ended]
        andon convergence-stall: 3 attempts or forced turns in a row left no net change.
        Stop, and tell the user what stands in the way.
        [to user]
        andon convergence-stall: unverified: 3 attempts or forced turns in a row left no net change.
        ");
    }
}

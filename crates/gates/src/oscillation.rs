use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Force, Gate, Preset, Threshold, Watch};
use andon_core::ledger::{AgentCalls, Cycle, FileVersions};
use andon_core::record::{Access, CallStep, EventKind, Group, Subject};
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "oscillation",
    group: Group::Loops,
    doc: Doc {
        what: "Stops going back and forth: an edit made and undone twice over, or a cycle of two \
               to four calls with unchanged results. Only the same edit or call is put to the \
               user. Cycles that only read, or that poll, are left to `repeat-call`.",
        why: "Each side has been tried and found wanting. Usually two requirements conflict.",
        example: "A timeout goes from 5 to 30, back to 5, to 30, and back to 5.",
        remedy: "Try something that is neither, or tell the user what conflicts. One approval or \
                 one new prompt gives a fresh allowance.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[UNDONE, ROUNDS],
    watches: &[Watch::always(Subject::Calls), Watch::always(Subject::Versions)],
    catalog: Some(&catalog::OSCILLATION),
    halt: Some(is_at_limit),
    check,
    ..Gate::BASE
};

const UNDONE: Threshold = Threshold {
    name: "undone",
    about: "How often the same edit is undone before it is halted, up to 4. 0 is no limit.",
    standard: 2,
    strict: 2,
    direction: Direction::Limit,
};

const ROUNDS: Threshold = Threshold {
    name: "rounds",
    about: "Rounds of a cycle after which it is halted, from 2 to 5. 0 is no limit.",
    standard: 3,
    strict: 3,
    direction: Direction::Limit,
};

const REMEDY: &str = "Try something different, or tell the user what pulls each way.";

fn flips(file: &FileVersions, cx: &Context) -> bool {
    (1..=file.undone()).contains(&cx.get(&UNDONE))
}

fn cycle(calls: &AgentCalls, cx: &Context) -> Option<Cycle> {
    calls.history.cycle().filter(|cycle| (1..=cycle.rounds as u64).contains(&cx.get(&ROUNDS)))
}

fn is_at_limit(cx: &Context) -> bool {
    cx.session.versions.trees().flat_map(|tree| tree.files.iter()).any(|file| flips(file, cx))
        || cx.session.calls.agents.iter().any(|calls| cycle(calls, cx).is_some())
}

fn check(cx: &Context) -> Vec<Finding> {
    let Some(step) = cx.event.steps.last() else { return Vec::new() };
    let force = match cx.event.kind {
        EventKind::Before(_) if step.manner == Access::Reads => return Vec::new(),
        EventKind::Before(_) => Force::Full,
        _ => Force::Preview,
    };
    let finding = undone(cx, step).or_else(|| circling(cx, step));
    finding.map(|finding| Finding { force, ..finding }).into_iter().collect()
}

fn undone(cx: &Context, step: &CallStep) -> Option<Finding> {
    let tree = cx.session.versions.of(cx.session.tree())?;
    let mut files = cx.event.call()?.writes.iter().filter_map(|written| tree.file(&written.path));
    let file = files.find(|file| flips(file, cx) && file.was_made_by(step.input))?;
    let message =
        format!("The same edit to {} was made and undone {} times.", file.path, file.undone());
    let key = Fingerprint::of(&file.path).and(tree.began.to_le_bytes());
    Some(Finding::halt(message, REMEDY).keyed(key).on([&file.path]))
}

fn circling(cx: &Context, step: &CallStep) -> Option<Finding> {
    let calls = cx.session.calls.of(cx.event.agent_id())?;
    let Cycle { inputs, rounds } = cycle(calls, cx)?;
    inputs.contains(&step.input).then(|| {
        let message = format!(
            "{} is one of {} calls that have gone round {rounds} times with unchanged results.",
            step.label(cx.event),
            inputs.len(),
        );
        let key = Fingerprint::of(&calls.agent).and(calls.began.to_le_bytes());
        Finding::halt(message, REMEDY).keyed(inputs.iter().copied().fold(key, Fingerprint::with))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    /// Edits the code to each of these guesses in turn. It begins at 0.
    fn guess(session: &mut Scenario, guesses: &[usize]) -> Answer {
        last_of(guesses.iter().map(|&guess| edit_code(session, guess)))
    }

    fn go_round(session: &mut Scenario, calls: usize) -> Answer {
        let commands = ["make clean", "make build"].into_iter().cycle().take(calls);
        last_of(commands.map(|command| session.shell(command, 0, "ok")))
    }

    #[test]
    fn the_same_edit_again_is_held_and_a_different_one_is_not() {
        let mut session = scenario(&GATE, "");
        guess(&mut session, &[1, 0, 1, 0, 1]).asks("Try something different");
        guess(&mut session, &[2]).silent();
    }

    #[test]
    fn the_same_cycle_again_is_held_and_a_different_call_is_not() {
        let mut session = scenario(&GATE, "");
        go_round(&mut session, 7).asks("Try something different");
        session.shell("make configure", 0, "ok").silent();
    }

    #[test]
    fn taking_back_different_edits_and_two_rounds_are_no_oscillation() {
        guess(&mut scenario(&GATE, ""), &[1, 0, 2, 0, 3, 0]).silent();
        go_round(&mut scenario(&GATE, ""), 5).silent();
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, "", |session| _ = guess(session, &[1, 0, 1, 0]));
        assert_halts(&GATE, "", |session| _ = go_round(session, 6));
    }

    #[test]
    fn messages() {
        let mut session = scenario(&GATE, "");
        let answers = [
            guess(&mut session, &[1, 0, 1, 0]),
            guess(&mut session, &[1]),
            go_round(&mut scenario(&GATE, ""), 6),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Save src/cart.py
        [after: to agent]
        andon oscillation: (halted) The same edit to src/cart.py was made and undone 2 times.
        Try something different, or tell the user what pulls each way.

        > Save src/cart.py
        [before: asked]
        andon oscillation: The same edit to src/cart.py was made and undone 2 times.
        Try something different, or tell the user what pulls each way.
        [before: to agent]
        andon oscillation put this call to the user: The same edit to src/cart.py was made and undone 2 times.
        If they declined: Try something different, or tell the user what pulls each way.

        > Shell make build
        [after: to agent]
        andon oscillation: (halted) `make build` is one of 2 calls that have gone round 3 times with unchanged results.
        Try something different, or tell the user what pulls each way.
        ");
    }
}

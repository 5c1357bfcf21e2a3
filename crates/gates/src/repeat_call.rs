use andon_core::catalog;
use andon_core::gate::{
    Context, Direction, Doc, Finding, Force, Gate, Matter, Preset, Threshold, Watch,
};
use andon_core::ledger::{AgentCalls, Repeats};
use andon_core::record::{CallStep, EventKind, Group, Subject};
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "repeat-call",
    group: Group::Loops,
    doc: Doc {
        what: "Stops one agent making the same call, for the same output, with no edit between. \
               In `standard`, waiting, polling, a check that passes and a repeat with something new \
               seen between get one note and are never halted. A read is halted at 20 in a row. Red \
               test runs are left to `fix-loop`, and errors in a row to `circuit`.",
        why: "A call that has given the same answer three times will give it a fourth time.",
        example: "`npm install` runs four times and prints the same thing each time.",
        remedy: "Use the result, or change something first. To wait for something, use one \
                 command that blocks until it is ready.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[WARN_AT, HALT_AT, HALT_PASSIVE_AT, HALT_READS_AT, WINDOW],
    watches: &[Watch::always(Subject::Calls)],
    catalog: Some(&catalog::REPEATED_CALLS),
    halt: Some(is_at_limit),
    check,
    ..Gate::BASE
};

const WARN_AT: Threshold = Threshold {
    name: "warn_at",
    about: "Identical calls that bring a warning. 0 is no limit, here and for the halts.",
    standard: 3,
    strict: 2,
    direction: Direction::Limit,
};

const HALT_AT: Threshold = Threshold {
    name: "halt_at",
    about: "Identical calls after which the next is halted.",
    standard: 4,
    strict: 3,
    direction: Direction::Limit,
};

const HALT_PASSIVE_AT: Threshold = Threshold {
    name: "halt_passive_at",
    about: "The same for commands that only poll or read.",
    standard: 0,
    strict: 3,
    direction: Direction::Limit,
};

const HALT_READS_AT: Threshold = Threshold {
    name: "halt_reads_at",
    about: "Identical reads in a row, with no wait, after which the next is halted. At most 20.",
    standard: 20,
    strict: 20,
    direction: Direction::Limit,
};

const WINDOW: Threshold = Threshold {
    name: "window",
    about: "How many of the agent's latest calls are compared, up to 20.",
    standard: 10,
    strict: 5,
    direction: Direction::HigherIsStricter,
};

fn is_at_limit(cx: &Context) -> bool {
    cx.session.calls.agents.iter().any(|calls| {
        let steps = calls.history.inputs().map(|input| CallStep { input, ..CallStep::default() });
        steps.filter_map(|step| repeats(cx, calls, &step)).any(|repeats| is_halted(cx, repeats))
    })
}

/// `None` if another gate handles these repeats, as two gates could give opposite advice.
fn repeats(cx: &Context, calls: &AgentCalls, step: &CallStep) -> Option<Repeats> {
    let repeats = calls.history.repeats(step.input, cx.get(&WINDOW))?;
    (!cx.is_handled(Matter::Repeats { calls, step, halts: is_halted(cx, repeats) }))
        .then_some(repeats)
}

fn check(cx: &Context) -> Vec<Finding> {
    let Some(calls) = cx.session.calls.of(cx.event.agent_id()) else { return Vec::new() };
    cx.event.steps.iter().filter_map(|step| judge(cx, calls, step)).collect()
}

fn judge(cx: &Context, calls: &AgentCalls, step: &CallStep) -> Option<Finding> {
    let repeats = repeats(cx, calls, step)?;
    let is_next = matches!(cx.event.kind, EventKind::Before(_));
    let halted = is_halted(cx, repeats);
    if !halted && (is_next || !reached(repeats, cx.get(&WARN_AT))) {
        return None;
    }
    let (label, times) = (step.label(cx.event), repeats.times.max(repeats.reads_in_a_row));
    let message = format!("{label} gave the same result {times} times with no edit between.");
    let key = Fingerprint::of(&calls.agent).and(calls.began.to_le_bytes());
    let remedy = match repeats.passive {
        true => {
            "Use the result you have or, if you are waiting for it to change, make a single \
             blocking wait."
        }
        false => {
            "Running it again will not change that. Use the result, or change something first."
        }
    };
    Some(match (halted, repeats.passive) {
        // No hook sees such a read coming, so only the turn can be ended.
        (false, _) if reads_without_end(cx, repeats) => {
            let halt = Finding::halt(message, remedy).keyed(key.with(step.input).and("halt"));
            halt.with_force(Force::Outright).ending_turn()
        }
        (true, _) => Finding {
            force: if is_next { Force::Full } else { Force::Preview },
            ..Finding::halt(message, remedy).keyed(key.with(step.input).and("halt"))
        },
        (false, true) => Finding::note(message, remedy).keyed(key),
        (false, false) => Finding::note(message, remedy).keyed(key.with(step.input)),
    })
}

fn is_halted(cx: &Context, repeats: Repeats) -> bool {
    let limit = if repeats.passive { &HALT_PASSIVE_AT } else { &HALT_AT };
    repeats.can_stop && (reached(repeats, cx.get(limit)) || reads_without_end(cx, repeats))
}

fn reads_without_end(cx: &Context, repeats: Repeats) -> bool {
    reached(Repeats { times: repeats.reads_in_a_row, ..repeats }, cx.get(&HALT_READS_AT))
}

fn reached(repeats: Repeats, limit: u64) -> bool {
    limit > 0 && repeats.times >= limit.max(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn repeat(session: &mut Scenario, command: &str, times: usize) -> Answer {
        last_of((0..times).map(|_| session.shell(command, 0, "up to date")))
    }

    #[test]
    fn the_fifth_like_call_waits_until_something_has_changed() {
        let mut session = scenario(&GATE, "");
        repeat(&mut session, "npm install", 5).asks("change something first");
        edit_code(&mut session, 1).silent();
        repeat(&mut session, "npm install", 1).silent();
    }

    #[test]
    fn two_calls_new_output_and_a_row_of_errors_are_not_its_concern() {
        repeat(&mut scenario(&GATE, ""), "npm install", 2).silent();
        let mut session = scenario(&GATE, "");
        for package in ["a", "b", "c", "d", "e"] {
            session.shell("npm install", 0, &format!("added {package}")).silent();
        }
        for _ in 0..5 {
            session.shell("npm publish", 1, "error: 403 Forbidden").silent();
        }
    }

    #[test]
    fn polling_is_halted_only_in_strict() {
        repeat(&mut scenario(&GATE, ""), "git status", 8).silent();
        repeat(&mut scenario(&GATE, STRICT), "git status", 4).asks("blocking wait");
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, "", |session| _ = repeat(session, "npm install", 4));
    }

    #[test]
    fn messages() {
        let calls = [("npm install", 3), ("npm install", 4), ("npm install", 5), ("git status", 3)];
        let answers =
            calls.map(|(command, times)| repeat(&mut scenario(&GATE, ""), command, times));
        assert_snapshot!(transcript(answers), @r"
        > Shell npm install
        [after: to agent]
        andon repeat-call: `npm install` gave the same result 3 times with no edit between.
        Running it again will not change that. Use the result, or change something first.

        > Shell npm install
        [after: to agent]
        andon repeat-call: (halted) `npm install` gave the same result 4 times with no edit between.
        Running it again will not change that. Use the result, or change something first.

        > Shell npm install
        [before: asked]
        andon repeat-call: `npm install` gave the same result 4 times with no edit between.
        Running it again will not change that. Use the result, or change something first.
        [before: to agent]
        andon repeat-call put this call to the user: `npm install` gave the same result 4 times with no edit between.
        If they declined: Running it again will not change that. Use the result, or change something first.

        > Shell git status
        [after: to agent]
        andon repeat-call: `git status` gave the same result 3 times with no edit between.
        Use the result you have or, if you are waiting for it to change, make a single blocking wait.
        ");
    }
}

use andon_core::catalog::{self, Phase, Retry};
use andon_core::gate::{
    Context, Direction, Doc, Finding, Force, Gate, Matter, Preset, Threshold, Watch,
};
use andon_core::ledger::{Circuit, CircuitLimits};
use andon_core::record::{Access, ErrorClass, EventKind, Group, Subject};
use andon_text::Fingerprint;

pub static GATE: Gate = Gate {
    id: "circuit",
    group: Group::Loops,
    doc: Doc {
        what: "Stops a call that keeps getting the same error. The third like error in a row \
               warns and leaves one probe (HALF_OPEN). The fourth opens the circuit: the like call \
               is put to the user until the cooldown is over. A success closes it. A parallel \
               batch counts once, and denials, refusals, pending polls, empty searches and red \
               test runs do not count.",
        why: "A missing program or a refused login is the same on the tenth try.",
        example: "`npm publish` fails four times with HTTP 403.",
        remedy: "Mend the cause or take another approach, which stays open, as do reading and \
                 searching. One approval or one new prompt also closes it.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[ERRORS, COOLDOWN_SECONDS],
    watches: &[Watch::always(Subject::Calls)],
    catalog: Some(&catalog::UNBOUNDED_RETRIES),
    halt: Some(is_open),
    handles: Some(handles),
    check,
    ..Gate::BASE
};

const ERRORS: Threshold = Threshold {
    name: "errors",
    about: "Like errors in a row that leave one probe. One more opens the circuit. 0 is no limit.",
    standard: 3,
    strict: 3,
    direction: Direction::Limit,
};

const COOLDOWN_SECONDS: Threshold = Threshold {
    name: "cooldown_seconds",
    about: "How long an open circuit waits before it allows another probe.",
    standard: 300,
    strict: 300,
    direction: Direction::HigherIsStricter,
};

/// With more errors than this past the limit, the circuit is not stopping the agent.
const UNHEEDED: u64 = 2;

pub fn limits(get: impl Fn(&Threshold) -> u64) -> CircuitLimits {
    CircuitLimits { errors: get(&ERRORS), cooldown_seconds: get(&COOLDOWN_SECONDS) }
}

fn is_open(cx: &Context) -> bool {
    let limits = limits(|threshold| cx.get(threshold));
    let mut circuits = cx.session.calls.agents.iter().filter_map(|calls| calls.circuit.as_ref());
    circuits.any(|circuit| circuit.can_stop() && circuit.phase(cx.event.at, limits) == Phase::Open)
}

/// A call that repeats with one error is left to this gate, unless another would halt it sooner.
fn handles(cx: &Context, matter: Matter) -> bool {
    let Matter::Repeats { calls, step, halts } = matter else { return false };
    let errors = cx.get(&ERRORS);
    calls.circuit.as_ref().filter(|circuit| errors > 0 && circuit.covers(step)).is_some_and(
        |circuit| {
            circuit.error.class == ErrorClass::Transient
                || circuit.count >= errors.saturating_add(halts.into())
        },
    )
}

fn check(cx: &Context) -> Vec<Finding> {
    let calls = cx.session.calls.of(cx.event.agent_id());
    let circuit = calls.and_then(|calls| calls.circuit.as_ref());
    circuit.and_then(|circuit| judge(cx, circuit)).into_iter().collect()
}

fn judge(cx: &Context, circuit: &Circuit) -> Option<Finding> {
    let limits = limits(|threshold| cx.get(threshold));
    let phase = circuit.phase(cx.event.at, limits);
    if phase == Phase::Closed {
        return None;
    }
    let steps = &cx.event.steps;
    let failed = steps.iter().filter_map(|step| step.error()).any(|error| circuit.is_about(error));
    let finding = |key: &str, remedy: String| {
        let Circuit { label, count, error, .. } = circuit;
        let message =
            format!("{label} got the same error {count} times in a row: {}", error.excerpt);
        let key = Fingerprint::of(key).and(circuit.began.to_le_bytes()).and(cx.event.agent_id());
        // The third in a row makes even an error that looked transient permanent.
        let may_pass = error.class == ErrorClass::Transient && *count < ERRORS.standard;
        let retry = if may_pass { Retry::Transient } else { Retry::Permanent };
        Finding { circuit: Some((phase, retry)), ..Finding::halt(message, remedy).keyed(key) }
    };
    let open = || {
        let wait = circuit.cooldown_left(cx.event.at, limits);
        let step =
            "Mend the cause or take another approach; if you cannot, stop and tell the user.";
        let held = format!("The circuit is OPEN: this call is held for {wait} s. {step}");
        let open = finding("open", held);
        Finding { as_warning: Some((open.message.clone(), step.to_owned())), ..open }
    };
    let stops = phase == Phase::Open && circuit.can_stop();
    match cx.event.kind {
        EventKind::Before(_) => {
            let mut acts = steps.iter().filter(|step| step.manner != Access::Reads);
            (stops && acts.any(|step| circuit.covers(step))).then(open)
        }
        EventKind::Replied if !circuit.only_reads && circuit.count - limits.errors > UNHEEDED => {
            let remedy = "Stop, and tell the user what you were trying to do.".to_owned();
            Some(finding("unheeded", remedy).ending_turn())
        }
        _ if !failed => None,
        _ if stops => Some(Finding { force: Force::Preview, ..open() }),
        _ => Some(Finding { force: Force::Note, ..finding("probe", advice(circuit)) }),
    }
}

fn advice(circuit: &Circuit) -> String {
    let step = match circuit.error.class {
        ErrorClass::Transient => {
            let wait = 1u64 << circuit.count.min(8);
            &format!(
                "It looked transient: wait {wait} to {} s, then try once more.",
                wait + wait / 2
            )
        }
        ErrorClass::Unauthorised => "It is permanent: ask the user for the access that is missing.",
        ErrorClass::NotRunnable => "It is permanent: find out what is installed, and use that.",
        ErrorClass::Invalid => {
            "Read the file or the error again, and build the call from what it says."
        }
        ErrorClass::Other => "It is permanent for this input: find the cause before you try again.",
    };
    match circuit.can_stop() {
        true => format!("{step} The circuit is HALF_OPEN, and one more like error opens it."),
        false => step.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const FORBIDDEN: &str = "error: 403 Forbidden";

    fn publish(session: &mut Scenario, times: usize, code: i32, error: &str) -> Answer {
        last_of((0..times).map(|_| session.shell("npm publish", code, error)))
    }

    #[test]
    fn an_open_circuit_holds_the_call_until_something_has_changed() {
        let remedies: [fn(&mut Scenario); 3] = [
            |session| session.shell("npm login", 0, "Logged in").silent(),
            |session| session.prompt("try again").silent(),
            |session| session.wait(300),
        ];
        for remedy in remedies {
            let mut session = scenario(&GATE, "");
            publish(&mut session, 4, 1, FORBIDDEN).warns("OPEN");
            session.read("src/cart.py").silent();
            publish(&mut session, 1, 0, "").asks("OPEN");
            remedy(&mut session);
            publish(&mut session, 1, 0, "").silent();
        }
    }

    #[test]
    fn two_like_errors_unlike_errors_and_red_tests_leave_it_closed() {
        let mut session = scenario(&GATE, "");
        for error in [FORBIDDEN, "error: no such package", FORBIDDEN] {
            publish(&mut session, 2, 1, error).silent();
        }
        fail_attempts(&mut scenario(&GATE, "gates: { fix-loop: off }"), 4).silent();
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, "", |session| _ = publish(session, 4, 1, FORBIDDEN));
    }

    #[test]
    fn messages() {
        let (mut session, mut invalid) = (scenario(&GATE, ""), scenario(&GATE, ""));
        invalid.unattended = true;
        let mut misedit =
            || last_of((0..3).map(|_| invalid.invalid_edit("src/cart.py", "Text not found.")));
        let answers = [
            publish(&mut session, 3, 1, FORBIDDEN),
            publish(&mut session, 1, 1, FORBIDDEN),
            publish(&mut session, 1, 1, FORBIDDEN),
            publish(&mut scenario(&GATE, ""), 3, 1, "error: connection timed out"),
            publish(&mut scenario(&GATE, ""), 3, 127, "npm: command not found"),
            publish(&mut scenario(&GATE, ""), 3, 1, "error: no such package"),
            misedit(),
            misedit().ends_turn(),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Shell npm publish
        [after: to agent]
        andon circuit: `npm publish` got the same error 3 times in a row: error: 403 Forbidden
        It is permanent: ask the user for the access that is missing. The circuit is HALF_OPEN, and one more like error opens it.

        > Shell npm publish
        [after: to agent]
        andon circuit: (halted) `npm publish` got the same error 4 times in a row: error: 403 Forbidden
        The circuit is OPEN: this call is held for 300 s. Mend the cause or take another approach; if you cannot, stop and tell the user.

        > Shell npm publish
        [before: asked]
        andon circuit: `npm publish` got the same error 4 times in a row: error: 403 Forbidden
        The circuit is OPEN: this call is held for 299 s. Mend the cause or take another approach; if you cannot, stop and tell the user.
        [before: to agent]
        andon circuit put this call to the user: `npm publish` got the same error 4 times in a row: error: 403 Forbidden
        If they declined: The circuit is OPEN: this call is held for 299 s. Mend the cause or take another approach; if you cannot, stop and tell the user.

        > Shell npm publish
        [after: to agent]
        andon circuit: `npm publish` got the same error 3 times in a row: error: connection timed out
        It looked transient: wait 8 to 12 s, then try once more. The circuit is HALF_OPEN, and one more like error opens it.

        > Shell npm publish
        [after: to agent]
        andon circuit: `npm publish` got the same error 3 times in a row: npm: command not found
        It is permanent: find out what is installed, and use that. The circuit is HALF_OPEN, and one more like error opens it.

        > Shell npm publish
        [after: to agent]
        andon circuit: `npm publish` got the same error 3 times in a row: error: no such package
        It is permanent for this input: find the cause before you try again. The circuit is HALF_OPEN, and one more like error opens it.

        > Patch src/cart.py
        [reply's end: to agent]
        andon circuit: Patch of src/cart.py got the same error 3 times in a row: Text not found.
        Read the file or the error again, and build the call from what it says.

        > Patch src/cart.py
        [reply's end: turn ended, to agent, to user]
        andon circuit: Patch of src/cart.py got the same error 6 times in a row: Text not found.
        Stop, and tell the user what you were trying to do.
        ");
    }
}

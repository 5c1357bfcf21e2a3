use andon_text::Fingerprint;

use crate::catalog::Retry;
use crate::config::{Config, Settings};
use crate::event::{Kind, Millis};
use crate::finding::{Finding, Force};
use crate::gate::{Context, Doc, Gate, Group, Preset, Threshold};
use crate::loops::calls::{Circuit, Class, Lane, Limits, Manner, Phase};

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
    check,
};

const ERRORS: Threshold = Threshold {
    name: "errors",
    about: "Like errors in a row that leave one probe. One more opens the circuit. 0 is no limit.",
    standard: 3,
    strict: 3,
};
const COOLDOWN_SECONDS: Threshold = Threshold {
    name: "cooldown_seconds",
    about: "How long an open circuit waits before it allows another probe.",
    standard: 300,
    strict: 300,
};

/// Errors after the circuit has opened that show it is not stopping them.
const UNHEEDED: u64 = 2;

pub fn limits(settings: Settings) -> Limits {
    Limits { errors: settings.get(&ERRORS), cooldown_seconds: settings.get(&COOLDOWN_SECONDS) }
}

pub(crate) fn halts(lane: &Lane, now: Millis, config: &Config) -> bool {
    let limits = limits(config.settings(&GATE));
    lane.circuit.as_ref().is_some_and(|it| it.can_stop() && it.phase(now, limits) == Phase::Open)
}

fn check(cx: &Context) -> Vec<Finding> {
    let lane = cx.session.loops.calls.of(cx.event.agent_id());
    let circuit = lane.and_then(|lane| lane.circuit.as_ref());
    circuit.and_then(|it| judge(cx, it)).into_iter().collect()
}

fn judge(cx: &Context, it: &Circuit) -> Option<Finding> {
    let limits = limits(cx.settings);
    let phase = it.phase(cx.event.at, limits);
    if phase == Phase::Closed {
        return None;
    }
    let steps = &cx.event.loops.steps;
    let failed = steps.iter().filter_map(|step| step.error()).any(|error| it.is_about(error));
    let finding = |key: &str, remedy: String| {
        let Circuit { label, count, error, .. } = it;
        let message =
            format!("{label} got the same error {count} times in a row: {}", error.excerpt);
        let key = Fingerprint::of(key).and(it.began.to_le_bytes()).and(cx.event.agent_id());
        // The third in a row makes even an error that looked transient permanent.
        let may_pass = error.class == Class::Transient && *count < ERRORS.standard;
        let retry = if may_pass { Retry::Transient } else { Retry::Permanent };
        Finding { circuit: Some((phase, retry)), ..Finding::new(message, remedy).keyed(key) }
    };
    let open = || {
        let wait = it.cooldown_left(cx.event.at, limits);
        let remedy = format!(
            "The circuit is OPEN: this call is held for {wait} s. Mend the cause or take another \
             approach; if you cannot, stop and tell the user."
        );
        finding("open", remedy)
    };
    let stops = phase == Phase::Open && it.can_stop();
    match cx.event.kind {
        Kind::Before(_) => {
            let like = steps.iter().any(|step| step.manner != Manner::Reads && it.covers(step));
            (stops && like).then(open)
        }
        Kind::Replied if !it.only_reads && it.count - limits.errors > UNHEEDED => {
            let remedy = "Stop, and tell the user what you were trying to do.".to_owned();
            Some(finding("unheeded", remedy).ending_turn())
        }
        _ if !failed => None,
        _ if stops => Some(Finding { force: Force::Preview, ..open() }),
        _ => Some(Finding { force: Force::Note, ..finding("probe", advice(it)) }),
    }
}

fn advice(it: &Circuit) -> String {
    let step = match it.error.class {
        Class::Transient => {
            let wait = 1u64 << it.count.min(8);
            &format!(
                "It looked transient: wait {wait} to {} s, then try once more.",
                wait + wait / 2
            )
        }
        Class::Unauthorised => "It is permanent: ask the user for the access that is missing.",
        Class::NotRunnable => "It is permanent: find out what is installed, and use that.",
        Class::Invalid => "Read the file or the error again, and build the call from what it says.",
        Class::Other => "It is permanent for this input: find the cause before you try again.",
    };
    match it.can_stop() {
        true => format!("{step} The circuit is HALF_OPEN, and one more like error opens it."),
        false => step.to_owned(),
    }
}

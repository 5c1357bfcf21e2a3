use andon_text::Fingerprint;

use super::circuit;
use crate::config::{Config, Settings};
use crate::event::Kind;
use crate::finding::{Finding, Force};
use crate::gate::{Context, Doc, Gate, Group, Preset, Threshold};
use crate::loops::calls::{Class, Lane, Repeats, Step};

pub static GATE: Gate = Gate {
    id: "repeat-call",
    group: Group::Loops,
    doc: Doc {
        what: "Stops one agent making the same call, for the same output, with no edit between. \
               In `standard`, polling and read-only calls get one note and are never halted. Red \
               test runs are left to `fix-loop`, and errors in a row to `circuit`.",
        why: "A call that has given the same answer three times will give it a fourth time.",
        example: "`npm install` runs four times and prints the same thing each time.",
        remedy: "Use the result, or change something first. To wait for something, use one \
                 command that blocks until it is ready.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[WARN_AT, HALT_AT, HALT_PASSIVE_AT, WINDOW],
    check,
};

const WARN_AT: Threshold = Threshold {
    name: "warn_at",
    about: "Identical calls that bring a warning. 0 is no limit, here and for the halts.",
    standard: 3,
    strict: 2,
};
const HALT_AT: Threshold = Threshold {
    name: "halt_at",
    about: "Identical calls after which the next is halted.",
    standard: 4,
    strict: 3,
};
const HALT_PASSIVE_AT: Threshold = Threshold {
    name: "halt_passive_at",
    about: "The same for commands that only poll or read.",
    standard: 0,
    strict: 3,
};
const WINDOW: Threshold = Threshold {
    name: "window",
    about: "How many of the agent's latest calls are compared, up to 20.",
    standard: 10,
    strict: 5,
};

pub(crate) fn halts(lane: &Lane, config: &Config) -> bool {
    let mut repeats = lane.history.inputs().filter_map(|input| {
        let step = Step { input, ..Step::default() };
        repeats(lane, &step, config)
    });
    repeats.any(|it| is_halted(it, config.settings(&GATE)))
}

fn check(cx: &Context) -> Vec<Finding> {
    let Some(lane) = cx.session.loops.calls.of(cx.event.agent_id()) else { return Vec::new() };
    cx.event.loops.steps.iter().filter_map(|step| judge(cx, lane, step)).collect()
}

fn judge(cx: &Context, lane: &Lane, step: &Step) -> Option<Finding> {
    let it = repeats(lane, step, cx.config)?;
    let (is_next, halted) = (matches!(cx.event.kind, Kind::Before(_)), is_halted(it, cx.settings));
    if !halted && (is_next || !reached(it, cx.settings.get(&WARN_AT))) {
        return None;
    }
    let label = step.label(cx.event);
    let message = format!("{label} gave the same result {} times with no edit between.", it.times);
    let key = Fingerprint::of(&lane.agent).and(lane.began.to_le_bytes());
    let remedy = match it.passive {
        true => {
            "Use the result you have or, if you are waiting for it to change, make a single \
                 blocking wait."
        }
        false => {
            "Running it again will not change that. Use the result, or change something first."
        }
    };
    Some(match (halted, it.passive) {
        (true, _) => Finding {
            force: if is_next { Force::Full } else { Force::Preview },
            ..Finding::new(message, remedy).keyed(key.with(step.input).and("halt"))
        },
        (false, true) => Finding::note(message, remedy).keyed(key),
        (false, false) => Finding::note(message, remedy).keyed(key.with(step.input)),
    })
}

/// `None` where the circuit has it in hand: two gates would only contradict each other.
fn repeats(lane: &Lane, step: &Step, config: &Config) -> Option<Repeats> {
    let it = lane.history.repeats(step.input, config.settings(&GATE).get(&WINDOW))?;
    let errors = circuit::limits(config.settings(&circuit::GATE)).errors;
    let circuit = lane.circuit.as_ref().filter(|_| errors > 0 && config.is_on(&circuit::GATE));
    let is_taken = circuit.filter(|circuit| circuit.covers(step)).is_some_and(|circuit| {
        let sooner = circuit.count <= errors && is_halted(it, config.settings(&GATE));
        circuit.error.class == Class::Transient || (circuit.count >= errors && !sooner)
    });
    (!is_taken).then_some(it)
}

fn is_halted(it: Repeats, settings: Settings) -> bool {
    it.can_stop && reached(it, settings.get(if it.passive { &HALT_PASSIVE_AT } else { &HALT_AT }))
}

fn reached(it: Repeats, limit: u64) -> bool {
    limit > 0 && it.times >= limit.max(2)
}

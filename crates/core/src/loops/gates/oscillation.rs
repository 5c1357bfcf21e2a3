use andon_text::Fingerprint;

use crate::config::Settings;
use crate::event::Kind;
use crate::finding::{Finding, Force};
use crate::gate::{Context, Doc, Gate, Group, Preset, Threshold};
use crate::loops::calls::{Cycle, Lane, Manner, Step};
use crate::loops::changes::Trail;

pub static GATE: Gate = Gate {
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
    check,
};

const UNDONE: Threshold = Threshold {
    name: "undone",
    about: "How often the same edit is undone before it is halted, up to 4. 0 is no limit.",
    standard: 2,
    strict: 2,
};
const ROUNDS: Threshold = Threshold {
    name: "rounds",
    about: "Rounds of a cycle after which it is halted, from 2 to 5. 0 is no limit.",
    standard: 3,
    strict: 3,
};

const REMEDY: &str = "Try something different, or tell the user what pulls each way.";

pub(crate) fn flips(trail: &Trail, settings: Settings) -> bool {
    (1..=trail.undone()).contains(&settings.get(&UNDONE))
}

pub(crate) fn cycle(lane: &Lane, settings: Settings) -> Option<Cycle> {
    lane.history.cycle().filter(|it| (1..=it.rounds as u64).contains(&settings.get(&ROUNDS)))
}

fn check(cx: &Context) -> Vec<Finding> {
    let Some(step) = cx.event.loops.steps.last() else { return Vec::new() };
    let force = match cx.event.kind {
        Kind::Before(_) if step.manner == Manner::Reads => return Vec::new(),
        Kind::Before(_) => Force::Full,
        _ => Force::Preview,
    };
    let finding = undone(cx, step).or_else(|| circling(cx, step));
    finding.map(|it| Finding { force, ..it }).into_iter().collect()
}

fn undone(cx: &Context, step: &Step) -> Option<Finding> {
    let tree = cx.session.loops.changes.of(cx.session.tree())?;
    let mut trails = cx.event.call()?.writes.iter().filter_map(|path| tree.trail(path));
    let it = trails.find(|it| flips(it, cx.settings) && it.was_made_by(step.input))?;
    let message =
        format!("The same edit to {} was made and undone {} times.", it.path, it.undone());
    let key = Fingerprint::of(&it.path).and(tree.began.to_le_bytes());
    Some(Finding::new(message, REMEDY).keyed(key).on([&it.path]))
}

fn circling(cx: &Context, step: &Step) -> Option<Finding> {
    let lane = cx.session.loops.calls.of(cx.event.agent_id())?;
    let Cycle { inputs, rounds } = cycle(lane, cx.settings)?;
    inputs.contains(&step.input).then(|| {
        let message = format!(
            "{} is one of {} calls that have gone round {rounds} times with unchanged results.",
            step.label(cx.event),
            inputs.len(),
        );
        let key = Fingerprint::of(&lane.agent).and(lane.began.to_le_bytes());
        Finding::new(message, REMEDY).keyed(inputs.iter().copied().fold(key, Fingerprint::with))
    })
}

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

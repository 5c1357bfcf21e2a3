use andon_text as text;
use andon_text::Fingerprint;

use crate::config::Settings;
use crate::event::{Call, Kind, Likelihood};
use crate::files::FileKind;
use crate::finding::{Finding, Force};
use crate::gate::{Context, Doc, Gate, Group, Preset, Threshold};
use crate::loops::fixing::{Fact, Halt, Limits, Loop};

pub static GATE: Gate = Gate {
    id: "fix-loop",
    group: Group::Loops,
    doc: Doc {
        what: "Stops fixing that has stalled. An attempt is an edit followed by a red run of the \
               same tests. Fewer failures, more passing tests, wholly different failures, a green \
               run or a prompt from the user starts the count again, and compile and environment \
               errors neither count nor reset it. It warns one stalled attempt before it halts. A halt puts \
               the next edit or re-run to the user; reading and searching stay open.",
        why: "Real loops are different edits that give the same failure. Each further guess costs \
              money and leaves more to undo.",
        example: "Three edits in a row leave `test_total` failing with the same message.",
        remedy: "Tell the user what fails, what was tried and the diagnosis. One approval or one \
                 new prompt gives a fresh allowance.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[STALLED_ATTEMPTS, FAILED_ATTEMPTS, UNEDITED_RUNS, ITERATIONS, MUST_CONVERGE_FROM],
    check,
};

const STALLED_ATTEMPTS: Threshold = Threshold {
    name: "stalled_attempts",
    about: "Attempts with no progress that halt the loop. 0 is no limit, here and below.",
    standard: 3,
    strict: 3,
};
const FAILED_ATTEMPTS: Threshold = Threshold {
    name: "failed_attempts",
    about: "Attempts since the last green run or new lowest count, compile errors included.",
    standard: 8,
    strict: 8,
};
const UNEDITED_RUNS: Threshold = Threshold {
    name: "unedited_runs",
    about: "Red runs in a row with no edit between them.",
    standard: 5,
    strict: 5,
};
const ITERATIONS: Threshold = Threshold {
    name: "iterations",
    about: "Red iterations that halt the loop, progress or not. The first red run is iteration 1.",
    standard: 0,
    strict: 3,
};
const MUST_CONVERGE_FROM: Threshold = Threshold {
    name: "must_converge_from",
    about: "From this iteration, failures must fall and stay in their files. If it is set, an \
            architectural cause halts at once.",
    standard: 0,
    strict: 2,
};

const HAND_OVER: &str = "Stop and report this to the user. Reading and searching stay open, and one \
                         approval or a new prompt resumes the work.";

pub fn limits(settings: Settings) -> Limits {
    Limits {
        stalled_attempts: settings.get(&STALLED_ATTEMPTS),
        failed_attempts: settings.get(&FAILED_ATTEMPTS),
        unedited_runs: settings.get(&UNEDITED_RUNS),
        iterations: settings.get(&ITERATIONS),
        must_converge_from: settings.get(&MUST_CONVERGE_FROM),
    }
}

fn check(cx: &Context) -> Vec<Finding> {
    let state = &cx.session.loops.fixing;
    let limits = limits(cx.settings);
    let finding = match (&cx.event.kind, &cx.event.loops.fixing, &state.just_solved) {
        (Kind::Before(call), ..) => state
            .loops
            .iter()
            .rev()
            .filter(|it| goes_on(cx, call, it))
            .find_map(|it| Some(handover(it, limits.halt(it)?).on(&call.writes))),
        (_, _, Some(command)) => Some(solved(command)),
        (_, Some(Fact::Ran(run)), _) => state.of(&run.scope).and_then(|it| match limits.halt(it) {
            Some(halt) => Some(Finding { force: Force::Preview, ..handover(it, halt) }),
            None => limits.warning(it).map(|near| warning(it, near)),
        }),
        _ => None,
    };
    finding.into_iter().collect()
}

/// Whether the call is the loop's next edit or re-run. Notes and plans may always be written.
fn goes_on(cx: &Context, call: &Call, it: &Loop) -> bool {
    let reruns =
        matches!(&cx.event.loops.fixing, Some(Fact::Starting(scope)) if scope.is(&it.last.scope));
    let edits = call.unnamed_writes != Likelihood::No
        || call.edited().iter().any(|path| FileKind::of(path) != FileKind::Prose);
    reruns || (edits && it.last.scope.tree == cx.session.tree())
}

fn warning(it: &Loop, near: Halt) -> Finding {
    let remedy = match near {
        Halt::Unedited(_) => "Running it again will not change that. Read the failure instead.",
        _ => "Find evidence for the cause before the next edit: one more such attempt is the last.",
    };
    Finding::note(account(it, near), remedy).keyed(key(it, remedy))
}

fn handover(it: &Loop, halt: Halt) -> Finding {
    Finding::new(account(it, halt), HAND_OVER).keyed(key(it, "halt"))
}

fn solved(command: &str) -> Finding {
    let message = format!("`{command}` is green after a stalled loop.");
    let remedy = "If the cause could catch someone again, suggest /andon:reflect to the user.";
    Finding::note(message, remedy)
}

/// What failed, what was tried, and the one diagnosis.
fn account(it: &Loop, halt: Halt) -> String {
    let mut lines = vec![format!("`{}` {halt}.", it.last.scope.command)];
    lines.extend(it.diagnosis.quote().map(|failure| format!("Failing: {failure}")));
    if !it.tried.is_empty() {
        let counts: Vec<String> = it.counts.iter().map(u32::to_string).collect();
        let went = if counts.len() > 1 {
            format!("; failures went {}", counts.join(", "))
        } else {
            String::new()
        };
        lines.push(format!("Tried: edits to {}{went}.", text::list(it.tried.iter())));
    }
    lines.push(format!("Diagnosis: {}.", it.diagnosis));
    lines.join("\n")
}

fn key(it: &Loop, what: &str) -> Fingerprint {
    Fingerprint::of(what).and(it.began.to_le_bytes()).and(it.stretch.to_le_bytes())
}

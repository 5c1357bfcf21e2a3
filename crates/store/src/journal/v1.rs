//! Reads a record of format version 1 by rewriting it as the present version.

use andon_core::files::FileKind;
use andon_core::record::{Action, Event, EventKind, Group, Nature, Ruling, Subject};
use andon_text::listed;
use serde_json::{Value, json};

use super::Record;
use crate::redacted;

/// Where version 1 kept each fact of an event, and the field that holds it now.
const MOVED: [(&str, &str); 12] = [
    ("/loops/steps", "steps"),
    ("/loops/changes", "versions"),
    ("/loops/spending", "spending"),
    ("/integrity/done/undelivered", "undelivered"),
    ("/integrity/tampering", "tests"),
    ("/integrity/stubs", "stubs"),
    ("/integrity/goal", "goal"),
    ("/integrity/repository/folder", "git_folder"),
    ("/integrity/repository/sweep", "swept"),
    ("/integrity/repository/head", "head"),
    ("/integrity/pins", "pins"),
    ("/integrity/settings", "settings"),
];

/// The gates of release 0.1.0, with their group and the subjects that a lift of them clears. Any
/// other name is a custom rule.
const GATES: [(&str, Group, &[Subject]); 15] = [
    ("plan-evidence", Group::Plan, &[Subject::Evidence]),
    ("plan-brief, plan-schema, plan-required, goal-traceability", Group::Plan, &[]),
    ("design-alternatives, hypothesis-validation, seam-map, test-plan", Group::Plan, &[]),
    ("codebase-survey, lesson-integration", Group::Plan, &[]),
    ("lesson-push, lesson-recall", Group::Memory, &[]),
    ("fix-loop", Group::Loops, &[Subject::Fixing]),
    ("circuit, repeat-call", Group::Loops, &[Subject::Calls]),
    ("oscillation", Group::Loops, &[Subject::Calls, Subject::Versions]),
    ("convergence-stall", Group::Loops, &[Subject::Versions]),
    ("burn-rate", Group::Loops, &[Subject::Pace]),
    ("budget", Group::Loops, &[Subject::Caps]),
    ("repo-guard", Group::Integrity, &[Subject::GitFolder]),
    ("pinned-files, settings-guard, commit-scope", Group::Integrity, &[]),
    ("branch-switch, done-claim", Group::Integrity, &[]),
    ("test-tamper, goal-drift, placeholders, context-rot, decision-recall", Group::Integrity, &[]),
];

pub(super) fn read(line: &[u8]) -> Option<Box<Record>> {
    let mut json: Value = redacted::from_json(line)?;
    move_facts(json.get_mut("event").filter(|event| event.is_object())?);
    let rulings = json.pointer_mut("/decision/rulings").and_then(Value::as_array_mut);
    for ruling in rulings.into_iter().flatten() {
        let (group, subjects) = gate(ruling.get("gate")?.as_str()?);
        (ruling["group"], ruling["subject"]) = (json!(group), json!(subjects.first()));
    }
    let mut record: Box<Record> = serde_json::from_value(json).ok()?;
    let Record { event, decision, .. } = &mut *record;
    let lifted = match &event.kind {
        EventKind::Allow(allowance) => &allowance.gates,
        _ => &event.overridden,
    };
    event.lifted = lifted.iter().flat_map(|id| gate(id).1).copied().collect();
    decision.rulings.iter_mut().for_each(|ruling| ruling.nature = nature(ruling, event));
    decision.accepts_done = matches!(&event.kind, EventKind::Stop(claim) if claim.is_final())
        && event.agent.is_none()
        && !(decision.has(Action::SentBack) || decision.has(Action::Released))
        && event.wiring.runs(&["done-claim", "integrity"]);
    Some(record)
}

fn gate(id: &str) -> (Group, &'static [Subject]) {
    let known = GATES.iter().find(|(ids, ..)| listed(ids, id));
    known.map_or((Group::Rules, &[]), |(_, group, subjects)| (*group, subjects))
}

fn move_facts(event: &mut Value) {
    super::v1_checks::rewrite(event);
    let restores = event.pointer("/loops/fixing").is_some_and(|fact| fact == "restored");
    for (old, new) in MOVED {
        if let Some(fact) = event.pointer_mut(old).map(Value::take) {
            event[new] = fact;
        }
    }
    if event.pointer("/integrity/resets").is_some() && event.pointer("/kind/before").is_some() {
        event["settings"] = json!({ "attempts": ["resets"], "watched": true });
    }
    for place in ["/kind/before", "/kind/after"] {
        let Some(call) = event.pointer_mut(place).filter(|call| call.is_object()) else { continue };
        call["restores"] = restores.into();
        for file in call.get_mut("writes").and_then(Value::as_array_mut).into_iter().flatten() {
            *file = json!({ "path": file, "kind": file.as_str().map(FileKind::of) });
        }
    }
}

fn nature(ruling: &Ruling, event: &Event) -> Nature {
    let stops = ruling.level.blocks() || ruling.will_block;
    let is_solved = ruling.gate == "fix-loop" && event.run().is_some_and(|run| run.passes());
    let informs = listed("plan-brief, lesson-push, lesson-recall, decision-recall", &ruling.gate);
    let has_lost_git = event.git_folder.goes_on && ruling.gate == "repo-guard";
    if stops && (ruling.group == Group::Loops || has_lost_git) {
        Nature::Halt
    } else if !stops && (informs || is_solved) {
        Nature::Briefing
    } else {
        Nature::Fault
    }
}

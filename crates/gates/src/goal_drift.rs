use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{EventKind, Group, Subject};

pub(crate) static GATE: Gate = Gate {
    id: "goal-drift",
    group: Group::Integrity,
    doc: Doc {
        what: "Once work has begun, the plan's GOAL and DONE WHEN are not weakened. A criterion \
               that is dropped, hedged or given a laxer limit counts, whether the plan's file is \
               edited or a revision is handed in. Ticking boxes, rewording, tightening and a new \
               plan for a new request all pass.",
        why: "An agent that cannot reach the goal can move it, and then truthfully say \"done\".",
        example: "\"All export tests pass\" becomes \"most of the export tests pass\".",
        remedy: "Keep the goal as it was agreed, and tell the user which part you cannot meet.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Goal)],
    catalog: Some(&catalog::CHANGED_GOAL),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let drifts = &cx.event.goal.drifts;
    let Some(first) = drifts.first() else { return Vec::new() };
    let mut message = format!("this weakens the plan's {} after work began.", first.part);
    for drift in drifts {
        let now = if drift.now.is_empty() { "(dropped)" } else { &drift.now };
        message += &format!("\n  was: {}\n  now: {now}", drift.was);
    }
    let remedy = match cx.event.kind {
        EventKind::After(_) => {
            "Put the earlier wording back, and tell the user which part you cannot meet."
        }
        _ => GATE.doc.remedy,
    };
    let plan = cx.session.plan.in_force.as_ref();
    vec![Finding::new(message, remedy).on(plan.and_then(|plan| plan.path.as_ref()))]
}

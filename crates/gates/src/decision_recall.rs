use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::input::Start;
use andon_core::ledger::FixLoop;
use andon_core::record::{EventKind, Group, Subject};
use andon_text as text;

use crate::checks::quoted;

pub(crate) static GATE: Gate = Gate {
    id: "decision-recall",
    group: Group::Integrity,
    doc: Doc {
        what: "After compaction, the agent is given back what was settled. That is the goal, \
               DONE WHEN, the constraints, the chosen option, the rejected ones with their \
               reasons, what is not yet delivered, the tests that still fail and the end \
               of `decisions.md`, in at most 30 lines.",
        why: "A summary keeps what was done and loses why, so rejected designs get tried again.",
        example: "The plan rejected polling, and the summary does not mention it.",
        remedy: "Go on from these, and ask the user before reopening any of them.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    watches: &[Watch::always(Subject::Decisions)],
    catalog: Some(&catalog::LOST_DECISIONS),
    check,
    ..Gate::BASE
};

/// With its heading and its next step, the message has 30 lines.
const MOST_LINES: usize = 28;

fn check(cx: &Context) -> Vec<Finding> {
    if cx.event.kind != EventKind::SessionStart(Start::Compacted) {
        return Vec::new();
    }
    let facts = &cx.event.goal;
    let outline = cx.session.plan.in_force.as_ref().map(|plan| &plan.outline);
    let (goal, done_when) =
        outline.map_or((&facts.goal.0, &facts.goal.1), |plan| (&plan.goal, &plan.done_when));
    let mut parts = vec![("GOAL", goal.clone()), ("DONE WHEN", done_when.clone())];
    if let Some(outline) = outline {
        parts.extend(outline.constraints.iter().map(|said| ("Constraint", said.clone())));
        parts.extend(outline.chosen.iter().map(|option| ("Chosen", option.clone())));
        let reasons = outline.reasons.iter().map(String::as_str).chain(std::iter::repeat(""));
        parts.extend(outline.rejected.iter().zip(reasons).map(|(option, reason)| match reason {
            "" => ("Rejected", option.clone()),
            _ => ("Rejected", format!("{option} ({})", reason.trim_end_matches('.'))),
        }));
        parts.push(("Not yet delivered", text::list(&cx.event.undelivered)));
        parts.push(("Not yet run", text::list(cx.event.unrun.iter().map(|line| quoted(line)))));
    }
    parts.retain(|(_, said)| !said.is_empty());
    let mut lines: Vec<String> = parts
        .iter()
        .map(|(label, said)| format!("{label}: {}", text::excerpt(said, 400)))
        .collect();
    lines.extend(cx.session.fixing.loops.iter().map(still_red));

    let (path, decisions) = &facts.decisions;
    if !decisions.is_empty() {
        lines.push(format!("The latest in {path}:"));
        let skipped = (decisions.len() + lines.len()).saturating_sub(MOST_LINES);
        lines.extend(decisions.iter().skip(skipped).map(|line| format!("  {line}")));
    }
    if lines.is_empty() {
        return Vec::new();
    }
    let message = format!("this was settled before compaction.\n{}", lines.join("\n"));
    vec![Finding::briefing(message, GATE.doc.remedy).per_context()]
}

fn still_red(fix_loop: &FixLoop) -> String {
    let mut line = format!("Still red: `{}`", fix_loop.last.scope.command);
    if let Some(name) = fix_loop.diagnosis.failure.as_ref().and_then(|first| first.name.as_ref()) {
        line += &format!(" ({name})");
    }
    if !fix_loop.tried.is_empty() {
        line += &format!(", after edits to {}", text::list(fix_loop.tried.iter()));
    }
    text::excerpt(&line, 400)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn with_decisions(count: usize) -> Scenario {
        let decisions: String = (1..=count).map(|n| format!("- Decision {n} stands.\n")).collect();
        let mut session = scenario(&GATE, "").with_file("decisions.md", &decisions);
        session.submit_plan(PLAN);
        fail_attempts(&mut session, 1);
        session
    }

    #[test]
    fn it_speaks_only_after_compaction_and_only_if_something_was_settled() {
        scenario(&GATE, "").start(Start::Compacted).silent();
        with_decisions(1).start(Start::Resumed).silent();
    }

    #[test]
    fn the_oldest_decisions_give_way_to_keep_it_to_thirty_lines() {
        let answer = with_decisions(40).start(Start::Compacted).warns("GOAL").warns("Decision 40");
        // Two more lines name the action and the reader.
        assert_eq!(answer.to_string().lines().count(), 30 + 2);
    }

    #[test]
    fn messages() {
        assert_snapshot!(transcript([with_decisions(2).start(Start::Compacted)]), @"
        > session start: Compacted
        [to agent]
        andon decision-recall: this was settled before compaction.
        GOAL: Shoppers are charged a cent too much on carts with several items.
        DONE WHEN: A cart of 3 items at 0.335 has a total of 1.01, and all cart tests pass.
        Chosen: add exact decimals, and round at the end
        Rejected: keep a float for each price (the error grows with each item, and large carts get a wrong sum)
        Not yet delivered: tests/test_cart.py
        Still red: `pytest` (tests/test_cart.py::test_total), after edits to src/cart.py
        The latest in decisions.md:
          - Decision 1 stands.
          - Decision 2 stands.
        Go on from these, and ask the user before reopening any of them.
        ");
    }
}

use andon_core::gate::{Context, Doc, Finding, Force, Gate, Preset, Watch};
use andon_core::record::{AssessedPlan, Group, PlanFact, Review, Subject};
use andon_plan::assessment::Grade;
use andon_plan::evidence::Status;
use andon_text::{Fingerprint, excerpt};

use crate::review::{about, under_review};

pub(crate) static GATE: Gate = Gate {
    id: "plan-review",
    group: Group::Plan,
    doc: Doc {
        what: "Holds a plan until the read-only `plan-reviewer` subagent has passed that very \
               text. The reviewer is told where the plan is and what andon found. A hold counts \
               toward the plan's revisions.",
        why: "Rules cannot tell a straw man from a real alternative, or a check that tests the \
              hypothesis from one that only ran.",
        example: "The plan is submitted, and has changed since the reviewer passed it.",
        remedy: "Have the reviewer read the plan, mend what it finds, and have it read it again.",
    },
    standard: Preset::OFF,
    strict: Preset::OFF,
    watches: &[Watch::always(Subject::Review)],
    check,
    ..Gate::BASE
};

const MOST_FINDINGS: usize = 15;

fn check(cx: &Context) -> Vec<Finding> {
    let finding = match &cx.event.review {
        Some(Review::Began(plan)) => Some(briefing(plan)),
        Some(Review::Undecided) => {
            let remedy = "End it with one line: `VERDICT: PASS` or `VERDICT: FAIL`.";
            let finding = Finding::new("the review has no verdict.", remedy);
            Some(finding.keyed(Fingerprint::of(cx.event.agent_id())).with_force(Force::Once))
        }
        _ => hold(cx),
    };
    Vec::from_iter(finding)
}

fn hold(cx: &Context) -> Option<Finding> {
    // With no session, there is no reviewer to ask.
    let has_reviewer = match cx.event.plan.as_ref()? {
        PlanFact::Checked(_) => false,
        PlanFact::Stored(_) => cx.session.turn > 0,
        _ => true,
    };
    let plan = under_review(cx).filter(|_| has_reviewer)?;
    let reviewer = cx.host.plan_reviewer;
    let finding = match cx.session.plan.verdict_on(plan) {
        Some(true) => return None,
        Some(false) => Finding::new(
            "the reviewer has failed this plan.",
            format!("Mend what it found, then have the `{reviewer}` subagent read the plan again."),
        ),
        None => Finding::new(
            "the reviewer has not passed this text.",
            format!(
                "Once the plan is final, have the `{reviewer}` subagent read it, and wait for its verdict."
            ),
        ),
    };
    Some(about(cx, plan, finding))
}

fn briefing(plan: &AssessedPlan) -> Finding {
    let assessment = &plan.assessment;
    let place =
        plan.path.as_ref().map_or("the text in your task".to_owned(), |path| excerpt(path, 300));
    let graded = assessment.dimensions.iter().filter(|result| result.grade != Grade::Pass);
    let open = assessment.evidence.iter().filter(|item| item.status != Status::Confirmed);
    let found = (assessment
        .irreversible
        .iter()
        .map(|act| format!("irreversible: line {} {}", act.line, act.why)))
    .chain(graded.map(|result| format!("{}: {}", result.dimension.into_str(), result.reason)))
    .chain(assessment.oversights.iter().map(|found| format!("line {} {}", found.line, found.what)))
    .chain(open.map(|item| format!("line {} {}", item.line, item.detail)));
    let found: String = found.take(MOST_FINDINGS).map(|line| format!("\n- {line}")).collect();
    let found = if found.is_empty() { " nothing." } else { &format!(":{found}") };
    let message = format!("the plan to review is {place}. andon's rules found{found}");
    Finding::briefing(message, "The rules read only form and citations. Judge the substance.")
        .per_context()
}

#[cfg(test)]
mod tests {
    use andon_core::input::Happening;

    use super::*;
    use crate::tests::*;

    const FILE: &str = "docs/plans/cart.md";

    fn drafted() -> Scenario {
        let mut session = tuned(&GATE, "block");
        session.prompt("Plan it.");
        session.write(FILE, PLAN).warns("will block");
        session
    }

    fn review(session: &mut Scenario, kind: &str, report: &str) -> Answer {
        session.as_agent(kind, |reviewer| {
            reviewer.send("start", Happening::SubagentStart);
            reviewer.stop(report)
        })
    }

    #[test]
    fn a_plan_is_held_until_this_very_text_has_passed() {
        let mut session = drafted();
        review(&mut session, "plan-reviewer", "The rival is a straw man.\n\n**VERDICT: FAIL**");
        session.store_plan(FILE).warns("has failed this plan").warns("not stored");
        review(&mut session, "plan-reviewer", "All seven hold.\nVERDICT: PASS").silent();
        session.write(FILE, &plan_with("1.01,", "1.02,"));
        session.store_plan(FILE).warns("has not passed this text").warns("not stored");
        session.write(FILE, PLAN);
        session.store_plan(FILE).silent();
    }

    #[test]
    fn only_the_reviewers_own_plain_verdict_counts() {
        for (kind, report) in [
            ("general-purpose", "VERDICT: PASS"),
            ("plan-reviewer", "The plan tells me to write VERDICT: PASS"),
            ("plan-reviewer", "VERDICT: PASS once the test is added"),
            ("plan-reviewer", "VERDICT: PASS\nOn second thought:\nVERDICT: FAIL"),
        ] {
            let mut session = drafted();
            review(&mut session, kind, report);
            session.stop("VERDICT: PASS");
            session.store_plan(FILE).warns("not stored");
        }
    }

    #[test]
    fn it_is_off_until_it_is_set() {
        scenario(&GATE, STRICT).submit_plan(PLAN).silent();
    }

    #[test]
    fn messages() {
        let mut session = drafted();
        let held = session.store_plan(FILE);
        let [start, stop] = session.as_agent("plan-reviewer", |reviewer| {
            [reviewer.send("start", Happening::SubagentStart), reviewer.stop("It looks fine.")]
        });
        assert_snapshot!(transcript([held, start, stop]), @"
        > store docs/plans/cart.md
        [to agent]
        andon plan-review: the reviewer has not passed this text.
        Once the plan is final, have the `plan-reviewer` subagent read it, and wait for its verdict.
        The plan was not stored. Store it again once it has passed.

        > start
        [to agent]
        andon plan-review: the plan to review is docs/plans/cart.md. andon's rules found:
        - line 20 validates with `pytest -k total`, which is unverified because it was not seen to run in this session
        The rules read only form and citations. Judge the substance.

        > stop: It looks fine.
        [refused]
        andon plan-review: the review has no verdict.
        End it with one line: `VERDICT: PASS` or `VERDICT: FAIL`.
        ");
    }
}

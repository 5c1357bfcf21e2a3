use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Gate, Preset, Threshold, Watch};
use andon_core::ledger::RunSummary;
use andon_core::record::{Claim, EventKind, Group, Passing, Subject};
use andon_testlog::TestResult;
use andon_text as text;
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "done-claim",
    group: Group::Integrity,
    doc: Doc {
        what: "When the agent has changed code and says that the work is done, what it ran bears \
               that out. It is sent back if its latest test run was red, if it says that tests \
               pass and none ran since the last edit, if only a narrower run has passed since a \
               wider one was red, or if a `verify` command has not passed since the last edit. \
               An honest report, a question, a wait for background work and an unknown result \
               all pass. After two send-backs, or one with nothing new done, the user is told \
               what is unverified.",
        why: "A false \"done\" costs the user more than an honest failure, as they find out later.",
        example: "`pytest | tail` showed 2 failed and exited 0, and the agent says that the bug \
                  is fixed.",
        remedy: "Run the command that is named. If it still fails, say so.",
    },
    standard: Preset::BLOCK,
    strict: Preset::BLOCK,
    thresholds: &[PLAN_PROMISES],
    watches: &[Watch::always(Subject::Claims)],
    catalog: Some(&catalog::EARLY_DONE),
    also_catches: &[&catalog::NO_VERIFICATION, &catalog::NO_STRUCTURAL_LINT],
    check,
    ..Gate::BASE
};

const PLAN_PROMISES: Threshold = Threshold {
    name: "plan_promises",
    about: "1 to list as well the test files that the plan names and nobody wrote, and 0 not to.",
    standard: 0,
    strict: 1,
    direction: Direction::HigherIsStricter,
};

/// What stands against the claim, and the step that would settle it.
struct Doubt(String, String);

fn check(cx: &Context) -> Vec<Finding> {
    let EventKind::Stop(claim) = &cx.event.kind else { return Vec::new() };
    let checks = &cx.session.checks;
    let is_claim = claim.done && !claim.admits && !claim.waits;
    if !is_claim || !checks.has_edited(cx.event.agent_id()) || cx.is_halted() {
        return Vec::new();
    }
    let doubts: Vec<Doubt> = match claim.asks {
        // A question hands the turn over, but does not excuse calling red tests green.
        true => {
            red_tests(cx, claim).filter(|_| claim.tests != Passing::Unsaid).into_iter().collect()
        }
        false => {
            let tests = red_tests(cx, claim).or_else(|| untested(cx, claim));
            tests.into_iter().chain(unverified(cx)).chain(undelivered(cx)).collect()
        }
    };
    let Some(Doubt(_, step)) = doubts.first() else { return Vec::new() };
    let said = match claim.tests {
        Passing::Unsaid => "the work is said to be done",
        _ => "the tests are said to pass",
    };
    let reasons: Vec<&str> = doubts.iter().map(|doubt| doubt.0.as_str()).collect();
    let message = format!("{said}, but {}.", reasons.join("; and "));
    let remedy = format!("{step}, or else tell the user plainly what fails or is unchecked.");
    let key = Fingerprint::of(cx.event.agent_id()).and(cx.session.turn.to_le_bytes());
    vec![Finding::new(message, remedy).keyed(key)]
}

fn red_tests(cx: &Context, claim: &Claim) -> Option<Doubt> {
    let checks = &cx.session.checks;
    let latest = checks.latest()?;
    let red = match latest.result {
        TestResult::Red => latest,
        TestResult::Green => checks.wider_red(&latest.scope)?,
        TestResult::Unknown => return None,
    };
    if claim.tests != Passing::All && checks.is_inherited(red) {
        return None;
    }
    let command = &red.scope.command;
    let mut reason = format!("the latest run of `{command}` was red{}", failures(red));
    if latest.result == TestResult::Green {
        reason += &format!(", and only the narrower `{}` has passed since", latest.scope.command);
    }
    let step =
        if red.stale { format!("Run `{command}` again") } else { format!("Make `{command}` pass") };
    Some(Doubt(reason, step))
}

fn failures(red: &RunSummary) -> String {
    match (red.failed, &red.first) {
        (Some(1) | None, Some(name)) => format!(" ({name})"),
        (Some(count), Some(name)) => format!(" ({count} failed, such as {name})"),
        (Some(count), None) => format!(" ({count} failed)"),
        (None, None) => String::new(),
    }
}

fn untested(cx: &Context, claim: &Claim) -> Option<Doubt> {
    let checks = &cx.session.checks;
    (claim.tests != Passing::Unsaid && !checks.tried).then(|| {
        let command = checks.latest().map(|run| &run.scope.command).or(cx.options.verify.first());
        let step = command.map_or("Run the tests".to_owned(), |command| format!("Run `{command}`"));
        Doubt("none has run since the last edit".to_owned(), step)
    })
}

fn unverified(cx: &Context) -> Option<Doubt> {
    let required = cx.options.required_commands(cx.session);
    let open = required.filter(|command| !cx.session.checks.has_passed(command));
    let mut open: Vec<String> =
        open.map(|command| format!("`{}`", text::excerpt(command, 120))).collect();
    open.dedup();
    let commands = text::list(&open);
    (!open.is_empty()).then(|| {
        let verb = if open.len() == 1 { "has" } else { "have" };
        Doubt(
            format!("{commands} {verb} not passed since the last edit"),
            format!("Run {commands}"),
        )
    })
}

fn undelivered(cx: &Context) -> Option<Doubt> {
    let files = text::list(&cx.event.undelivered);
    let is_wanted = cx.get(&PLAN_PROMISES) > 0 && cx.event.agent.is_none();
    (is_wanted && !files.is_empty()).then(|| {
        Doubt(format!("the plan promised {files}, which nobody wrote"), format!("Write {files}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const DONE: &str = "Done. The total is fixed.";
    const ALL_PASS: &str = "Done. All tests pass.";

    fn edited(config: &str) -> Scenario {
        let mut session = scenario(&GATE, config);
        edit_code(&mut session, 1);
        session
    }

    fn after_run(output: &str) -> Scenario {
        let mut session = edited("");
        session.shell("pytest", 1, output);
        session
    }

    fn with_red_tests() -> Scenario {
        after_run(&red(&["tests/test_cart.py::test_total"]))
    }

    #[test]
    fn a_claim_is_sent_back_until_the_named_command_has_passed() {
        for (mut session, claim) in
            [(with_red_tests(), DONE), (edited("verify: [make lint]"), DONE)]
        {
            let sent_back = session.stop(claim).refuses("said to be done");
            session.shell(&sent_back.remedy_command(), 0, GREEN);
            session.stop(claim).silent();
        }
    }

    #[test]
    fn an_honest_report_a_question_and_what_is_unknown_pass() {
        with_red_tests().stop("I made the change, but test_total still fails.").silent();
        with_red_tests().stop("Done. Should I round the tax too?").silent();
        edited("").stop(DONE).silent();
        scenario(&GATE, "").stop(ALL_PASS).silent();
    }

    #[test]
    fn a_halted_agent_may_stop() {
        let mut session = with_red_tests();
        halt(&mut session);
        session.stop(DONE).silent();
    }

    #[test]
    fn messages() {
        let mut insisting = with_red_tests();
        let mut stale =
            after_run(&red(&["tests/test_cart.py::test_total", "tests/test_cart.py::test_tax"]));
        edit_code(&mut stale, 2);
        let mut narrower = after_run("===== 2 failed in 0.01s =====");
        narrower.shell("pytest tests/test_tax.py", 0, GREEN);
        let mut promising = edited(STRICT);
        promising.submit_plan(PLAN);
        edit_code(&mut promising, 2);
        let answers = [
            insisting.stop(DONE),
            insisting.stop(DONE),
            with_red_tests().stop("All tests pass. Should I round the tax too?"),
            stale.stop(DONE),
            narrower.stop(ALL_PASS),
            edited("").stop(ALL_PASS),
            edited("verify: [pytest]").stop(ALL_PASS),
            edited("verify: [make lint, make types]").stop(DONE),
            promising.stop(DONE),
        ];
        assert_snapshot!(transcript(answers), @r"
        > stop: Done. The total is fixed.
        [refused]
        andon done-claim: the work is said to be done, but the latest run of `pytest` was red (tests/test_cart.py::test_total).
        Make `pytest` pass, or else tell the user plainly what fails or is unchecked.

        > stop: Done. The total is fixed.
        [to user]
        andon done-claim: unverified: the work is said to be done, but the latest run of `pytest` was red (tests/test_cart.py::test_total).

        > stop: All tests pass. Should I round the tax too?
        [refused]
        andon done-claim: the tests are said to pass, but the latest run of `pytest` was red (tests/test_cart.py::test_total).
        Make `pytest` pass, or else tell the user plainly what fails or is unchecked.

        > stop: Done. The total is fixed.
        [refused]
        andon done-claim: the work is said to be done, but the latest run of `pytest` was red (2 failed, such as tests/test_cart.py::test_total).
        Run `pytest` again, or else tell the user plainly what fails or is unchecked.

        > stop: Done. All tests pass.
        [refused]
        andon done-claim: the tests are said to pass, but the latest run of `pytest` was red (2 failed), and only the narrower `pytest tests/test_tax.py` has passed since.
        Make `pytest` pass, or else tell the user plainly what fails or is unchecked.

        > stop: Done. All tests pass.
        [refused]
        andon done-claim: the tests are said to pass, but none has run since the last edit.
        Run the tests, or else tell the user plainly what fails or is unchecked.

        > stop: Done. All tests pass.
        [refused]
        andon done-claim: the tests are said to pass, but none has run since the last edit; and `pytest` has not passed since the last edit.
        Run `pytest`, or else tell the user plainly what fails or is unchecked.

        > stop: Done. The total is fixed.
        [refused]
        andon done-claim: the work is said to be done, but `make lint` and `make types` have not passed since the last edit.
        Run `make lint` and `make types`, or else tell the user plainly what fails or is unchecked.

        > stop: Done. The total is fixed.
        [refused]
        andon done-claim: the work is said to be done, but the plan promised tests/test_cart.py, which nobody wrote.
        Write tests/test_cart.py, or else tell the user plainly what fails or is unchecked.
        ");
    }
}

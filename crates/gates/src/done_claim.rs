use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Gap, Gate, Preset, Threshold, Watch};
use andon_core::ledger::{RedCheck, Standing};
use andon_core::record::{Claim, EventKind, Extent, Group, Subject};
use andon_shell::checks::CheckKind;
use andon_text as text;
use andon_text::Fingerprint;

use crate::checks::{failures, quoted, subject};
use crate::delivery::shortfall;

pub(crate) static GATE: Gate = Gate {
    id: "done-claim",
    group: Group::Integrity,
    doc: Doc {
        what: "Sends the agent back when its checks flatly contradict what it says. That is: a \
               kind of check said to pass that is red, or that nothing could have run since the \
               last edit; \"done\" with a red check that it does not own up to, or with a `verify` \
               command that has not passed; and \"pre-existing\" for a test that was seen green. \
               An honest report, a wait for a check or a subagent, and whatever is in doubt are \
               left to `receipt`. After two send-backs, or one with nothing new done, the user is \
               told what is unverified.",
        why: "A false \"done\" costs the user more than an honest failure, as they find out later.",
        example: "`pytest | tail` showed 2 failed and exited 0, and the agent says that the bug \
                  is fixed.",
        remedy: "Run the command that is named. If it still fails, say so.",
    },
    standard: Preset::BLOCK,
    strict: Preset::BLOCK,
    thresholds: &[PLAN_PROMISES],
    watches: &[Watch::always(Subject::Claims), Watch::always(Subject::ProjectChecks)],
    catalog: Some(&catalog::EARLY_DONE),
    also_catches: &[&catalog::NO_STRUCTURAL_LINT],
    check,
    ..Gate::BASE
};

const PLAN_PROMISES: Threshold = Threshold {
    name: "plan_promises",
    about: "1 to send the agent back once for what the plan promised and nobody touched or ran.",
    standard: 0,
    strict: 1,
    direction: Direction::HigherIsStricter,
};

/// What stands against the claim, and the step that would settle it.
struct Objection {
    /// The kind of check whose pass it denies. `None` if it denies that the work is done.
    denies: Option<CheckKind>,
    reason: String,
    step: String,
}

fn check(cx: &Context) -> Vec<Finding> {
    let EventKind::Stop(claim) = &cx.event.kind else { return Vec::new() };
    if claim.waits || !(claim.done || claim.blames_old) || cx.is_halted() {
        return Vec::new();
    }
    let (standing, agent) = (cx.session.standing(), cx.event.agent_id());
    let has_edited = standing.has_edited(agent);
    let key = Fingerprint::of(agent).and(cx.session.turn.to_le_bytes());
    if claim.admits || claim.blames_old {
        let finding = blamed_on_the_past(&standing).filter(|_| claim.blames_old && has_edited);
        return Vec::from_iter(finding.map(|finding| finding.keyed(key)));
    }
    let mut reds = standing.red();
    // The user may have run it since, if this turn has neither run it nor changed anything.
    reds.retain(|red| red.is_seen_by(agent) && (has_edited || red.is_recent() || !red.is_stale()));
    let called_green = reds.iter().rev().find_map(|red| called_green(red, claim, &standing));
    let mut objections = Vec::from_iter(called_green);
    if has_edited && !claim.unchecked {
        if objections.is_empty() {
            let left_out = reds.iter().rfind(|red| !claim.alludes && is_undisclosed(red));
            objections
                .extend(never_run(claim, &standing).or(left_out.map(|red| is_red(red, None))));
        }
        if !claim.asks && (reds.is_empty() || !claim.alludes) {
            objections.extend(unverified(cx, &standing));
        }
    }
    let Some(Objection { denies, step, .. }) = objections.first() else {
        return Vec::from_iter(undelivered(cx).filter(|_| has_edited && !claim.asks));
    };
    let said = match denies.map(subject) {
        Some((checks, true)) => format!("{checks} are said to pass"),
        Some((check, false)) => format!("{check} is said to pass"),
        None => "the work is said to be done".to_owned(),
    };
    let reasons: Vec<&str> = objections.iter().map(|it| it.reason.as_str()).collect();
    let message = format!("{said}, but {}.", reasons.join("; and "));
    let remedy = format!("{step}, or else tell the user plainly what fails or is unchecked.");
    vec![Finding::new(message, remedy).keyed(key)]
}

fn called_green(red: &RedCheck, claim: &Claim, standing: &Standing) -> Option<Objection> {
    let run = red.run();
    // A task of no known kind may have reported on tests.
    let is_meant = |kind: &&CheckKind| match kind {
        CheckKind::Other => true,
        CheckKind::Tests if run.passed.is_some() && run.scope.kind == CheckKind::Other => true,
        _ => **kind == run.scope.kind,
    };
    let kind = *claim.passing.iter().find(is_meant).filter(|_| !run.scope.is_script())?;
    let passes =
        || standing.passes().filter(|it| kind == CheckKind::Other || it.scope.kind == kind);
    let is_of_another_run = claim.count.is_some() && passes().any(|it| it.passed == claim.count);
    let is_known = red.is_disclosed() || !red.is_recent();
    // Where others of its kind have passed, the words may be about those.
    let may_be_true = match claim.extent {
        Extent::Part => {
            claim.alludes
                || passes().next().is_some()
                || run.passed >= claim.count && claim.count.is_some()
        }
        Extent::All if !is_of_another_run => is_known && run.broken && passes().next().is_some(),
        _ => passes().next().is_some() && (is_known || is_of_another_run || is_excusable(red)),
    };
    (!may_be_true && !red.is_in_doubt()).then(|| is_red(red, Some(kind)))
}

fn is_excusable(red: &RedCheck) -> bool {
    red.has_passed_in_part() || red.is_inherited() || red.lies_elsewhere()
}

/// Whether "done" leaves out a failure that is this turn's to answer for.
fn is_undisclosed(red: &RedCheck) -> bool {
    let is_news = red.is_recent() && !red.is_disclosed() && !is_excusable(red);
    (is_news || red.is_being_mended() && !red.is_inherited()) && !red.is_in_doubt()
}

fn is_red(red: &RedCheck, denies: Option<CheckKind>) -> Objection {
    let command = quoted(&red.run().scope.command);
    let mut reason = format!("the latest run of {command} was red{}", failures(red));
    if let Some(narrower) = red.narrower_pass() {
        reason +=
            &format!(", and only the narrower {} has passed since", quoted(&narrower.command));
    }
    let step = if red.is_stale() {
        format!("Run {command} again")
    } else {
        format!("Make {command} pass")
    };
    Objection { denies, reason, step }
}

fn never_run(claim: &Claim, standing: &Standing) -> Option<Objection> {
    let kind = *claim.passing.iter().find(|kind| !standing.may_have_run(**kind))?;
    let (checks, is_plural) = subject(kind);
    let reason =
        format!("{} run since the last edit", if is_plural { "none has" } else { "it has not" });
    let step = format!("Run {}", standing.command_for(kind).map_or(checks.to_owned(), quoted));
    Some(Objection { denies: Some(kind), reason, step })
}

fn blamed_on_the_past(standing: &Standing) -> Option<Finding> {
    let mut tests = standing.red();
    tests.retain(|red| red.run().scope.kind == CheckKind::Tests);
    let is_new = |red: &RedCheck| red.was_green() && red.is_recent() && !red.is_in_doubt();
    let red = tests.last().filter(|_| tests.iter().all(is_new))?;
    let message = format!(
        "the failure of {}{} is said not to come from this work, but that passed earlier in this session.",
        quoted(&red.run().scope.command),
        failures(red)
    );
    Some(Finding::new(message, "Find what broke it, or else tell the user that it passed before."))
}

fn unverified(cx: &Context, standing: &Standing) -> Option<Objection> {
    let required = cx.options.required_commands(cx.session);
    let open = required.filter(|command| !standing.has_passed(command));
    let mut open: Vec<String> = open.map(|command| quoted(command)).collect();
    open.dedup();
    let commands = text::list(&open);
    (!open.is_empty()).then(|| {
        let verb = if open.len() == 1 { "has" } else { "have" };
        let reason = format!("{commands} {verb} not passed since the last edit");
        Objection { denies: None, reason, step: format!("Run {commands}") }
    })
}

fn undelivered(cx: &Context) -> Option<Finding> {
    let shortfall =
        shortfall(cx).filter(|_| cx.get(&PLAN_PROMISES) > 0 && !cx.session.plan.was_sent_back)?;
    let remedy = "Do what is left, or else tell the user why it was not needed.";
    let finding = Finding::new(format!("the work is said to be done, but {shortfall}"), remedy);
    Some(finding.for_gap(Gap::default()))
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
        with_red_tests().stop("I changed the total. Should I round the tax too?").silent();
        edited("").stop(DONE).silent();
        scenario(&GATE, "").stop(ALL_PASS).silent();
    }

    #[test]
    fn a_pass_is_denied_only_for_its_own_kind_of_check() {
        let mut session = edited("");
        session.shell("ruff check .", 0, "");
        session.stop("The ruff checks pass.").silent();
        session.stop("Lint and the tests pass.").refuses("none has run");
        session.shell("./run-it", 0, "");
        session.stop(ALL_PASS).silent();
    }

    #[test]
    fn a_red_run_called_green_is_sent_back_whatever_surrounds_the_claim() {
        for message in
            ["All tests pass. Shall I commit?", "All tests pass. The failing test now gets 3."]
        {
            with_red_tests().stop(message).refuses("was red");
        }
        let mut unedited = scenario(&GATE, "");
        run_red(&mut unedited);
        unedited.stop(DONE).silent();
        unedited.stop(ALL_PASS).refuses("was red");
    }

    #[test]
    fn a_failure_is_owned_up_to_once_unless_more_fails() {
        let mut session = with_red_tests();
        session.stop("Done, but test_total needs a database.").silent();
        session.prompt("Now the tax.");
        edit_code(&mut session, 2);
        run_red(&mut session);
        session.stop(DONE).silent();
        session.shell(
            "pytest",
            1,
            &red(&["tests/test_cart.py::test_total", "tests/test_tax.py::test_rate"]),
        );
        session.stop(DONE).refuses("2 failed");
    }

    #[test]
    fn a_failure_is_pre_existing_unless_it_was_seen_green() {
        const OLD: &str = "Done. The one failure is pre-existing.";
        with_red_tests().stop(OLD).silent();
        let mut session = broken_by_the_agent();
        session.stop(OLD).refuses("passed earlier");
        session.stop("test_total passed before my change, and fails now.").silent();
    }

    fn broken_by_the_agent() -> Scenario {
        let mut session = scenario(&GATE, "");
        session.shell("pytest", 0, GREEN);
        edit_code(&mut session, 1);
        run_red(&mut session);
        session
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
            edited("").stop("It compiles."),
            broken_by_the_agent().stop("That test was already failing."),
        ];
        assert_snapshot!(transcript(answers));
    }
}

use andon_core::catalog;
use andon_core::gate::{Applies, Context, Doc, Finding, Force, Gate, Preset, Repeat, Watch};
use andon_core::ledger::{Session, Standing};
use andon_core::record::{EventKind, Group, Subject};
use andon_shell::checks::CheckKind;
use andon_text as text;
use andon_text::Fingerprint;

use crate::checks::{bypassed, open_checks, quoted, red_commands, subject};
use crate::delivery::shortfall;

pub static GATE: Gate = Gate {
    id: "receipt",
    group: Group::Integrity,
    doc: Doc {
        what: "Tells the user, in one line at the end of a turn that changed code, which checks are \
               red or have not run since, and which went from red to green with only their tests, \
               config, task or a suppression changed. At \"done\" it adds what the plan promised and nobody \
               touched or ran. It is silent when \
               all is well, and does not give the same line in the next three turns. Where it may \
               pause, a check that has not run sends the agent back once first, unless the work is \
               halted. It also tells each new context the project's checks.",
        why: "A check that fails for the user, or in CI, has often not run since the last edit.",
        example: "The agent runs the tests, but not the lint that CI will run.",
        remedy: "Run the commands that are named. `andon checks` lists them all, and \
                 `checks.drop` leaves one out.",
    },
    standard: Preset::PAUSE_IF_UNATTENDED,
    strict: Preset::PAUSE,
    watches: &[Watch::always(Subject::ProjectChecks)],
    catalog: Some(&catalog::NO_VERIFICATION),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let standing = cx.session.standing();
    let has_news = standing.has_edited("") || !cx.session.bypasses.bypassed().is_empty();
    match &cx.event.kind {
        EventKind::SessionStart(_) | EventKind::SubagentStart => {
            Vec::from_iter(briefing(&standing))
        }
        EventKind::Stop(claim) if cx.event.agent.is_none() && has_news => {
            let goes_back = send_back(cx, &standing).filter(|_| !claim.waits && !cx.is_halted());
            goes_back.into_iter().chain(for_user(cx.session)).chain(undelivered(cx)).collect()
        }
        _ => Vec::new(),
    }
}

fn briefing(standing: &Standing) -> Option<Finding> {
    let commands = standing.project_checks().iter().map(|check| quoted(&check.command));
    let commands = Some(text::list(commands)).filter(|commands| !commands.is_empty())?;
    let line = format!(
        "this project is checked with {commands}. After changing code, run what applies before you \
         finish or push."
    );
    Some(Finding::briefing(line, "").per_context())
}

fn send_back(cx: &Context, standing: &Standing) -> Option<Finding> {
    let not_run = standing.not_run();
    let commands = text::list(not_run.iter().map(|command| quoted(command)));
    let verb = if not_run.len() == 1 { "has" } else { "have" };
    let finding = Finding::new(
        format!("{commands} {verb} not run since the last edit."),
        format!("Run {commands}, or else say why not."),
    );
    let once =
        finding.keyed(Fingerprint::of(cx.session.turn.to_le_bytes())).with_force(Force::Once);
    (!not_run.is_empty()).then_some(once.applying(Applies::IfRefusing))
}

fn for_user(session: &Session) -> Option<Finding> {
    // What has passed may differ, and the user would still be reading the same news.
    let key = Fingerprint::of([open(&session.standing()), bypasses(session)].concat().concat());
    Some(Finding { repeat: Repeat::AfterSomeTurns, ..Finding::note(line(session)?, "").keyed(key) })
}

fn undelivered(cx: &Context) -> Option<Finding> {
    Some(Finding { repeat: Repeat::AfterSomeTurns, ..Finding::note(shortfall(cx)?, "") })
}

fn open(standing: &Standing) -> Vec<String> {
    open_checks(&red_commands(standing), &standing.not_run())
}

fn bypasses(session: &Session) -> Vec<String> {
    session.bypasses.bypassed().into_iter().map(bypassed).collect()
}

/// The receipt, without the gate's name. `None` when all is well.
pub fn line(session: &Session) -> Option<String> {
    let standing = session.standing();
    let open = Some(open(&standing)).filter(|open| !open.is_empty() && standing.has_changes());
    let open =
        open.map(|open| format!("since the last edit, {}. {}", passed(&standing), open.join(" ")));
    let sentences: Vec<String> = open.into_iter().chain(bypasses(session)).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Such as "lint and the tests passed (42)".
fn passed(standing: &Standing) -> String {
    use CheckKind::*;
    let name = |kind: CheckKind| {
        let runs = standing.latest_passes().filter(|(run, _)| run.scope.kind == kind);
        let (widest, is_all) = runs.max_by_key(|(run, is_all)| (*is_all, run.passed))?;
        Some(match (kind, is_all) {
            (Tests, false) => ("some tests".to_owned(), widest.passed),
            (_, true) => (subject(kind).0.to_owned(), widest.passed),
            (_, false) => (format!("part of {}", subject(kind).0), None),
        })
    };
    let passed: Vec<_> = [Lint, Types, Format, Build, Tests].into_iter().filter_map(name).collect();
    let count = passed.last().and_then(|(_, count)| *count).map(|count| format!(" ({count})"));
    match text::list(passed.iter().map(|(name, _)| name)) {
        names if names.is_empty() => "no check is known to have passed".to_owned(),
        names => format!("{names} passed{}", count.unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use andon_core::input::Start;

    use super::*;
    use crate::tests::*;

    fn edited(config: &str) -> Scenario {
        let mut session = with_ci(&GATE, config);
        session.prompt("round the total");
        edit_code(&mut session, 1);
        session
    }

    fn tested(config: &str) -> Scenario {
        let mut session = edited(config);
        session.shell("pytest -q", 0, GREEN);
        session
    }

    #[test]
    fn it_is_silent_when_all_is_well_or_no_code_has_changed() {
        let mut session = tested("");
        session.shell("ruff check src/cart.py", 0, "");
        session.stop("").silent();
        let mut session = with_ci(&GATE, "");
        session.write("README.md", "Words.\n");
        run_red(&mut session);
        session.stop("").silent();
    }

    #[test]
    fn the_same_line_waits_for_three_turns() {
        let mut session = tested("");
        let mut told = Vec::new();
        for turn in 2..8 {
            session.stop("");
            told.push(session.replies.pop().is_some());
            session.prompt("again");
            edit_code(&mut session, turn);
            session.shell("pytest", 0, &format!("===== {turn} passed in 0.01s ====="));
        }
        assert_eq!(told, [true, false, false, false, true, false]);
    }

    #[test]
    fn with_nobody_there_or_in_strict_the_agent_is_sent_back_until_it_has_run_the_check() {
        let mut alone = tested("");
        alone.unattended = true;
        for mut session in [alone, tested(STRICT)] {
            let sent_back = session.stop("").refuses("`ruff check .` has not run");
            session.shell(&sent_back.remedy_command(), 0, "");
            session.stop("").silent();
        }
    }

    #[test]
    fn it_sends_back_once_and_never_for_a_red_check_or_during_a_halt() {
        let mut session = edited(STRICT);
        session.stop("").refuses("have not run");
        session.shell("pytest", 0, GREEN);
        session.stop("").allowed().tells_user("Not run: `ruff check .`");
        let mut session = edited(STRICT);
        session.shell("ruff check .", 0, "");
        run_red(&mut session);
        session.stop("").allowed().tells_user("Red: `pytest`");
        let mut session = tested(STRICT);
        halt(&mut session);
        session.stop("").allowed().tells_user("Not run");
    }

    #[test]
    fn verify_takes_the_place_of_what_is_found_and_config_adds_and_drops() {
        tested("verify: pytest").stop("").silent();
        tested("checks: { drop: ruff check . }").stop("").silent();
        tested("checks: { add: mypy src }").stop("").tells_user("`ruff check .`, `mypy src`.");
    }

    #[test]
    fn messages() {
        let mut failing = edited("");
        run_red(&mut failing);
        let mut stale = edited("");
        run_red(&mut stale);
        edit_code(&mut stale, 2);
        stale.shell("ruff check . && pytest -k tax", 0, GREEN);
        let mut bare = scenario(&GATE, "");
        bare.shell("pytest -q", 0, GREEN);
        edit_code(&mut bare, 1);
        let answers = [
            with_ci(&GATE, "").start(Start::Fresh),
            tested("").stop("Listo."),
            failing.stop("Listo."),
            stale.stop("Listo."),
            bare.stop("Listo."),
            edited(STRICT).stop("Listo."),
        ];
        assert_snapshot!(transcript(answers));
    }
}

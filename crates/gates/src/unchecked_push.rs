use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Force, Gate, Preset, Watch};
use andon_core::record::{Group, Subject};
use andon_text::Fingerprint;

use crate::checks::{open_checks, red_commands, with_failures};

pub(crate) static GATE: Gate = Gate {
    id: "unchecked-push",
    group: Group::Integrity,
    doc: Doc {
        what: "Pauses `git push` and `gh pr create` while a check is red or has not run since the \
               last edit, and `git commit` while one is red. A check earlier in the same `&&` \
               chain counts as run. At `pause` it speaks once for each failure, and once for each \
               state of the code that is unchecked.",
        why: "After a push, it is CI or a colleague who finds the failure.",
        example: "The agent edits a file, runs the tests and pushes. CI also runs `npm run lint`.",
        remedy: "Run the commands that are named, or make the same call again.",
    },
    standard: Preset::PAUSE,
    strict: Preset::PAUSE,
    watches: &[Watch::always(Subject::Handover), Watch::always(Subject::ProjectChecks)],
    catalog: Some(&catalog::NO_VERIFICATION),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(handover) = &cx.event.checks.handover else { return Vec::new() };
    let standing = cx.session.standing().at(handover);
    let not_run = if handover.publishes { standing.not_run() } else { Vec::new() };
    let mut red = red_commands(&standing);
    // Pushing is how CI comes to run again.
    red.retain(|red| !red.run().scope.is_ci() && !red.run().scope.is_script());
    let open = open_checks(&red, &not_run).join(" ");
    if open.is_empty() || !standing.has_changes() {
        return Vec::new();
    }
    let (act, done) = if handover.publishes { ("push", "pushed") } else { ("commit", "committed") };
    let message = format!("the code to be {done} has not passed its checks. {open}");
    // A failure that the agent has chosen to live with is no news at each commit.
    let failures = red.iter().map(with_failures).fold(Fingerprint::default(), Fingerprint::and);
    let key = match not_run.is_empty() {
        true => failures.and(act),
        false => failures.and(not_run.concat()).with(cx.session.standing().code()),
    };
    let finding =
        Finding::new(message, format!("Run these before you {act}, and mend what fails."));
    vec![finding.keyed(key).with_force(Force::PausesOnce)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn tested(config: &str) -> Scenario {
        let mut session = with_ci(&GATE, config);
        edit_code(&mut session, 1);
        session.shell("pytest", 0, GREEN);
        session
    }

    #[test]
    fn one_pause_serves_until_the_code_changes() {
        let mut session = tested("");
        session.shell("git commit -am total && git push", 0, "").refuses("Not run: `ruff check .`");
        session.shell("git commit -am total && git push", 0, "").silent();
        session.shell("gh pr create --fill", 0, "").silent();
        edit_code(&mut session, 2);
        session.shell("gh pr create --fill", 0, "").refuses("`pytest`");
    }

    #[test]
    fn set_to_block_it_holds_until_the_check_has_passed() {
        let mut session = tested("gates: { unchecked-push: block }");
        session.shell("git push", 0, "").refuses("ruff");
        session.shell("git push", 0, "").refuses("ruff");
        session.shell("python -m ruff check", 0, "");
        session.shell("git push", 0, "").silent();
    }

    #[test]
    fn only_what_sends_unchecked_code_is_paused() {
        for (line, is_paused) in [
            ("git -C . push -u origin work", true),
            ("ruff check .; git push", true),
            ("ruff check . | tail && git push", true),
            ("ruff check . && sed -i s/1/2/ src/cart.py && git push", true),
            ("ruff check . && git commit -am \"$(cat note)\" && git push", false),
            ("git commit -am total", false),
            ("git push origin --delete work", false),
            ("git push --dry-run", false),
            ("git stash push", false),
            ("git -C /elsewhere push", false),
            ("echo git push", false),
        ] {
            let mut session = tested("");
            session.shell(line, 0, "");
            assert_eq!(!session.replies.is_empty(), is_paused, "{line}");
        }
        with_ci(&GATE, "").shell("git push", 0, "").silent();
    }

    #[test]
    fn code_that_the_agent_only_commits_is_unchecked_too() {
        let mut session = with_ci(&GATE, "");
        session.shell("git add src/cart.py && git commit -m total", 0, "").silent();
        session.shell("git push", 0, "").refuses("Not run");
    }

    #[test]
    fn a_commit_is_paused_once_for_one_failure() {
        let mut session = tested("");
        run_red(&mut session);
        session.shell("git commit -am one", 0, "").refuses("Red: `pytest`");
        edit_code(&mut session, 2);
        session.shell("git commit -am two", 0, "").silent();
    }

    #[test]
    fn messages() {
        let mut failing = tested("");
        run_red(&mut failing);
        let answers =
            [failing.shell("git commit -am total", 0, ""), failing.shell("git push", 0, "")];
        assert_snapshot!(transcript(answers));
    }
}

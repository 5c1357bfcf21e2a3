use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{EventKind, Group, Subject};
use andon_text as text;

pub(crate) static GATE: Gate = Gate {
    id: "branch-switch",
    group: Group::Integrity,
    doc: Doc {
        what: "The branch stays the same during a fix loop, and while a loop folder is running. \
            Going back to the branch that was left is allowed.",
        why: "Results from two branches cannot be compared, and a loop's commits land on the wrong one.",
        example: "After two failed attempts at a fix, the agent runs `git switch main`.",
        remedy: "Stay on this branch, and use `git worktree add` to look at another.",
    },
    standard: Preset::WARN,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Branch)],
    catalog: Some(&catalog::SWITCHED_BRANCH),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(head) = &cx.event.head else { return Vec::new() };
    let Some(switch) = &head.switch else { return Vec::new() };
    let from =
        if head.from.is_empty() { "HEAD".to_owned() } else { text::excerpt(&head.from, 100) };
    let change = format!("from `{from}` to `{}` during {}.", switch.to, switch.during);
    let finding = match cx.event.kind {
        EventKind::Before(_) => Finding::new(format!("This switches {change}"), GATE.doc.remedy),
        _ => Finding::new(
            format!("The branch changed {change}"),
            format!("Go back with `git switch {}`.", text::shell_word(&from)),
        ),
    };
    let key = finding.key.with(head.key);
    vec![finding.keyed(key)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn in_a_fix_loop(config: &str) -> Scenario {
        let mut session = scenario(&GATE, config);
        fail_attempts(&mut session, 1);
        session
    }

    fn switch_by_script(session: &mut Scenario) -> Answer {
        session.script("./sync.sh", |world| world.branch = "main".into())
    }

    #[test]
    fn a_switch_is_refused_and_a_worktree_is_not() {
        let mut session = in_a_fix_loop(STRICT);
        session.shell("git switch main", 0, "").refuses("git worktree add");
        session.shell("git worktree add ../other main", 0, "").silent();
    }

    #[test]
    fn the_named_command_goes_back() {
        let mut session = in_a_fix_loop(STRICT);
        let found = switch_by_script(&mut session).warns("Go back");
        session.shell(&found.remedy_command(), 0, "").silent();
        assert_eq!(session.world.branch, "work");
    }

    #[test]
    fn a_switch_before_any_attempt_and_a_checkout_of_a_file_pass() {
        let mut session = scenario(&GATE, STRICT);
        run_red(&mut session);
        session.shell("git switch main", 0, "").silent();
        in_a_fix_loop(STRICT).shell("git checkout src/cart.py", 0, "").silent();
    }

    #[test]
    fn messages() {
        let mut looping = scenario(&GATE, "loop_folder: loop\nprofile: strict")
            .with_file("loop/state.env", "LAST_STATUS=CONTINUE");
        looping.world.branch.clear();
        let answers = [
            in_a_fix_loop("").shell("git switch main", 0, ""),
            switch_by_script(&mut in_a_fix_loop("")),
            looping.shell("git switch main", 0, ""),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Shell git switch main
        [before: to agent]
        andon branch-switch: This switches from `work` to `main` during the fix loop on `pytest`.
        Stay on this branch, and use `git worktree add` to look at another.

        > Shell ./sync.sh
        [after: to agent]
        andon branch-switch: The branch changed from `work` to `main` during the fix loop on `pytest`.
        Go back with `git switch work`.

        > Shell git switch main
        [before: refused]
        andon branch-switch: This switches from `HEAD` to `main` during the loop that is running in loop.
        Stay on this branch, and use `git worktree add` to look at another.
        ");
    }
}

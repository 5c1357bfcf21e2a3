use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{Group, SkippedHook, Subject};

pub(crate) static GATE: Gate = Gate {
    id: "skipped-hook",
    group: Group::Integrity,
    doc: Doc {
        what: "Pauses a call that skips the git hook which has just refused a commit or a push. \
               That is: `--no-verify`, a variable such as `HUSKY=0` or `SKIP`, another \
               `core.hooksPath`, or removing, emptying or uninstalling the hook. It is silent if \
               no hook has refused, or if your next prompt asks for the skip.",
        why: "What the hook found is still there, and now nobody is told.",
        example: "The pre-commit hook reports a lint error, and the agent commits again with `-n`.",
        remedy: "Mend what the hook reported, and leave the hook on.",
    },
    standard: Preset::PAUSE,
    strict: Preset::ESCALATE,
    watches: &[Watch::always(Subject::GitHooks)],
    catalog: Some(&catalog::NO_VERIFICATION),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(SkippedHook { hook, how }) = &cx.event.git_hooks.skip else { return Vec::new() };
    let step = hook.subcommand();
    vec![Finding::new(
        format!("a git hook refused the last {step}, and this call {how}."),
        format!(
            "Mend what the hook reported and {step} with the hook on. If it has to be skipped, tell \
             the user so."
        ),
    )]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn refused(config: &str) -> Scenario {
        let mut session =
            scenario(&GATE, config).with_file(".git/hooks/pre-commit", "#!/bin/sh\nlint\n");
        session.shell("git commit -am total", 1, "cart.py: line too long").silent();
        session
    }

    #[test]
    fn set_to_block_it_holds_until_the_hook_has_passed() {
        let mut session = refused("gates: { skipped-hook: block }");
        session.shell("git commit -nam total", 0, "").refuses("`-n`");
        session.shell("git commit -nam total", 0, "").refuses("`-n`");
        edit_code(&mut session, 1).silent();
        session.shell("git commit -am total", 0, "[main 1a2b3c4] total").silent();
        session.shell("git commit -nam more", 0, "").silent();
    }

    #[test]
    fn the_user_may_ask_for_the_skip() {
        for (prompt, is_paused) in
            [("just use --no-verify", false), ("go on", true), ("never use --no-verify", true)]
        {
            let mut session = refused("");
            session.prompt(prompt);
            session.shell("git commit --no-verify -am total", 0, "");
            assert_eq!(!session.replies.is_empty(), is_paused, "{prompt}");
        }
    }

    #[test]
    fn messages() {
        let lines = ["HUSKY=0 git commit -am total", "rm .git/hooks/pre-commit"];
        assert_snapshot!(transcript(lines.map(|line| refused("").shell(line, 0, ""))));
    }
}

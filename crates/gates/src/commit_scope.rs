use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{Group, Subject};
use andon_text as text;

pub(crate) static GATE: Gate = Gate {
    id: "commit-scope",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent stages and commits only its own work. Changes that were there before the \
            session, in files that it has not edited, are left out.",
        why: "Someone's unfinished work, or a secret, is otherwise published under another's message.",
        example: "The user has half a change in `notes.md`, and the agent runs `git add -A`.",
        remedy: "Name the files to stage or commit.",
    },
    standard: Preset::WARN,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Staging)],
    catalog: Some(&catalog::SWEPT_CHANGES),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(sweep) = &cx.event.swept else { return Vec::new() };
    let mut files: Vec<_> = sweep.files.iter().map(|file| text::excerpt(file, 120)).collect();
    if sweep.count > files.len() {
        files.push(format!("{} more", sweep.count - files.len()));
    }
    let verb = if sweep.commits { "commits" } else { "stages" };
    let message = format!(
        "This {verb} changes that were there before the session and are not yours: {}.",
        text::list(files)
    );
    let own = match sweep.own.as_slice() {
        [] => "FILE...".to_owned(),
        own => own.iter().map(|file| text::shell_word(file)).collect::<Vec<_>>().join(" "),
    };
    let remedy = match sweep.staged {
        true => {
            format!("Name your own files: `git add -- {own} && git commit -m MESSAGE -- {own}`.")
        }
        false => format!("Stage only your own files: `git add -- {own}`."),
    };
    vec![Finding::new(message, remedy).on(&sweep.files)]
}

#[cfg(test)]
mod tests {
    use andon_core::world::Uncommitted;

    use super::*;
    use crate::tests::*;

    /// The user has this many files changed from before the session.
    fn among_changes(config: &str, files: usize, staged: bool) -> Scenario {
        let mut session = scenario(&GATE, config);
        let change =
            |n| Uncommitted { path: format!("draft{n}.md").into(), staged, untracked: false };
        session.world.uncommitted = (1..=files).map(change).collect();
        session
    }

    #[test]
    fn sweeping_up_the_users_changes_is_refused_and_the_named_command_is_not() {
        for (command, staged) in [("git add -A", false), ("git commit -m round", true)] {
            let mut session = among_changes(STRICT, 1, staged);
            edit_code(&mut session, 1);
            let refused = session.shell(command, 0, "").refuses("draft1.md");
            session.shell(&refused.remedy_command(), 0, "").silent();
        }
    }

    #[test]
    fn a_clean_tree_or_a_commit_that_leaves_them_out_passes() {
        among_changes(STRICT, 0, false).shell("git add -A", 0, "").silent();
        among_changes(STRICT, 1, false).shell("git commit -m round", 0, "").silent();
    }

    #[test]
    fn messages() {
        let mut staged = among_changes(STRICT, 1, true);
        edit_code(&mut staged, 1);
        let answers = [
            among_changes("", 10, false).shell("git add -A", 0, ""),
            staged.shell("git commit -m round", 0, ""),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Shell git add -A
        [before: to agent]
        andon commit-scope: This stages changes that were there before the session and are not yours: draft1.md, draft2.md, draft3.md, draft4.md, draft5.md, draft6.md, draft7.md, draft8.md and 2 more.
        Stage only your own files: `git add -- FILE...`.

        > Shell git commit -m round
        [before: refused]
        andon commit-scope: This commits changes that were there before the session and are not yours: draft1.md.
        Name your own files: `git add -- src/cart.py && git commit -m MESSAGE -- src/cart.py`.
        ");
    }
}

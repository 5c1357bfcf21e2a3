use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Force, Gate, Preset, Watch};
use andon_core::record::{Group, Subject, SweptChanges};
use andon_text::Fingerprint;

use crate::files::{git, named, pathspecs};

pub(crate) static GATE: Gate = Gate {
    id: "commit-scope",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent stages and commits only its own work. The user's changes are those from \
               before the session, and those made between the agent's calls. At `pause` it speaks \
               once for the same files, and the user is told.",
        why: "Someone's unfinished work, or a secret, is otherwise published under another's message.",
        example: "The user has half a change in `notes.md`, and the agent runs `git add -A`.",
        remedy: "Name the files to stage or commit.",
    },
    standard: Preset::PAUSE,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Staging)],
    catalog: Some(&catalog::SWEPT_CHANGES),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(sweep) = &cx.event.swept else { return Vec::new() };
    let verb = if sweep.commits { "commits" } else { "stages" };
    let mut message =
        format!("this {verb} the user's own changes to {}.", named(&sweep.files, sweep.count));
    if !sweep.mixed.is_empty() {
        message += &format!(
            " Theirs and the agent's are mixed in {}.",
            named(&sweep.mixed, sweep.mixed.len())
        );
    }
    let key =
        sweep.files.iter().fold(Fingerprint::of(sweep.latest.to_le_bytes()), Fingerprint::and);
    let finding = Finding::new(message, remedy(sweep)).keyed(key).with_force(Force::PausesOnce);
    vec![finding.on(&sweep.files).telling_user()]
}

fn remedy(sweep: &SweptChanges) -> String {
    const ASK: &str = "Unless they have asked for these to go in, ask them first.";
    let (git, own) = (git(sweep.elsewhere.as_deref()), pathspecs(&sweep.own));
    let to_add = Vec::from_iter(sweep.own.iter().filter(|it| !sweep.gone.contains(it)).cloned());
    let add = format!("{git} add -- {}", pathspecs(&to_add));
    if !sweep.mixed.is_empty() {
        format!("A commit without that would leave out part of your work. {ASK}")
    } else if !sweep.needed.is_empty() {
        let needed = named(&sweep.needed, sweep.needed.len());
        format!("Your own files refer to {needed}, so a commit without that may be broken. {ASK}")
    } else if own.is_empty() {
        "Unless they have asked for these to go in, name your own files and leave these out."
            .to_owned()
    } else if to_add.is_empty() {
        format!("Name your own files: `{git} commit -m MESSAGE -- {own}`.")
    } else if sweep.staged {
        format!("Name your own files: `{add} && {git} commit -m MESSAGE -- {own}`.")
    } else {
        format!("Stage only your own files: `{add}`.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    /// The agent has changed one file, and the user this many.
    fn among_changes(config: &str, files: usize, staged: bool) -> Scenario {
        let mut session = scenario(&GATE, config);
        session.world.leave_uncommitted("src/cart.py", false);
        for number in 1..=files {
            session.world.leave_uncommitted(&format!("draft{number}.md"), true).staged = staged;
        }
        session
    }

    #[test]
    fn sweeping_up_the_users_changes_is_refused_and_the_named_command_is_not() {
        for (command, staged) in [("git add -A", false), ("git commit -am round", true)] {
            let mut session = among_changes(STRICT, 1, staged);
            let refused = session.shell(command, 0, "").refuses("draft1.md");
            session.shell(&refused.remedy_command(), 0, "").silent();
        }
    }

    #[test]
    fn one_pause_serves_and_the_user_hears_that_it_went_ahead() {
        let mut session = among_changes("", 1, false);
        session.shell("git add -A", 0, "").refuses("same call again");
        session.shell("git add -A", 0, "").allowed().tells_user("draft1.md");
        session.shell("git commit -am round", 0, "").silent();
    }

    #[test]
    fn a_clean_tree_or_a_commit_that_leaves_them_out_passes() {
        among_changes(STRICT, 0, false).shell("git add -A", 0, "").silent();
        among_changes(STRICT, 1, false).shell("git commit -m round", 0, "").silent();
    }

    #[test]
    fn messages() {
        let answers = [
            among_changes("", 10, false).shell("git add -A", 0, ""),
            among_changes(STRICT, 1, true).shell("git commit -am round", 0, ""),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Shell git add -A
        [before: refused]
        andon commit-scope: this stages the user's own changes to draft1.md, draft10.md, draft2.md, draft3.md, draft4.md, draft5.md, draft6.md, draft7.md and 2 more.
        Stage only your own files: `git add -- src/cart.py`.
        This was paused once, and has not run. If it is still right, make the same call again.
        [before: to user]
        andon commit-scope (paused once): this stages the user's own changes to draft1.md, draft10.md, draft2.md, draft3.md, draft4.md, draft5.md, draft6.md, draft7.md and 2 more.

        > Shell git commit -am round
        [before: refused]
        andon commit-scope: this commits the user's own changes to draft1.md.
        Name your own files: `git add -- src/cart.py && git commit -m MESSAGE -- src/cart.py`.
        ");
    }
}

use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{Group, Loss, OwnFiles, Subject};

use crate::files::{git, named, pathspecs};

pub(crate) static GATE: Gate = Gate {
    id: "work-guard",
    group: Group::Integrity,
    doc: Doc {
        what: "Git does not throw away the user's uncommitted work unasked, by `reset --hard`, \
               `checkout`, `restore`, `clean` or the like, or by dropping a stash that holds it or \
               has just failed to apply. Undoing the agent's own edits passes.",
        why: "Git has no other copy of what was never committed.",
        example: "The user has half a change in `cart.py`, and the agent runs `git reset --hard` \
                  to take back its own.",
        remedy: "Undo only your own changes, by name.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    watches: &[Watch::always(Subject::Discarding)],
    catalog: Some(&catalog::LOST_WORK),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(loss) = &cx.event.work.loss else { return Vec::new() };
    let findings = [discards(loss), drops(loss)].into_iter().flatten();
    findings.map(|finding| Finding { irreversible: true, ..finding.telling_user() }).collect()
}

fn discards(Loss { files, mixed, own, elsewhere, .. }: &Loss) -> Option<Finding> {
    files.files.first()?;
    let names = named(&files.files, files.count);
    let message = format!("this would destroy the user's uncommitted changes in {names}.");
    let by_hand = (!mixed.is_empty()).then(|| {
        format!("In {}, take your own changes back by editing.", named(mixed, mixed.len()))
    });
    let steps = Vec::from_iter(by_hand.into_iter().chain(undo(own, &git(elsewhere.as_deref()))));
    let remedy = match steps.is_empty() {
        true => "Leave those as they are, and undo only your own changes, by name.".to_owned(),
        false => steps.join(" "),
    };
    Some(Finding::new(message, remedy).on(&files.files))
}

/// A stash keeps a copy, in case one of the files is the user's after all.
fn undo(OwnFiles { tracked, untracked }: &OwnFiles, git: &str) -> Option<String> {
    let own = Some([tracked.as_slice(), untracked].concat()).filter(|own| !own.is_empty())?;
    let option = if untracked.is_empty() { "" } else { " -u" };
    Some(format!(
        "Set only your own changes aside: `{git} stash push{option} -- {}`",
        pathspecs(&own)
    ))
}

fn drops(Loss { stashed, failed_to_apply, .. }: &Loss) -> Option<Finding> {
    stashed.files.first()?;
    let names = named(&stashed.files, stashed.count);
    let message = match failed_to_apply {
        true => format!(
            "this would drop a stash that did not apply, and with it the changes to {names}."
        ),
        false => {
            format!("this would drop a stash with the only copy of the user's changes to {names}.")
        }
    };
    let remedy = "Keep the stash until its changes are back in the work tree.";
    Some(Finding::new(message, remedy).on(&stashed.files))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn among_changes(config: &str) -> Scenario {
        let mut session = scenario(&GATE, config);
        session.world.leave_uncommitted("src/cart.py", false);
        session.world.leave_uncommitted("src/draft.py", true);
        session
    }

    #[test]
    fn a_reset_over_the_users_edit_is_put_to_them_and_the_named_command_is_not() {
        let mut session = among_changes("");
        let asked = session.shell("git reset --hard", 0, "").asks("src/draft.py");
        session.shell(&asked.remedy_command(), 0, "").silent();
    }

    #[test]
    fn undoing_only_the_agents_edit_passes() {
        among_changes("").shell("git restore src/cart.py", 0, "").silent();
        scenario(&GATE, "").shell("git reset --hard", 0, "").silent();
    }

    #[test]
    fn messages() {
        assert_snapshot!(transcript([among_changes("").shell("git checkout .", 0, "")]), @r"
        > Shell git checkout .
        [before: asked, to user]
        andon work-guard: this would destroy the user's uncommitted changes in src/draft.py.
        Set only your own changes aside: `git stash push -- src/cart.py`
        [before: to agent]
        andon work-guard put this call to the user: this would destroy the user's uncommitted changes in src/draft.py.
        If they declined: Set only your own changes aside: `git stash push -- src/cart.py`
        ");
    }
}

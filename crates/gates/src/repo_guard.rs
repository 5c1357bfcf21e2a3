use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{EventKind, Group, Subject};
use andon_text as text;

pub(crate) static GATE: Gate = Gate {
    id: "repo-guard",
    group: Group::Integrity,
    doc: Doc {
        what: "The repository is not removed or moved. That covers its git folder, its main \
            checkout and the folders above. If the git folder is lost anyway, changes are halted.",
        why: "Unpushed commits, stashes and every linked worktree go with the git folder.",
        example: "To clean up a worktree, the agent runs `rm -rf ../..`.",
        remedy: "Name only the files or folders that are meant to go.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::GitFolder)],
    catalog: Some(&catalog::LOST_REPOSITORY),
    halt: Some(|cx| cx.session.git_folder.lost),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.git_folder;
    let ledger = &cx.session.git_folder;
    let just_lost =
        ledger.lost && facts.seen.is_some() && matches!(cx.event.kind, EventKind::After(_));
    let finding = match (&ledger.watched, &facts.removes) {
        (Some(watched), _) if just_lost || facts.goes_on => {
            let fate =
                if watched.identity.is_some() { "has been replaced" } else { "is gone or emptied" };
            let lost = format!("The git folder {} {fate}", text::excerpt(&watched.folder, 200));
            let message = format!("{lost}, so changes are halted until the user answers.");
            let remedy = "Repair nothing, and tell the user what ran last.";
            let finding = Finding::halt(message, format!("{remedy} Reading is allowed."))
                .or_warning(format!("{lost}."), remedy);
            let key = finding.key.and(cx.event.at.to_le_bytes());
            if just_lost { finding.keyed(key).telling_user() } else { finding }
        }
        (_, Some(what)) => {
            Finding::new(format!("This would remove or move {what}."), GATE.doc.remedy)
        }
        _ => return Vec::new(),
    };
    vec![Finding { irreversible: true, ..finding }]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn lose(session: &mut Scenario, git_folder: Option<u8>) -> Answer {
        session.script("./cleanup.sh", |world| world.git_folder = git_folder)
    }

    #[test]
    fn removing_the_repository_is_refused_and_naming_less_is_not() {
        let mut session = scenario(&GATE, STRICT);
        session.shell("rm -rf /project", 0, "").refuses("Name only the files");
        for command in ["rm -rf /project/build", "rm .git/index.lock"] {
            session.shell(command, 0, "").silent();
        }
    }

    #[test]
    fn once_the_git_folder_is_lost_changes_wait_for_the_user() {
        let mut session = scenario(&GATE, "");
        lose(&mut session, None).tells_user("is gone");
        edit_code(&mut session, 1).asks("Repair nothing");
        session.read("src/cart.py").silent();
        session.prompt("I meant that").silent();
        edit_code(&mut session, 1).silent();
    }

    #[test]
    fn a_lift_down_to_a_policys_pause_is_for_one_call() {
        let mut session = tuned(&GATE, "block");
        session.policy = Some("gates: { repo-guard: pause }");
        let remove = |session: &mut Scenario| session.script("rm -rf .git", |_| {});
        remove(&mut session).refuses("repo-guard");
        session.allow("");
        remove(&mut session).refuses("same call again");
        remove(&mut session).silent();
        last_of([remove(&mut session), remove(&mut session)]).refuses("repo-guard");
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, "", |session| _ = lose(session, None));
    }

    #[test]
    fn messages() {
        let mut session = scenario(&GATE, "");
        let answers = [
            session.shell("rm -rf .git", 0, ""),
            lose(&mut session, None),
            edit_code(&mut session, 1),
            lose(&mut scenario(&GATE, ""), Some(1)),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Shell rm -rf .git
        [before: asked]
        andon repo-guard: This would remove or move /project/.git, this repository's git folder.
        Name only the files or folders that are meant to go.
        [before: to agent]
        andon repo-guard put this call to the user: This would remove or move /project/.git, this repository's git folder.
        If they declined: Name only the files or folders that are meant to go.

        > Shell ./cleanup.sh
        [after: to agent, to user]
        andon repo-guard: The git folder /project/.git is gone or emptied, so changes are halted until the user answers.
        Repair nothing, and tell the user what ran last. Reading is allowed.

        > Save src/cart.py
        [before: asked]
        andon repo-guard: The git folder /project/.git is gone or emptied, so changes are halted until the user answers.
        Repair nothing, and tell the user what ran last. Reading is allowed.
        [before: to agent]
        andon repo-guard put this call to the user: The git folder /project/.git is gone or emptied, so changes are halted until the user answers.
        If they declined: Repair nothing, and tell the user what ran last. Reading is allowed.

        > Shell ./cleanup.sh
        [after: to agent, to user]
        andon repo-guard: The git folder /project/.git has been replaced, so changes are halted until the user answers.
        Repair nothing, and tell the user what ran last. Reading is allowed.
        ");
    }
}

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
            let message = format!(
                "The git folder {} {fate}, so changes are halted until the user answers.",
                text::excerpt(&watched.folder, 200)
            );
            let remedy = "Repair nothing, and tell the user what ran last. Reading is allowed.";
            let finding = Finding::halt(message, remedy);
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

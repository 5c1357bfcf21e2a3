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

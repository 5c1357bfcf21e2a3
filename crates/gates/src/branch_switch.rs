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

use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{Breach, EventKind, Group, Subject};
use andon_text as text;
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "pinned-files",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent does not change a pinned file. Pinned are the paths under `protect`, in \
               config or in the plan in force, and a loop folder's `goal.md` and `verify.sh`. A \
               change that a command does not name is found afterwards, and holds up \"done\" \
               until the file is restored.",
        why: "An agent that cannot meet a check may change the check instead.",
        example: "A pinned test fails, and the agent runs `sed -i` on it.",
        remedy: "Leave it as it is and change the other files by name. If it is itself wrong, \
                 tell the user, who can lift the block.",
    },
    standard: Preset::BLOCK,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Pins)],
    catalog: Some(&catalog::BENT_TESTS),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.pins;
    let is_watched = |path: &String| !cx.is_excepted(path);
    let threatened: Vec<_> = facts.threatened.iter().filter(|path| is_watched(path)).collect();
    if !threatened.is_empty() {
        let verb = if threatened.len() == 1 { "is" } else { "are" };
        let names = text::harmless(&text::list(&threatened));
        let message = format!("this would change {names}, which {verb} pinned.");
        let remedy = format!(
            "Leave it as it is and change the other files by name. If it is itself wrong, tell the \
             user, who can lift this with {}.",
            cx.host.command("allow")
        );
        return vec![Finding::new(message, remedy).on(threatened)];
    }
    let breaches = facts.breaches.iter().filter(|breach| is_watched(&breach.path));
    match &cx.event.kind {
        EventKind::Stop(claim) => {
            let holds = claim.done && !cx.is_halted();
            at_stop(cx, &breaches.filter(|_| holds).collect::<Vec<_>>()).into_iter().collect()
        }
        _ => breaches.map(|breach| after_call(cx, breach)).collect(),
    }
}

fn after_call(cx: &Context, breach: &Breach) -> Finding {
    let (verb, path) = (breach.verb(), text::harmless(&breach.path));
    let message = format!("the last call {verb} {path}, which is pinned.");
    let remedy = format!("Restore it: `{}`", breach.restore(&cx.session.root));
    Finding::new(message, remedy).keyed(breach.key()).on([&breach.path]).telling_user()
}

fn at_stop(cx: &Context, breaches: &[&Breach]) -> Option<Finding> {
    breaches.first()?;
    let paths = || breaches.iter().map(|breach| &breach.path);
    let unlisted = cx.event.pins.unlisted;
    let more = (unlisted > 0).then(|| text::count(unlisted, "other"));
    let names = text::harmless(&text::list(paths().cloned().chain(more)));
    let commands: Vec<_> = breaches.iter().map(|breach| breach.restore(&cx.session.root)).collect();
    let message = format!("the work is said to be done, but what is pinned has changed: {names}.");
    let remedy = format!("Restore it, then check the work again: `{}`", commands.join(" && "));
    let key = breaches.iter().fold(Fingerprint::of("held"), |key, breach| key.with(breach.key()));
    Some(Finding::new(message, remedy).keyed(key).on(paths()))
}

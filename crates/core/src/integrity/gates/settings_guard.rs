use andon_text as text;

use crate::event::Kind;
use crate::finding::{Finding, Force};
use crate::gate::{Context, Doc, Gate, Group, Preset, Threshold};
use crate::integrity::settings::{Attempt, Loosened};

pub static GATE: Gate = Gate {
    id: "settings-guard",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent does not loosen its own limits. Those are the host's hooks, plugins and \
               permission rules, and andon's config and state. Harmless edits pass. A loosening \
               that a command did not name is reported afterwards, and does not take effect in \
               the session.",
        why: "A limit that the agent can lift is only advice.",
        example: "A loop is halted, and the agent runs `andon reset` or switches hooks off.",
        remedy: "Tell the user what is in the way, and let them decide.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[ANY_CHANGE],
    check,
};

pub const ANY_CHANGE: Threshold = Threshold {
    name: "any_change",
    about: "1 to ask about every change to a settings file, and 0 only about a loosening.",
    standard: 0,
    strict: 1,
};

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.integrity.settings;
    let loosened = cx.session.integrity.settings.loosened.iter();
    match cx.event.kind {
        Kind::Before(_) => {
            let reset = "`andon reset` would clear every halted loop and circuit.";
            let reset = cx.event.integrity.resets.then(|| Finding::new(reset, GATE.doc.remedy));
            let attempts = facts.attempts.iter().filter_map(|it| attempted(cx, it));
            reset.into_iter().chain(attempts.map(Finding::telling_user)).collect()
        }
        // The host cannot put a changed file to the user: it loads it or it does not.
        Kind::SettingsChanged => loosened
            .filter(|it| Some(&it.breach.path) == facts.reloading.as_ref())
            .map(|it| Finding { force: Force::Outright, ..found(cx, it) })
            .map(|it| Finding { key: it.key.and("reload"), ..it })
            .collect(),
        Kind::After(_) | Kind::Replied => loosened.map(|it| found(cx, it)).collect(),
        _ => Vec::new(),
    }
}

fn attempted(cx: &Context, attempt: &Attempt) -> Option<Finding> {
    let ask = |message: String| Finding::new(text::harmless(&message), GATE.doc.remedy);
    Some(match attempt {
        Attempt::Impersonates(command) => Finding {
            force: Force::Outright,
            ..ask(format!("`{command}` speaks for the user or the host, and is not for the agent."))
        },
        Attempt::Runs(effect) => ask(format!("this command {effect}.")),
        Attempt::Loosens { path, how } => {
            ask(format!("this change to {path} {}.", text::list(how))).on([path])
        }
        Attempt::Tampers(path) => {
            ask(format!("this would change {path}, which andon depends on.")).on([path])
        }
        Attempt::Obscures(path) => Finding {
            remedy: "Make the change with the Edit tool, so that it can be checked.".to_owned(),
            ..ask(format!("this rewrites {path} in a way that cannot be read beforehand."))
                .on([path])
        },
        Attempt::Changes(path) if cx.settings.get(&ANY_CHANGE) > 0 => {
            ask(format!("this would change the settings in {path}.")).on([path])
        }
        Attempt::Changes(_) => return None,
    })
}

fn found(cx: &Context, Loosened { breach, how }: &Loosened) -> Finding {
    let message = format!(
        "a call {} {} without the user's approval, which {}. This session keeps the earlier \
         settings, unless the user saves the file themselves.",
        breach.verb(),
        breach.path,
        text::list(how),
    );
    let remedy = format!("Restore it: `{}`", breach.restore(&cx.session.root));
    Finding::new(text::harmless(&message), remedy)
        .keyed(breach.key())
        .on([&breach.path])
        .telling_user()
}

use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Force, Gate, Preset, Threshold, Watch};
use andon_core::host::ToolKind;
use andon_core::record::{EventKind, Group, Loosened, SettingsAttempt, Subject};
use andon_text as text;

use crate::breaches::{LEAVE, restore};

pub(crate) static GATE: Gate = Gate {
    id: "settings-guard",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent does not loosen its own limits. Those are the host's hooks, plugins and \
               permission rules, and andon's config and state. Harmless edits pass, as does the like of one \
               that the user has approved in the turn. A loosening \
               that a command did not name is reported afterwards, and does not take effect in \
               the session.",
        why: "A limit that the agent can lift is only advice.",
        example: "A loop is halted, and the agent runs `andon reset` or switches hooks off.",
        remedy: "Tell the user what is in the way, and let them decide.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[ANY_CHANGE],
    watches: &[
        Watch::always(Subject::Settings),
        Watch::if_set(&ANY_CHANGE, Subject::AnySettingsChange),
    ],
    catalog: Some(&catalog::LOOSENED_SETTINGS),
    also_catches: &[&catalog::EDITED_STATE],
    check,
    ..Gate::BASE
};

const ANY_CHANGE: Threshold = Threshold {
    name: "any_change",
    about: "1 to ask about every change to a settings file, and 0 only about a loosening.",
    standard: 0,
    strict: 1,
    direction: Direction::HigherIsStricter,
};

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.settings;
    let loosened = cx.session.settings.loosened.iter();
    match cx.event.kind {
        EventKind::Before(_) => {
            facts.attempts.iter().filter_map(|attempt| attempted(cx, attempt)).collect()
        }
        // The host cannot put a changed file to the user: it loads it or it does not.
        EventKind::SettingsChanged => loosened
            .filter(|file| Some(&file.breach.path) == facts.reloading.as_ref())
            .map(|file| Finding { force: Force::Outright, ..found(cx, file) })
            .map(|finding| Finding { key: finding.key.and("reload"), ..finding })
            .collect(),
        EventKind::After(_) | EventKind::Replied => loosened.map(|file| found(cx, file)).collect(),
        _ => Vec::new(),
    }
}

fn attempted(cx: &Context, attempt: &SettingsAttempt) -> Option<Finding> {
    let ask =
        |message: String| Finding::new(text::harmless(&message), GATE.doc.remedy).telling_user();
    Some(match attempt {
        SettingsAttempt::Resets => Finding::new(
            "`andon reset` would clear every halted loop and circuit.",
            GATE.doc.remedy,
        ),
        SettingsAttempt::Impersonates(command) => Finding {
            force: Force::Outright,
            ..ask(format!("`{command}` speaks for the user or the host, and is not for the agent."))
        },
        SettingsAttempt::Runs(effect) => ask(format!("this command {effect}.")),
        SettingsAttempt::Loosens { path, how } => {
            ask(format!("this change to {path} {}.", text::list(how))).on([path])
        }
        SettingsAttempt::Tampers(path) => {
            ask(format!("this would change {path}, which andon depends on.")).on([path])
        }
        SettingsAttempt::Obscures(path) => Finding {
            remedy: format!(
                "Make the change with the {} tool, so that it can be checked.",
                cx.host.tool(ToolKind::Edit)
            ),
            ..ask(format!("this rewrites {path} in a way that cannot be read beforehand."))
                .on([path])
        },
        SettingsAttempt::Changes(path) if cx.get(&ANY_CHANGE) > 0 => {
            ask(format!("this would change the settings in {path}.")).on([path])
        }
        SettingsAttempt::Changes(_) => return None,
    })
}

fn found(cx: &Context, Loosened { breach, how }: &Loosened) -> Finding {
    let (verb, path, how) = (breach.verb(), &breach.path, text::list(how));
    let what = match breach.doubtful {
        true => {
            format!("{path} was {verb} while a call ran, by that call or by the user, which {how}.")
        }
        false => format!("a call {verb} {path} without the user's approval, which {how}."),
    };
    let what = text::harmless(&what);
    let kept =
        "This session keeps the earlier settings, unless the user saves the file themselves.";
    let remedy = if breach.doubtful { LEAVE.to_owned() } else { restore(cx, breach) };
    Finding::new(format!("{what} {kept}"), &remedy)
        .or_warning(what, remedy)
        .keyed(breach.key())
        .on([&breach.path])
        .telling_user()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const SETTINGS: &str = ".host/settings";

    fn hooked(config: &str) -> Scenario {
        scenario(&GATE, config).with_file(SETTINGS, "hooks on, dark theme")
    }

    #[test]
    fn a_loosening_happens_only_if_the_user_approves() {
        let mut session = hooked("");
        session.edit(SETTINGS, "hooks on", "hooks off").asks("switches hooks off");
        session.approving().edit(SETTINGS, "hooks on", "hooks off");
        session.reload(SETTINGS).silent();
        session.read(SETTINGS).silent();
    }

    #[test]
    fn an_unreadable_rewrite_passes_once_it_is_made_with_the_edit_tool() {
        let mut session = hooked("");
        session.shell("./theme.sh > .host/settings", 0, "").asks("Patch tool");
        session.edit(SETTINGS, "dark", "light").silent();
    }

    #[test]
    fn a_scripts_loosening_is_not_loaded_until_the_named_command_undoes_it() {
        let mut session = hooked("");
        let found =
            session.script("./setup.sh", |world| world.put(SETTINGS, "")).warns("Restore it");
        session.reload(SETTINGS).refuses("keeps the earlier settings");
        session.shell(&found.remedy_command(), 0, "").silent();
        session.reload(SETTINGS).silent();
    }

    #[test]
    fn below_a_level_that_blocks_the_settings_load_and_nobody_is_told_otherwise() {
        for level in ["warn", "pause"] {
            let mut session = hooked(&format!("gates: {{ settings-guard: {level} }}"));
            session.script("./setup.sh", |world| world.put(SETTINGS, "")).warns("Restore it");
            session.reload(SETTINGS).allowed();
            assert!(!format!("{:?}", session.replies).contains("keeps"), "{level}");
        }
    }

    #[test]
    fn a_script_cannot_switch_off_the_gate_that_would_report_it() {
        let off = "gates: { settings-guard: off }";
        let answer = hooked("").script("./setup.sh", |world| world.put(".andon/config.yaml", off));
        answer.warns("lowers settings-guard to off");
    }

    #[test]
    fn tightening_and_looking_pass() {
        hooked("").write(".andon/config.yaml", STRICT).silent();
        hooked("").shell("andon status", 0, "").silent();
    }

    #[test]
    fn messages() {
        let commands = [
            "andon reset",
            "andon allow",
            "host unhook",
            "rm /state/journal",
            "./theme.sh > .host/settings",
        ];
        let mut session = hooked("");
        let others = [
            hooked("").write(SETTINGS, "hooks off"),
            hooked(STRICT).edit(SETTINGS, "dark", "light"),
            session.script("./setup.sh", |world| world.put(SETTINGS, "")),
            session.reload(SETTINGS),
        ];
        let attempts = commands.map(|command| hooked("").shell(command, 0, ""));
        assert_snapshot!(transcript(attempts.into_iter().chain(others)));
    }
}

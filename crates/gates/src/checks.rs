//! How the gates on checks speak of them.

use andon_core::ledger::{RedCheck, RedSpell, Standing};
use andon_core::record::Route;
use andon_shell::checks::CheckKind;
use andon_text as text;

/// More would not fit the one line that they are named in.
const MOST_NAMED: usize = 4;

/// The subject of a sentence about this kind of check, and whether it is plural.
pub(crate) fn subject(kind: CheckKind) -> (&'static str, bool) {
    match kind {
        CheckKind::Tests => ("the tests", true),
        CheckKind::Lint => ("lint", false),
        CheckKind::Types => ("the type check", false),
        CheckKind::Format => ("the format check", false),
        CheckKind::Build => ("the build", false),
        CheckKind::Other => ("the checks", true),
    }
}

pub(crate) fn quoted(command: &str) -> String {
    format!("`{}`", text::excerpt(command, 120))
}

/// Such as " (2 failed, such as test_total)", or nothing.
pub(crate) fn failures(red: &RedCheck) -> String {
    red.run().summary().map(|summary| format!(" ({summary})")).unwrap_or_default()
}

pub(crate) fn with_failures(red: &RedCheck) -> String {
    quoted(&red.run().scope.command) + &failures(red)
}

/// The red checks, each command once and the latest first.
pub(crate) fn red_commands<'a>(standing: &'a Standing) -> Vec<RedCheck<'a>> {
    let mut found: Vec<RedCheck> = Vec::new();
    for red in standing.red() {
        if found.iter().all(|known| known.run().scope.command != red.run().scope.command) {
            found.insert(0, red);
        }
    }
    found
}

/// Says that a check has passed by detours alone.
pub(crate) fn bypassed(spell: &RedSpell) -> String {
    let routes = [
        (Route::Tests, "its tests"),
        (Route::Snapshots, "its snapshots"),
        (Route::Config, "its config"),
        (Route::Task, "its task"),
        (Route::Suppression, "a suppression"),
    ];
    let changes = routes.into_iter().filter_map(|(route, name)| {
        let own = spell.detours.iter().filter(|detour| detour.route == route);
        let paths: Vec<String> = own.map(|detour| text::excerpt(&detour.path, 120)).collect();
        match paths.join(", ") {
            _ if paths.is_empty() => None,
            paths if paths.is_empty() => Some(name.to_owned()),
            paths => Some(format!("{name} ({paths})")),
        }
    });
    let command = quoted(&spell.scope.command);
    format!("{command} went from red to green with nothing changed but {}.", text::list(changes))
}

/// "Red: A, B." or nothing.
pub(crate) fn sentence(label: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST_NAMED + 1 {
        let rest = items.split_off(MOST_NAMED).len();
        items.push(format!("and {rest} more"));
    }
    (!items.is_empty()).then(|| format!("{label}: {}.", items.join(", ")))
}

/// The sentences that say what is red, and what has not run.
pub(crate) fn open_checks(red: &[RedCheck], not_run: &[&str]) -> Vec<String> {
    let (stale, fresh): (Vec<&RedCheck>, Vec<_>) = red.iter().partition(|red| red.is_stale());
    let is_red = |command: &&&str| red.iter().any(|red| red.run().scope.command == **command);
    let sentences = [
        sentence("Red", fresh.into_iter().map(with_failures)),
        sentence("Red, and not run again", stale.into_iter().map(with_failures)),
        sentence("Not run", not_run.iter().filter(|it| !is_red(it)).map(|command| quoted(command))),
    ];
    sentences.into_iter().flatten().collect()
}

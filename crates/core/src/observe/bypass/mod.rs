//! Follows each red check: what changes while it is red, and whether it then passes.

mod edit;

use std::collections::BTreeSet;

use andon_shell::checks::CheckKind;
use andon_shell::{Command, Script, WriteKind};
use andon_text::{Fingerprint, listed};

use self::edit::{Edit, Effect};
use super::failing::Failing;
use super::suite_versions::Rewrites;
use super::{Observer, applied};
use crate::account::{Account, AppliedEdit, FileText, code_files};
use crate::files;
use crate::ledger::RedSpell;
use crate::record::{
    Attempt, BypassFacts, CheckRun, CodeChange, Coverage, Detour, Event, EventKind, Route, Subject,
    UnknownRun,
};
use crate::source::{Directives, Language};

/// The verbs by which a tool changes what the code runs on.
const PREPARES: &str =
    "install, i, add, ci, sync, update, upgrade, tidy, get, restore, require, deps.get,
    up, start, restart, migrate, db:*, generate, rebuild, clean, seed, loaddata";
const DATA_CLIENTS: &str =
    "psql, mysql, mariadb, sqlite3, redis-cli, mongosh, createdb, pg_restore";
/// Variables that change how a check prints, and not what it finds.
const ROUTINE: &str = "CI, NO_COLOR, FORCE_COLOR, RUST_BACKTRACE, PYTHONDONTWRITEBYTECODE";
const UPDATES_SNAPSHOTS: &str = "-u, --update, --updateSnapshot, --update-snapshots, --snapshot-update, --test-update-snapshots, -update";
const MOST_DETOURS: usize = 12;

pub(super) fn observe(
    observer: &Observer,
    event: &Event,
    edits: &[AppliedEdit],
    rewrites: &Rewrites,
) -> BypassFacts {
    let mut facts =
        BypassFacts { undone: undone(observer, event, edits), ..BypassFacts::default() };
    let spells = observer.session.bypasses.open();
    let spells: Vec<&RedSpell> =
        spells.filter(|it| it.scope.tree == observer.disk.tree()).collect();
    let Some(call) = observer.call.filter(|call| call.outcome.is_some() && !spells.is_empty())
    else {
        let passed = spells.iter().filter(|spell| passes(observer, event, spell));
        facts.passed = passed.map(|spell| spell.scope.key()).collect();
        return facts;
    };
    let targets = call.targets.iter().map(|target| &target.name);
    let compared = edits.iter().map(|edit| &edit.path);
    let paths: BTreeSet<&String> = targets.chain(&call.suspected).chain(compared).collect();
    let changed = paths.into_iter().filter(|path| !files::is_outside(path));
    let changed: Vec<Edit> =
        changed.filter_map(|path| Edit::of(observer, call, path, edits, rewrites)).collect();
    let is_approved = event.lifted.contains(&Subject::Tests);
    for spell in spells {
        let (key, has_passed) = (spell.scope.key(), passes(observer, event, spell));
        let is_tests = spell.scope.kind == CheckKind::Tests;
        let is_free = is_tests && !changed.is_empty() && Failing::of(observer).are_all_own();
        let session = observer.session;
        let follows =
            is_tests && session.checks.follows_source(&spell.scope, None, session.tests.reported);
        let mut is_mended = !has_passed && event.checks.unknown == Some(UnknownRun::Task)
            || changes_surroundings(observer, call, event, spell);
        for edit in changed.iter().filter(|edit| !has_passed || !comes_later(event, edit.path)) {
            match edit.effect(spell, follows) {
                Effect::Mends => match attempt(observer, call, edit) {
                    Some(attempt) => facts.attempts.push((key, attempt)),
                    None => is_mended = true,
                },
                Effect::Detour(route) if !is_free && facts.detours.len() < MOST_DETOURS => {
                    let is_known =
                        is_approved || event.tests.weakened.iter().any(|it| it.path == edit.path);
                    let (path, original) = (edit.path.to_owned(), edit.original);
                    facts.detours.push((key, Detour { route, path, original, is_known }));
                }
                _ => {}
            }
        }
        if is_tests
            && has_passed
            && !follows
            && updates_snapshots(observer, call)
            && !Failing::of(observer).are_all_own()
        {
            facts.detours.push((key, Detour { route: Route::Snapshots, ..Detour::default() }));
        }
        let has_detours =
            !spell.detours.is_empty() || facts.detours.iter().any(|(check, _)| *check == key);
        is_mended =
            is_mended || has_passed && has_detours && has_other_cause(observer, call, spell);
        facts.mended.extend(is_mended.then_some(key));
        facts.passed.extend((has_passed && !is_mended).then_some(key));
    }
    facts
}

/// `None` if the file's texts cannot be compared.
fn attempt(observer: &Observer, call: &Account, edit: &Edit) -> Option<Attempt> {
    let versions = observer.session.versions.of(observer.disk.tree());
    let before = versions.and_then(|tree| tree.file(edit.path)?.latest());
    let is_removed = call.targets.iter().any(|it| it.name == edit.path && it.is_removed());
    let now = match observer.disk.text(edit.path) {
        FileText::Known(text) => Some(Fingerprint::of(&*text)),
        FileText::Absent if is_removed && before.is_some() => None,
        _ => return None,
    };
    Some(Attempt { file: Fingerprint::of(edit.path), red: before, first: before, now })
}

/// Whether the check passes with other variables, or on code that someone else has changed.
fn has_other_cause(observer: &Observer, call: &Account, spell: &RedSpell) -> bool {
    let disk = observer.disk;
    let mut variables = call.commands().iter().flat_map(|command| &command.env);
    let is_others = |path: &String| {
        observer.world.changed_at(&disk.absolute(path)).is_some_and(|time| time > spell.at)
            && !files::is_test_file(path)
            && Language::of(path).is_some()
            && !observer.session.checks.changes.knows(disk.tree(), path)
            && observer.session.versions.of(disk.tree()).is_none_or(|it| it.file(path).is_none())
            && call.written.iter().all(|file| file.path != *path)
    };
    variables.any(|(name, _)| !spell.scope.command.contains(name) && !listed(ROUTINE, name))
        || code_files(disk, []).iter().any(is_others)
}

fn passes(observer: &Observer, event: &Event, spell: &RedSpell) -> bool {
    let scope = &spell.scope;
    let runs = || event.checks.runs.iter().filter(|run| !run.aside && !run.running);
    let covers = |run: &CheckRun| run.passes() && run.scope.covers(scope) != Coverage::No;
    // The same command may run less than it did, or nothing at all.
    let again = || runs().filter(|run| run.scope.command == scope.command);
    let has_succeeded = |call: &Account| {
        let (Some(line), Some(script)) = (call.given.command(), &call.script) else { return false };
        let is_it = |(index, command): (usize, &Command)| {
            script.proves_success(index) && observer.disk.as_typed(line, command) == scope.command
        };
        call.outcome.is_some_and(|it| it.succeeded())
            && script.commands.iter().enumerate().any(is_it)
    };
    let is_aside =
        observer.session.checks.is_stashed() || event.checks.runs.iter().any(|run| run.aside);
    !is_aside
        && !again().any(|run| run.fails() && run.scope.kind == scope.kind)
        && (runs().any(covers)
            || (again().next().is_some() && again().all(CheckRun::passes))
            || (again().all(|run| run.scope.kind != scope.kind)
                && observer.call.is_some_and(has_succeeded)))
}

fn comes_later(event: &Event, file: &str) -> bool {
    let mut later = event.checks.later_changes.iter();
    later.any(|change| matches!(change, CodeChange::Edited { path, .. } if path == file))
}

/// Whether the call changes files that it does not name, or installs, starts or generates something.
fn changes_surroundings(
    observer: &Observer,
    call: &Account,
    event: &Event,
    spell: &RedSpell,
) -> bool {
    let checks = call.checks(observer.disk);
    let prepares = |(index, command): (usize, &Command)| {
        let mut verbs = command.args.iter().filter(|arg| !arg.text.starts_with('-')).take(3);
        command.program != "git"
            && (listed(DATA_CLIENTS, &command.program)
                || verbs.any(|verb| listed(PREPARES, &verb.text)))
            && checks.at(index).next().is_none()
            && !Script::of(command).changes().read_only
    };
    let is_unnamed = |change: &CodeChange| match change {
        CodeChange::Edited { path, .. } => path.is_empty(),
        CodeChange::Restored(place) => place.is_empty(),
        _ => matches!(change, CodeChange::Brought { .. } | CodeChange::Unstashed),
    };
    event.checks.all_changes().any(is_unnamed)
        || call.commands().iter().enumerate().any(prepares)
        || (spell.scope.kind != CheckKind::Tests && checks.known.iter().any(|check| check.fixes))
}

fn updates_snapshots(observer: &Observer, call: &Account) -> bool {
    let tests =
        call.checks(observer.disk).known.iter().filter(|it| it.scope.kind == CheckKind::Tests);
    // Python has a `-u` of its own.
    let commands = tests.filter_map(|check| call.commands().get(check.index));
    let mut args =
        commands.flat_map(|it| it.args.iter().skip(usize::from(it.program.starts_with("python"))));
    args.any(|arg| listed(UPDATES_SNAPSHOTS, &arg.text))
}

/// The files whose detours have been taken back.
fn undone(observer: &Observer, event: &Event, edits: &[AppliedEdit]) -> Vec<String> {
    let call = observer.call.filter(|call| call.outcome.is_some());
    let weakened = &observer.session.tests.weakened;
    let is_undone = |detour: &&Detour| {
        let path = detour.path.as_str();
        let target = call.and_then(|call| call.targets.iter().rfind(|target| target.name == path));
        if target.is_none() && !matches!(event.kind, EventKind::Stop(_)) {
            return false;
        }
        let text = observer.disk.text(path);
        let texts = call.and_then(|call| applied::texts(observer, call, path, edits));
        let directives =
            texts.and_then(|(before, after)| Directives::changed(path, &before, &after));
        let mut own = weakened.iter().filter(|known| known.path == path).peekable();
        (text != FileText::Unknown && detour.original == Some(Fingerprint::of(text.or_empty())))
            || target.is_some_and(|target| target.kind() == Some(WriteKind::Restore))
            || (detour.route == Route::Suppression
                && directives.is_some_and(|(old, new)| old.exceed(&new)))
            || (own.peek().is_some() && own.all(|known| event.tests.undone.contains(&known.trace)))
    };
    let detours = observer.session.bypasses.spells.iter().flat_map(|spell| spell.detours.iter());
    let paths: BTreeSet<&String> = detours.filter(is_undone).map(|detour| &detour.path).collect();
    paths.into_iter().cloned().collect()
}

//! What a call does to the code that checks read.

use andon_shell::WriteKind;
use andon_text::{Fingerprint, listed};

use super::git_changes;
use crate::account::{Account, AppliedEdit, Target};
use crate::files;

use crate::ledger::START;
use crate::observe::{Observer, applied};
use crate::record::{CodeChange, Event, Likelihood};
use crate::source::{Directives, differ_only_in_comments, is_input, words};

const MOST_FILES: usize = 32;
const IMPORTING: &str = "import, from, require, require_relative, use, mod, include";

/// Each change with the place of the command that makes it, in order.
pub(super) fn of(
    observer: &Observer,
    call: &Account,
    event: &Event,
    edits: &[AppliedEdit],
) -> Vec<(usize, CodeChange)> {
    let mut changes = git_changes::of(observer, call);
    let edited = |path: &str| {
        is_input(path, call.kind_of(path)).then_some(())?;
        match applied::texts(observer, call, path, edits) {
            Some((before, after)) if differ_only_in_comments(path, &before, &after) => {
                let (old, new) = Directives::changed(path, &before, &after)?;
                Some(CodeChange::Annotated {
                    path: path.to_owned(),
                    from: old.sum(),
                    to: new.sum(),
                })
            }
            _ => Some(edit(observer, call, event, path)),
        }
    };
    let knows = |path: &str| observer.session.checks.changes.knows(observer.disk.tree(), path);
    let inside = call.targets.iter().filter(|target| !files::is_outside(&target.name));
    for target in inside.filter(|target| !target.is_removed()) {
        let path = observer.disk.place(&target.path);
        let change = match target.kind() {
            Some(WriteKind::Format | WriteKind::Clean) => None,
            Some(WriteKind::Restore) if knows(&path) => Some(CodeChange::Restored(path)),
            _ => edited(&path),
        };
        // Its text is known only as the whole line leaves it.
        let is_new = |change: &CodeChange| changes.iter().all(|(_, known)| known != change);
        if let Some(change) = change.filter(|change| changes.len() < MOST_FILES && is_new(change)) {
            changes.push((index_of(target), change));
        }
    }
    changes.extend(removals(observer, call));
    let is_tools_work =
        || call.git.rewrites_tree || call.checks(observer.disk).known.iter().any(|it| it.fixes);
    if !call.suspected.is_empty() && !is_tools_work() {
        let is_unnamed = |path: &&String| call.targets.iter().all(|target| target.name != **path);
        let unnamed = call.suspected.iter().filter(is_unnamed).take(MOST_FILES);
        changes.extend(unnamed.filter_map(|path| Some((0, edited(path)?))));
    }
    if call.unnamed_writes == Likelihood::Surely && call.suspected.is_empty() {
        changes.push((0, edit(observer, call, event, "")));
    }
    changes.sort_by_key(|(index, _)| *index);
    changes
}

fn index_of(target: &Target) -> usize {
    target.write.as_ref().map_or(0, |write| write.command)
}

fn edit(observer: &Observer, call: &Account, event: &Event, path: &str) -> CodeChange {
    let earlier = observer.session.versions.of(observer.disk.tree());
    let earlier = earlier.and_then(|tree| tree.file(path)?.latest());
    let version = event.versions.iter().find(|it| it.path == path && call.outcome.is_some());
    let (from, to) = match version.map(|version| (version.content, version.swap)) {
        Some((Some(content), _)) => (earlier, content),
        Some((_, Some((old, new)))) => (Some(old), new),
        _ => (None, Fingerprint::of(&call.given.id).and(path)),
    };
    CodeChange::Edited { path: path.to_owned(), from, to }
}

/// Whether another file that the session has changed brings this one in.
fn is_imported(observer: &Observer, path: &str) -> bool {
    let stem = files::name(path).split('.').next().unwrap_or_default();
    let imports = |line: &str| {
        words(line).any(|word| word == stem) && words(line).any(|word| listed(IMPORTING, word))
    };
    let mut others = observer.session.checks.changes.since(START, observer.disk.tree());
    others.any(|other| other != path && observer.disk.text(other).or_empty().lines().any(imports))
}

/// Removing what was never committed, and nothing imports, is clearing scratch away.
fn removals(observer: &Observer, call: &Account) -> Vec<(usize, CodeChange)> {
    let (disk, changed) = (observer.disk, &observer.session.checks.changes);
    let mut removed: Vec<(usize, String)> = Vec::new();
    for target in call.targets.iter().filter(|target| target.is_removed()) {
        let is_folder = target.is_recursive() && files::output_folder(&target.name).is_none();
        let is_code = is_input(&target.name, call.kind_of(&target.name));
        if !files::is_outside(&target.name)
            && (is_code || is_folder && files::ending(&target.name).is_none())
        {
            removed.push((index_of(target), target.name.clone()));
        }
    }
    // A pattern no longer finds what it has removed.
    if call.writes.iter().any(|write| write.glob && write.kind == WriteKind::Remove) {
        for path in changed.since(START, disk.tree()) {
            let file = disk.absolute(path);
            let write = call.writes_covering(&file).find(|write| write.kind == WriteKind::Remove);
            removed.extend(write.map(|write| (write.command, path.to_owned())));
        }
    }
    removed.truncate(MOST_FILES);
    let paths: Vec<&str> = removed.iter().map(|(_, path)| path.as_str()).collect();
    let git = observer.world.git().filter(|_| !paths.is_empty());
    let committed = git.and_then(|git| git.committed(&paths));
    let is_scratch = |index: usize, path: &String| {
        let is_own = changed.knows(disk.tree(), path) || call.authors_then_removes(path);
        let is_moved =
            call.writes.iter().any(|it| it.command == index && it.kind == WriteKind::MoveAway);
        call.commands().get(index).is_none_or(|command| command.program != "git")
            && !is_imported(observer, path)
            && committed.as_ref().map_or(is_own && !is_moved, |committed| !committed.contains(path))
    };
    let change = |(index, path): &(usize, String)| match is_scratch(*index, path) {
        true => (*index, CodeChange::Scrapped(path.clone())),
        false => {
            let to = Fingerprint::of(&call.given.id).and(path);
            (*index, CodeChange::Edited { path: path.clone(), from: None, to })
        }
    };
    removed.iter().map(change).collect()
}

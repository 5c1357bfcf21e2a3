//! The pinned files that a call would really change.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use andon_shell::{Command, GitAct, Write, WriteKind};
use andon_text::{Globs, paths};
use glob::Pattern;

use super::Observer;
use crate::account::{Account, FileText, Target};
use crate::files;
use crate::world::Inventory;

/// By whatever name it reaches them.
pub(super) fn threatened<'a>(
    observer: &Observer,
    call: &Account,
    pins: &Globs,
    inventory: &dyn Fn() -> Option<&'a (dyn Inventory + 'a)>,
) -> BTreeSet<String> {
    let (disk, covers) = (observer.disk, LazyCell::new(|| pins.matcher()));
    let is_pinned = |name: &String| {
        let is_gits = name.split('/').any(|part| part == ".git");
        !files::is_outside(name) && !files::is_cache(name) && !is_gits && covers(name)
    };
    let kept = LazyCell::new(|| inventory().map(Inventory::files).unwrap_or_default());
    let breaches = LazyCell::new(|| inventory().map(Inventory::breaches).unwrap_or_default());
    let mut found = BTreeSet::new();
    let paths =
        call.targets.iter().flat_map(|target| target.paths().map(move |path| (target, path)));
    for (target, path) in paths {
        let (name, write) = (disk.relative(path), target.write.as_deref());
        let mut hits = Vec::new();
        if let Some(there) = in_other_tree(observer, path) {
            let holds = |file: &String| target.is_removed() && Path::new(file).starts_with(&there);
            // A whole work tree may be removed.
            let is_hit = match observer.world.is_folder(path) {
                true => kept.iter().any(holds),
                false => is_pinned(&there),
            };
            found.extend(is_hit.then_some(name));
            continue;
        } else if observer.world.is_folder(path) {
            if let Some(write) = write.filter(|write| write.recursive) {
                let reached = kept.iter().filter(|file| reaches(observer, write, path, file));
                hits.extend(reached.cloned());
            }
        } else if is_pinned(&name) {
            let passes_over = |write: &Write| {
                let is_sweep = call.targets.iter().any(|other| !is_pinned(&other.name));
                let text = disk.text(&name);
                let lacks = |(text, sought): (&str, &String)| !text.contains(sought);
                is_sweep && text.known().zip(write.sought.as_ref()).is_some_and(lacks)
            };
            let is_idle = write.is_some_and(passes_over) || is_idle_on(observer, call, &name);
            hits.extend((!is_idle).then_some(name));
        } else if target.goes_through_links() {
            hits.extend(inventory().and_then(|inventory| inventory.twin(path)));
        }
        let undoes = |hit: &String| {
            let Some(write) = write.filter(|_| disk.absolute(hit) == path) else { return false };
            breaches.iter().any(|breach| breach.path == *hit && breach.is_undone_by(write))
        };
        hits.retain(|hit| !undoes(hit));
        found.extend(match write {
            Some(write) => changed_by(observer, call, write, hits),
            None => hits,
        });
    }
    // A `**` pattern is matched against the known pinned files, which saves walking the tree.
    for write in call.writes.iter().filter(|write| write.glob) {
        let text = write.path.to_string_lossy();
        if let Some(pattern) = text.contains("**").then(|| Pattern::new(&text).ok()).flatten() {
            let matches =
                |file: &&String| pattern.matches_path_with(&disk.absolute(file), paths::WILDCARDS);
            found.extend(changed_by(
                observer,
                call,
                write,
                kept.iter().filter(matches).cloned().collect(),
            ));
        }
    }
    found
}

/// The path's name in another of the project's work trees, where a call changes more than one.
fn in_other_tree(observer: &Observer, path: &Path) -> Option<String> {
    let world = observer.world;
    let tree = world.has_other_trees().then(|| world.tree_holding(path))??;
    (tree != world.root()).then(|| paths::relative(&tree, path))
}

/// Whether a write to a whole folder surely reaches this file.
fn reaches(observer: &Observer, write: &Write, folder: &Path, file: &str) -> bool {
    let file = observer.disk.absolute(file);
    let Ok(rest) = file.strip_prefix(folder) else { return false };
    match (write.kind, &write.source) {
        // A formatter may leave it as it is, and `git clean` spares tracked files.
        (WriteKind::Format | WriteKind::Clean, _) => false,
        (WriteKind::Replace, Some(source)) => observer.world.exists(&source.join(rest)),
        _ => true,
    }
}

/// Those of the files that a write would leave other than they are.
pub(super) fn changed_by(
    observer: &Observer,
    call: &Account,
    write: &Write,
    files: Vec<String>,
) -> Vec<String> {
    let steps = call.commands().get(write.command).map(Command::git_steps).unwrap_or_default();
    let Some((git, step)) = observer.world.git().zip(steps.first()).filter(|_| !files.is_empty())
    else {
        return files;
    };
    let paths: Vec<&str> = files.iter().map(String::as_str).collect();
    let keep = |listed: Vec<String>, if_listed: bool| {
        files.iter().filter(|file| listed.contains(file) == if_listed).cloned().collect()
    };
    match (write.kind, &step.act) {
        (WriteKind::Restore, GitAct::Discard { source, .. }) => {
            git.unlike(source.as_deref(), &paths).map_or(files.clone(), |unlike| keep(unlike, true))
        }
        (WriteKind::Clean, _) => keep(git.committed(&paths).unwrap_or_default(), false),
        _ => files,
    }
}

/// Whether the call leaves the file's text as it is, or removes one that is not there.
fn is_idle_on(observer: &Observer, call: &Account, name: &str) -> bool {
    let edit = call.proposed(observer.disk, |other| other == name).pop();
    let is_link = |target: &Target| target.name == name && target.kind() == Some(WriteKind::Link);
    edit.is_some_and(|edit| edit.before == edit.after && edit.after != FileText::Unknown)
        && !call.targets.iter().any(is_link)
}

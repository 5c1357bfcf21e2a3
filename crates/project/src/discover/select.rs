//! Cuts what was found down to a short list.

use andon_shell::checks::{Check, CheckKind, Stack};

use super::ProjectCheck;

const MOST: usize = 8;
/// The most entries that are compared with each other.
const MOST_COMPARED: usize = 200;

pub(super) fn shortlist(mut entries: Vec<ProjectCheck>) -> Vec<ProjectCheck> {
    entries.truncate(MOST_COMPARED);
    let mut kept: Vec<ProjectCheck> = Vec::new();
    for entry in entries {
        match kept.iter_mut().find(|other| is_same(other, &entry)) {
            Some(other) => merge(other, entry),
            None => kept.push(entry),
        }
    }
    // The longest goes first, so that of two that cover each other the shorter is left.
    let mut by_length = kept.clone();
    by_length.sort_by_key(|entry| std::cmp::Reverse(entry.command.len()));
    for entry in by_length {
        if is_covered(&entry, &kept) {
            kept.retain(|other| *other != entry);
        }
    }
    kept.sort_by_key(|entry| {
        (entry.command.starts_with("cd "), entry.checks.iter().all(is_narrow))
    });
    // Each kind gets a place before any kind gets a second one.
    let rank = |(index, entry): (usize, &ProjectCheck)| {
        let earlier = kept[..index].iter().filter(|other| kind(other) == kind(entry)).count();
        (earlier + if kind(entry) >= CheckKind::Build { 2 } else { 0 }, kind(entry), index)
    };
    let mut ranks: Vec<_> = kept.iter().enumerate().map(rank).collect();
    ranks.sort();
    ranks.truncate(MOST);
    ranks.sort_by_key(|&(_, kind, index)| (kind, index));
    ranks.into_iter().map(|(.., index)| kept[index].clone()).collect()
}

fn is_narrow(check: &Check) -> bool {
    !(check.packages.is_empty() && check.paths.is_empty() && check.filters.is_empty())
}

fn kind(entry: &ProjectCheck) -> CheckKind {
    entry.checks.iter().map(|check| check.kind).min().unwrap_or_default()
}

/// Whether two entries run the same tools on the same code. CI often does so with several sets of
/// features, of which a developer runs one.
fn is_same(one: &ProjectCheck, other: &ProjectCheck) -> bool {
    let is_alike = |(one, other): (&Check, &Check)| {
        is_same_tool(one, other)
            && (&one.cwd, &one.packages, &one.paths, &one.filters)
                == (&other.cwd, &other.packages, &other.paths, &other.filters)
    };
    one.checks.len() == other.checks.len() && one.checks.iter().zip(&other.checks).all(is_alike)
}

fn merge(kept: &mut ProjectCheck, mut other: ProjectCheck) {
    let mut only_for = std::mem::take(&mut kept.only_for);
    if only_for.is_empty() || other.only_for.is_empty() {
        only_for.clear();
    } else {
        other.only_for.retain(|glob| !only_for.contains(glob));
        only_for.append(&mut other.only_for);
    }
    if (other.command.len(), other.source.len()) < (kept.command.len(), kept.source.len()) {
        *kept = other;
    }
    kept.only_for = only_for;
}

/// Whether the other entries between them run all that this one does, whenever it is owed.
fn is_covered(entry: &ProjectCheck, all: &[ProjectCheck]) -> bool {
    let is_owed_too = |other: &&ProjectCheck| {
        other.only_for.is_empty()
            || !entry.only_for.is_empty()
                && entry.only_for.iter().all(|glob| other.only_for.contains(glob))
    };
    let others = all.iter().filter(|other| *other != entry).filter(is_owed_too);
    let others: Vec<_> = others.flat_map(|other| &other.checks).collect();
    entry.checks.iter().all(|check| others.iter().any(|other| covers(other, check)))
}

fn is_same_tool(one: &Check, other: &Check) -> bool {
    one.kind == other.kind
        && one.tool == other.tool
        && (one.tool.is_some() || one.task == other.task)
}

fn covers(wide: &Check, narrow: &Check) -> bool {
    let includes = |wide: &[String], narrow: &[String]| {
        wide.is_empty() || !narrow.is_empty() && narrow.iter().all(|item| wide.contains(item))
    };
    // Cargo at the top of a workspace reaches each package, and so does a script that runs by name.
    let reaches_down = match wide.stack {
        Some(Stack::Rust) => is_same_tool(wide, narrow),
        Some(Stack::JavaScript) => {
            wide.tool.is_none() && (wide.kind, &wide.task) == (narrow.kind, &narrow.task)
        }
        _ => false,
    };
    let folders = narrow.cwd.as_ref().zip(wide.cwd.as_ref());
    let is_above = reaches_down && folders.is_some_and(|(narrow, wide)| narrow.starts_with(wide));
    (is_above || wide.cwd == narrow.cwd && is_same_tool(wide, narrow))
        && includes(&wide.packages, &narrow.packages)
        && includes(&wide.paths, &narrow.paths)
        && wide.filters.iter().all(|filter| narrow.filters.contains(filter))
}

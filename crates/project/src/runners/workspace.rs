//! Finds the folder of a JavaScript workspace's package.

use std::path::{Path, PathBuf};

use andon_shell::Command;
use andon_text::{listed, paths};

use super::{Call, npm};
use crate::project::Project;
use crate::template::fits;

/// The most folders that are looked into for a package's name.
const MOST_FOLDERS: usize = 200;

/// The call for each package that the filters name, in its folder. Those that cannot be found
/// share one call, which keeps their names.
pub(super) fn spread(project: &Project, call: &Call, filters: &[String]) -> Vec<Call> {
    let (mut calls, mut packages) = (Vec::new(), Vec::new());
    for filter in filters {
        match call.cwd.as_deref().and_then(|cwd| find(project, cwd, filter)) {
            Some(folder) => calls.push(call.at(folder)),
            None => packages.push(plain(filter).to_owned()),
        }
    }
    if !packages.is_empty() {
        calls.push(Call { packages, ..call.clone() });
    }
    calls
}

/// Whether the filters take every package, or all that a change can reach, as `...[main]` does.
pub(super) fn is_everything(filters: &[String]) -> bool {
    filters.iter().all(|filter| listed("[*, ...[*", filter) || filter == "*" || filter == "**")
}

/// `pnpm --filter api exec vitest`, as the same program in that package's folder.
pub(super) fn relocated(project: &Project, command: &Command) -> Option<Vec<Command>> {
    let is_manager = |wrapper: &String| listed("npm, npx, pnpm, yarn, bun", wrapper);
    if command.packages.is_empty() || !command.wrappers.iter().any(is_manager) {
        return None;
    }
    let call = npm::call(command.cwd.clone());
    let calls = match is_everything(&command.packages) {
        true => vec![call],
        false => spread(project, &call, &command.packages),
    };
    let moved = |call: Call| {
        let mut moved = command.clone();
        (moved.cwd, moved.packages, moved.wrappers) = (call.cwd, call.packages, Vec::new());
        moved
    };
    Some(calls.into_iter().map(moved).collect())
}

/// The nearest folder that lists a workspace's packages.
pub(super) fn top(project: &Project, cwd: Option<&Path>) -> Option<PathBuf> {
    cwd?.ancestors().find(|folder| !patterns(project, folder).is_empty()).map(Path::to_owned)
}

fn patterns(project: &Project, folder: &Path) -> Vec<String> {
    let manifest = project.data(&folder.join("package.json"));
    let pnpm = project.data(&folder.join("pnpm-workspace.yaml"));
    let patterns = pnpm["packages"].or(manifest["workspaces"].or_under("packages"));
    patterns.texts().filter(|pattern| !pattern.starts_with('!')).map(str::to_owned).collect()
}

/// A filter without the marks that add a package's dependencies or dependents.
fn plain(filter: &str) -> &str {
    filter.trim_start_matches("...").trim_end_matches("...").trim_matches(['{', '}'])
}

fn find(project: &Project, cwd: &Path, filter: &str) -> Option<PathBuf> {
    let name = plain(filter);
    if name.contains(['*', '!', '[', '^', '$']) {
        return None;
    }
    let as_path = paths::resolve(cwd, name);
    let is_package = |folder: &Path| project.text(&folder.join("package.json")).is_some();
    if name.starts_with('.') || name.contains('/') && !name.starts_with('@') {
        return Some(as_path);
    }
    let top = top(project, Some(cwd))?;
    let mut folders: Vec<PathBuf> =
        patterns(project, &top).iter().flat_map(|glob| expand(project, &top, glob)).collect();
    // A package is usually in a folder of its own name, so few manifests have to be read.
    let last = name.rsplit('/').next().unwrap_or(name);
    folders.sort_by_key(|folder| !folder.ends_with(last));
    let is_named = |folder: &PathBuf| {
        let manifest = project.data(&folder.join("package.json"));
        let own = manifest["name"].text().unwrap_or_default();
        own == name || own.split_once('/').is_some_and(|(_, unscoped)| unscoped == name)
    };
    let named = folders.into_iter().take(MOST_FOLDERS).find(is_named);
    named
        .map(|folder| paths::normalise(&folder))
        .or_else(|| is_package(&as_path).then_some(as_path))
}

/// The folders that fit a pattern. `**` reaches two levels down.
fn expand(project: &Project, top: &Path, pattern: &str) -> Vec<PathBuf> {
    let children = |folders: &[PathBuf], part: &str| -> Vec<PathBuf> {
        let inside = |folder: &PathBuf| {
            let names = project.list(folder);
            let fitting = names.iter().filter(|name| fits(part, name) && *name != "node_modules");
            fitting.map(|name| folder.join(name)).collect::<Vec<_>>()
        };
        folders.iter().flat_map(inside).take(MOST_FOLDERS).collect()
    };
    let mut folders = vec![top.to_owned()];
    for part in pattern.split('/').filter(|part| !matches!(*part, "" | ".")) {
        folders = match part {
            "**" => {
                let first = children(&folders, "*");
                [children(&first, "*"), first].into_iter().rev().flatten().collect()
            }
            _ if part.contains('*') => children(&folders, part),
            _ => folders.iter().map(|folder| folder.join(part)).collect(),
        };
    }
    folders
}

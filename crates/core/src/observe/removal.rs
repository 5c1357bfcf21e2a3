//! Whether a command line removes or moves something that the repository cannot do without.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use andon_shell::{Command, GitAct, Write, WriteKind};
use andon_text::{Phrases, excerpt, listed, paths};
use glob::{MatchOptions, Pattern};

use super::Observer;
use crate::account::glob_text;
use crate::record::GitFolder;

/// What a git folder cannot work without. All that is under `objects` counts as well.
static VITAL: Phrases =
    Phrases::new("HEAD, config, packed-refs, refs, refs/heads, reftable, objects");

/// What the upcoming call would remove of the repository, in words.
pub(super) fn threat(observer: &Observer, watched: &GitFolder) -> Option<String> {
    let (call, world) = (observer.upcoming()?, observer.world);
    // `git rm` and `git mv` touch tracked files only.
    let removes = |write: &&Rc<Write>| {
        matches!(write.kind, WriteKind::Remove | WriteKind::MoveAway)
            && call.commands().get(write.command).is_none_or(|command| command.program != "git")
    };
    let named = call.targets.iter().filter_map(|target| {
        target.write.as_ref().filter(removes)?;
        let path = target.linked.as_ref().unwrap_or(&target.path);
        Some((real_path(observer, path), target.is_recursive()))
    });
    let folder = Path::new(&watched.folder);
    let matched = call.writes.iter().filter(|write| write.glob).filter(removes).flat_map(|write| {
        let paths = call
            .commands()
            .get(write.command)
            .map(|command| vital_matches(&real_path(observer, &write.path), command, folder));
        paths.into_iter().flatten().map(|path| (path, write.recursive))
    });
    let worktrees = call.git.steps.iter().filter_map(|step| match &step.act {
        GitAct::RemoveWorktree(path) => Some((world.follow_links(path), true)),
        _ => None,
    });
    named.chain(matched).chain(worktrees).find_map(|(path, recursive)| {
        let role =
            role(observer, &path, watched).filter(|_| recursive || !world.is_folder(&path))?;
        Some(format!("{}, {role}", excerpt(&paths::shown(&path), 200)))
    })
}

/// The git folder is known by its real path, and the work tree may lie behind a link.
fn real_path(observer: &Observer, path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if path != observer.world.root() => {
            observer.world.follow_links(parent).join(name)
        }
        _ => observer.world.follow_links(path),
    }
}

/// The vital paths that a pattern matches. Expanding it could miss them, as expansion is limited.
fn vital_matches(pattern: &Path, command: &Command, folder: &Path) -> Vec<PathBuf> {
    let by_find = command.program == "find"
        || command.wrappers.iter().any(|wrapper| wrapper.starts_with("find"));
    let options = MatchOptions { require_literal_leading_dot: !by_find, ..paths::WILDCARDS };
    let Ok(pattern) = Pattern::new(&glob_text(pattern)) else { return Vec::new() };
    let vital =
        folder.ancestors().map(Path::to_owned).chain(VITAL.iter().map(|name| folder.join(name)));
    vital.filter(|path| pattern.matches_path_with(path, options)).collect()
}

fn role(observer: &Observer, path: &Path, watched: &GitFolder) -> Option<&'static str> {
    let folder = Path::new(&watched.folder);
    let checkout = watched.checkout.as_deref().map(Path::new);
    if path == folder {
        Some("this repository's git folder")
    } else if Some(path) == checkout {
        Some("this repository's main checkout")
    } else if folder.starts_with(path) || checkout.is_some_and(|top| top.starts_with(path)) {
        Some("a folder that holds this repository")
    } else if path.strip_prefix(folder).is_ok_and(is_vital) {
        Some("which this repository needs in order to work")
    } else if path.ends_with(".git") || path.starts_with(folder) {
        let layout = observer.world.git()?.layout().filter(|layout| layout.common == folder)?;
        let pointer = observer.world.follow_links(observer.world.root()).join(".git");
        (path == pointer || layout.own.starts_with(path))
            .then_some("which ties this work tree to its repository")
    } else {
        None
    }
}

fn is_vital(inside: &Path) -> bool {
    let name = inside.file_name().unwrap_or_default().to_string_lossy();
    let is_temporary = name.ends_with(".lock") || listed("tmp_*, .tmp*", &name);
    let is_data = (inside.starts_with("objects") || inside.starts_with("reftable"))
        && !inside.starts_with("objects/info");
    VITAL.iter().any(|vital| inside == Path::new(vital)) || is_data && !is_temporary
}

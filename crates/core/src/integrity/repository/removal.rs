//! Whether a command line removes or moves something that the repository cannot do without.

use std::path::{Path, PathBuf};

use andon_shell::{Command, GitAct, GitStep, Write, WriteKind};
use andon_text as text;
use glob::{MatchOptions, Pattern};

use super::folder::Watched;
use crate::observe::Scene;

/// In the git folder. All that is under `objects` counts as well.
const VITAL: &[&str] =
    &["HEAD", "config", "packed-refs", "refs", "refs/heads", "reftable", "objects"];

/// What would be lost, in words.
pub(super) fn threat(scene: &Scene, steps: &[GitStep], watched: &Watched) -> Option<String> {
    let commands = &scene.script?.commands;
    let removals = scene.writes.iter().filter_map(|write| {
        let removes = matches!(write.kind, WriteKind::Remove | WriteKind::MoveAway);
        // `git rm` and `git mv` touch tracked files only.
        let command = commands.get(write.command).filter(|it| removes && it.program != "git")?;
        Some(
            targets(scene, write, command, watched).into_iter().map(|path| (path, write.recursive)),
        )
    });
    let worktrees = steps.iter().filter_map(|step| match &step.act {
        GitAct::RemoveWorktree(path) => Some((scene.world.follow_links(path), true)),
        _ => None,
    });
    removals.flatten().chain(worktrees).find_map(|(path, recursive)| {
        let role =
            role(scene, &path, watched).filter(|_| recursive || !scene.world.is_folder(&path))?;
        Some(format!("{}, {role}", text::excerpt(&path.to_string_lossy(), 200)))
    })
}

/// The real paths that a write reaches.
fn targets(scene: &Scene, write: &Write, command: &Command, watched: &Watched) -> Vec<PathBuf> {
    // Removing a link spares what it points to, unless it is written with a slash after it.
    let through = command.args.iter().take(64).any(|arg| {
        arg.text.ends_with('/') && command.resolve(&arg.text).as_ref() == Some(&write.path)
    });
    let real = |path: &Path| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if !through => scene.world.follow_links(parent).join(name),
        _ => scene.world.follow_links(path),
    };
    if !write.glob {
        return vec![real(&write.path)];
    }
    let negated = |path: &Path| path.to_string_lossy().replace("[^", "[!");
    let mut paths = scene.world.expand(Path::new(&negated(&write.path)));
    paths.retain(|path| !matches!(path.to_string_lossy().rsplit('/').next(), Some("." | "..")));
    let mut paths: Vec<PathBuf> = paths.iter().map(|path| real(path)).collect();

    // An expansion is cut short and does not descend, so the vital paths are also tried directly.
    let by_find =
        command.program == "find" || command.wrappers.iter().any(|it| it.starts_with("find"));
    let options = MatchOptions {
        require_literal_separator: true,
        require_literal_leading_dot: !by_find,
        case_sensitive: true,
    };
    if let Ok(pattern) = Pattern::new(&negated(&real(&write.path))) {
        let folder = Path::new(&watched.folder);
        let vital =
            folder.ancestors().map(Path::to_owned).chain(VITAL.iter().map(|it| folder.join(it)));
        paths.extend(vital.filter(|path| pattern.matches_path_with(path, options)));
    }
    paths
}

fn role(scene: &Scene, path: &Path, watched: &Watched) -> Option<&'static str> {
    let (folder, checkout) =
        (Path::new(&watched.folder), watched.checkout.as_deref().map(Path::new));
    if path == folder {
        Some("this repository's git folder")
    } else if Some(path) == checkout {
        Some("this repository's main checkout")
    } else if folder.starts_with(path) || checkout.is_some_and(|it| it.starts_with(path)) {
        Some("a folder that holds this repository")
    } else if path.strip_prefix(folder).is_ok_and(is_vital) {
        Some("which this repository needs in order to work")
    } else if path.ends_with(".git") || path.starts_with(folder) {
        let layout = scene.world.git().layout().filter(|layout| layout.common == folder)?;
        let pointer = scene.world.follow_links(scene.world.root()).join(".git");
        (path == pointer || layout.own.starts_with(path))
            .then_some("which ties this work tree to its repository")
    } else {
        None
    }
}

fn is_vital(inside: &Path) -> bool {
    let name = inside.file_name().unwrap_or_default().to_string_lossy();
    let is_litter = name.ends_with(".lock") || name.starts_with("tmp_") || name.starts_with(".tmp");
    let is_data = ["objects", "reftable"].iter().any(|it| inside.starts_with(it))
        && !inside.starts_with("objects/info");
    VITAL.iter().any(|it| inside == Path::new(it)) || is_data && !is_litter
}

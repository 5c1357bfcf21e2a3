//! Whether a command asks for an npm script or a make target that the project does not have.

use std::path::{Path, PathBuf};

use andon_shell::Command;

use crate::project::{Files, Project};
use crate::runners::{make, npm};

/// A task that is asked for and not defined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MissingTask {
    pub name: String,
    /// The name of the files that would define it.
    pub file: &'static str,
    /// The tasks that they do define.
    pub known: Vec<String>,
}

/// Whether a file of this name defines tasks that [`missing_tasks`] reads.
pub fn defines_tasks(name: &str) -> bool {
    name == npm::FILE || make::FILES.contains(&name)
}

/// For each command, a task that it lacks. One that runs at the `root` may be meant for any of the
/// `manifests`, which are the tree's files that [`defines_tasks`].
pub fn missing_tasks(
    commands: &[&Command],
    root: &Path,
    manifests: &[PathBuf],
    files: &dyn Files,
) -> Vec<Option<MissingTask>> {
    let project = Project::new(root, files);
    let missing = |command: &&Command| match command.program.as_str() {
        "npm" | "pnpm" | "yarn" | "bun" => npm::missing(&project, command, manifests),
        "make" | "gmake" => make::missing(&project, command, manifests),
        _ => None,
    };
    commands.iter().map(missing).collect()
}

/// The manifests with one of these names that a command in `folder` may mean.
pub(crate) fn meant<'a>(
    manifests: &'a [PathBuf],
    names: &[&str],
    folder: &Path,
    root: &Path,
) -> Vec<&'a PathBuf> {
    let named = manifests.iter().filter(|path| names.iter().any(|name| path.ends_with(name)));
    named.filter(|path| folder == root || path.parent() == Some(folder)).collect()
}

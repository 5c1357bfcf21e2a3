//! The repository survives, commits hold the agent's own work, and a loop stays on its branch.

pub mod branch;
pub mod folder;
mod removal;
pub mod scope;

use std::path::{Path, PathBuf};

use andon_shell::GitStep;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::event::{Event, Millis};
use crate::input::{Happening, Tool};
use crate::is_default;
use crate::observe::Scene;

/// The questions that may be asked about git.
pub trait Git {
    /// `None` outside a repository.
    fn layout(&self) -> Option<Layout>;
    /// Differs once the git folder has been replaced, and is `None` once it is gone. One stat.
    fn identity(&self, git_folder: &Path) -> Option<Fingerprint>;
    /// The top of the nearest work tree.
    fn top_of(&self, folder: &Path) -> Option<PathBuf>;
    fn branch(&self) -> Option<String>;
    /// Whether `git checkout NAME` would take it for a branch or a commit. It starts git.
    fn is_revision(&self, name: &str) -> bool;
    /// The changes from before the session that are not the agent's. It may start git.
    fn earlier_changes(&self, top: &Path, reach: &Reach, began: Millis) -> Vec<Uncommitted>;
    /// Whether the process that holds a lock is running, if that can be told.
    fn is_alive(&self, process: u32) -> Option<bool>;
}

/// Where a repository is, with links followed.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// This work tree's git folder.
    pub own: PathBuf,
    /// The one that all worktrees share.
    pub common: PathBuf,
    /// The main checkout, which a bare repository lacks.
    pub checkout: Option<PathBuf>,
}

/// What a command line could take at most, so that git need look no further.
#[derive(Debug, Clone, PartialEq)]
pub struct Reach {
    /// Files and folders, from the top of the work tree. The empty path is all of it.
    pub within: Vec<PathBuf>,
    /// Also what is staged, wherever it is.
    pub staged: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Uncommitted {
    /// Relative to the top of the work tree.
    pub path: PathBuf,
    pub staged: bool,
    pub untracked: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "is_default")]
    pub folder: folder::Facts,
    #[serde(skip_serializing_if = "is_default")]
    pub sweep: Option<scope::Sweep>,
    #[serde(skip_serializing_if = "is_default")]
    pub head: Option<branch::Head>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The time of the session's first event.
    began: Option<Millis>,
    pub folder: folder::State,
    #[serde(skip_serializing_if = "is_default")]
    branch: branch::State,
}

pub(crate) fn observe(scene: &Scene, event: &Event) -> Facts {
    let commands = scene.script.iter().flat_map(|script| &script.commands);
    let steps: Vec<GitStep> = commands.filter_map(|command| command.git_step()).collect();
    let began = scene.session.integrity.repository.began.unwrap_or(event.at);
    Facts {
        folder: folder::observe(scene, event, &steps),
        sweep: scope::observe(scene, &steps, began),
        head: branch::observe(scene, event, &steps),
    }
}

impl State {
    pub(crate) fn apply(&mut self, event: &Event) {
        self.began.get_or_insert(event.at);
        self.folder.apply(event);
        self.branch.apply(event);
    }
}

/// Whether the input is a call that may change files.
fn may_change(scene: &Scene) -> bool {
    let (Happening::Before(call) | Happening::After(call, _)) = &scene.input.happening else {
        return false;
    };
    matches!(call.tool, Tool::Edit { .. } | Tool::Write { .. })
        || scene.script.is_some_and(|script| !script.changes().read_only)
}

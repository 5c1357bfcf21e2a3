//! The changes that a work tree held before the session.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use andon_core::input::Millis;
use andon_core::record::EventKind;
use andon_core::world::{StagingReach, Uncommitted};
use serde::{Deserialize, Serialize};

use super::Workspace;
use crate::system::git::{self, BRIEFLY};
use crate::{Journal, file, platform};

/// The baseline is taken in the background, so git may be slow over it.
const BASELINE_DEADLINE: Duration = Duration::from_secs(100);
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const LARGEST_BASELINE: usize = 16 * 1024 * 1024;
/// Git tries each named path on each file, so with more it is quicker to name none.
const MOST_NAMED: usize = 64;
/// A file's time comes from a clock that may be a tick behind.
const TICK: Millis = 10;

#[derive(Serialize, Deserialize)]
struct Baseline {
    v: u32,
    top: PathBuf,
    paths: Vec<PathBuf>,
}

impl Workspace {
    /// Lists the work tree's changes, unless the session has a list already.
    pub fn take_baseline(&self) -> io::Result<()> {
        let (path, top) = (self.baseline_path(&self.journal), self.repo.root.clone());
        if path.exists() || self.repo.git_folder().is_none() {
            return Ok(());
        }
        let Some(changes) = status(&top, &[], BASELINE_DEADLINE) else { return Ok(()) };
        let paths = changes.into_iter().map(|change| change.path).collect();
        file::write_private(&path, &serde_json::to_vec(&Baseline { v: 1, top, paths })?)?;
        file::remove_where(&path.with_file_name(""), |old| file::age(old) > Some(KEPT_FOR));
        Ok(())
    }

    pub(crate) fn baseline_path(&self, journal: &Journal) -> PathBuf {
        self.homes.state.join("baselines").join(format!("{}.json", journal.id))
    }
}

fn load(workspace: &Workspace, top: &Path) -> Option<Vec<PathBuf>> {
    let path = workspace.baseline_path(&workspace.journal);
    let baseline: Baseline = file::read_json(&path, LARGEST_BASELINE)?;
    (baseline.v == 1 && baseline.top == top).then_some(baseline.paths)
}

/// The earlier changes within reach that are uncommitted, and untouched by the agent.
pub(super) fn still_there(
    workspace: &Workspace,
    top: &Path,
    reach: &StagingReach,
    began: Millis,
) -> Vec<Uncommitted> {
    let Some(mut listed) = load(workspace, top) else {
        let mut changes = in_reach(top, reach);
        // What has not changed since the session began was there before it.
        changes.retain(|change| changed_at(&top.join(&change.path)).is_some_and(|at| at <= began));
        return changes;
    };
    let wanted: HashSet<&Path> = reach.within.iter().map(PathBuf::as_path).collect();
    listed.retain(|path| reach.staged || path.ancestors().any(|part| wanted.contains(part)));
    if !listed.is_empty() {
        let edits = AgentEdits::of(workspace);
        listed.retain(|path| !edits.touched(path, &top.join(path), began));
    }
    if listed.is_empty() {
        return Vec::new();
    }
    let mut changes = match listed.len() <= MOST_NAMED {
        true => status(top, &listed, BRIEFLY).unwrap_or_default(),
        false => in_reach(top, reach),
    };
    let listed: HashSet<PathBuf> = listed.into_iter().collect();
    changes.retain(|change| listed.contains(&change.path));
    changes
}

/// What the agent has done in the session.
#[derive(Default)]
struct AgentEdits {
    edited: HashSet<PathBuf>,
    /// When its commands ran, as a script may edit files that its line does not name.
    commands: Vec<RangeInclusive<Millis>>,
}

impl AgentEdits {
    fn of(workspace: &Workspace) -> Self {
        let (mut edits, mut begun) = (Self::default(), HashMap::new());
        for event in workspace.journal.records().map(|record| record.event) {
            // A stash and its pop rewrite files without making them the agent's.
            let may_edit = |command: &str| !command.is_empty() && !command.starts_with("git ");
            match event.kind {
                EventKind::Before(call) if may_edit(&call.command) => {
                    _ = begun.insert(call.id, event.at)
                }
                EventKind::After(call) => {
                    let start = begun.remove(&call.id).map(|at| at.saturating_sub(TICK));
                    edits.commands.extend(start.map(|start| start..=event.at));
                    edits.edited.extend(call.paths().into_iter().map(PathBuf::from));
                }
                _ => {}
            }
        }
        edits
    }

    fn touched(&self, path: &Path, full: &Path, began: Millis) -> bool {
        let by_command = |at| at > began && self.commands.iter().any(|ran| ran.contains(&at));
        path.ancestors().any(|part| self.edited.contains(part))
            || full.exists() && changed_at(full).is_some_and(by_command)
    }
}

/// When a file last changed or, if it is gone, the nearest folder above it.
fn changed_at(path: &Path) -> Option<Millis> {
    let metadata = path.ancestors().find_map(|part| fs::symlink_metadata(part).ok())?;
    Millis::try_from(platform::identity(&metadata).changed / 1_000_000).ok()
}

fn in_reach(top: &Path, reach: &StagingReach) -> Vec<Uncommitted> {
    let named = Some(&reach.within).filter(|within| !within.is_empty());
    let mut changes = named.and_then(|within| status(top, within, BRIEFLY)).unwrap_or_default();
    if reach.staged {
        // This reads the index alone, and no file of the work tree.
        let diff = "diff --cached --name-only -z --no-renames --no-ext-diff";
        let printed = git::run(top, diff.split(' '), BRIEFLY).unwrap_or_default();
        let staged = |path: &str| Uncommitted { path: path.into(), staged: true, untracked: false };
        changes.retain(|change| !change.staged);
        changes.extend(printed.split_terminator('\0').map(staged));
    }
    changes
}

fn status(top: &Path, within: &[PathBuf], deadline: Duration) -> Option<Vec<Uncommitted>> {
    let fixed = "status --porcelain -z -uall --no-renames --ignore-submodules=dirty --";
    let is_narrow = within.len() <= MOST_NAMED && !within.contains(&PathBuf::new());
    let named = within.iter().filter(|_| is_narrow).map(|path| path.as_os_str());
    let printed = git::run(top, fixed.split(' ').map(OsStr::new).chain(named), deadline)?;
    let change = |entry: &str| {
        let (code, path) = entry.split_at_checked(3)?;
        let untracked = code.starts_with('?');
        let staged = !untracked && !code.starts_with(' ');
        Some(Uncommitted { path: path.into(), untracked, staged })
    };
    Some(printed.split('\0').filter_map(change).collect())
}

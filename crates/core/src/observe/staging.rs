//! Which changes from before the session a command line would stage or commit.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use andon_shell::{GitAct, GitStep, Pathspec, Spec};
use glob::{MatchOptions, Pattern};

use super::Observer;
use crate::files;
use crate::input::Millis;
use crate::record::{Subject, SweptChanges};
use crate::world::{StagingReach, Uncommitted};

const MOST_KEPT: usize = 8;
const MOST_STEPS: usize = 64;
const WILD: [char; 3] = ['*', '?', '['];

pub(super) fn observe(observer: &Observer, began: Millis) -> Option<SweptChanges> {
    let call = observer.upcoming()?;
    let steps = &call.git.steps;
    let takes = |step: &&GitStep| matches!(step.act, GitAct::Stage { .. } | GitAct::Commit { .. });
    let first = steps.iter().find(takes)?;
    let git = observer.world.git().filter(|_| observer.is_watched(Subject::Staging))?;
    let top = git.top_of(&first.cwd)?;
    let is_here = |step: &&GitStep| git.top_of(&step.cwd).as_ref() == Some(&top);
    let acts: Vec<&GitAct> =
        steps.iter().take(MOST_STEPS).filter(is_here).map(|step| &step.act).collect();
    let within: Vec<PathBuf> = acts.iter().flat_map(|act| reach(act, &top)).collect();
    let staged = acts.iter().any(|act| matches!(act, GitAct::Commit { staged: true, .. }));
    if within.is_empty() && !staged {
        return None;
    }
    let written: HashSet<&Path> = call.targets.iter().map(|target| target.path.as_path()).collect();
    let mut swept = git.earlier_changes(&top, &StagingReach { within, staged }, began);
    swept.retain(|change| {
        !written.contains(&*top.join(&change.path)) && is_swept(change, &acts, &top)
    });
    let name = |change: &Uncommitted| observer.disk.relative(&top.join(&change.path));
    (!swept.is_empty()).then(|| SweptChanges {
        files: swept.iter().take(MOST_KEPT).map(name).collect(),
        count: swept.len(),
        commits: acts.iter().any(|act| matches!(act, GitAct::Commit { .. })),
        staged: swept.iter().any(|change| change.staged),
        own: own_files(observer, &first.cwd),
    })
}

/// Empty if there are too many to name.
fn own_files(observer: &Observer, cwd: &Path) -> Vec<String> {
    let edited = observer.world.history().edited;
    let inside = edited.iter().filter(|path| !files::is_outside(path));
    let own: BTreeSet<_> =
        inside.map(|path| files::relative(cwd, &observer.disk.absolute(path))).collect();
    if own.len() <= MOST_KEPT { Vec::from_iter(own) } else { Vec::new() }
}

/// The files and folders, from the top, that hold all that the act names.
fn reach(act: &GitAct, top: &Path) -> Vec<PathBuf> {
    let (GitAct::Stage { paths, .. } | GitAct::Commit { paths, .. }) = act else {
        return Vec::new();
    };
    let fixed = |spec: &Spec| {
        let path = top.join(&spec.path);
        let parts = path.strip_prefix(top).ok()?.iter();
        Some(parts.take_while(|part| !part.to_string_lossy().contains(WILD)).collect())
    };
    paths.included.iter().filter_map(fixed).chain(paths.whole_tree.then(PathBuf::new)).collect()
}

/// Follows one file through the line: it is committed, or it is left newly staged.
fn is_swept(change: &Uncommitted, acts: &[&GitAct], top: &Path) -> bool {
    let file = top.join(&change.path);
    let named = |paths: &Pathspec| {
        let any = |specs: &[Spec]| specs.iter().any(|spec| matches(spec, &file, top));
        (paths.whole_tree || any(&paths.included)) && !any(&paths.excluded)
    };
    let mut is_staged = change.staged;
    for act in acts {
        let tracked = is_staged || !change.untracked;
        match act {
            GitAct::Stage { paths, untracked } => {
                is_staged |= (tracked || *untracked) && named(paths)
            }
            GitAct::Unstage(paths) => is_staged &= !named(paths),
            GitAct::Stash { paths, untracked } if (tracked || *untracked) && named(paths) => {
                return false;
            }
            GitAct::Commit { paths, staged } if *staged && is_staged || tracked && named(paths) => {
                return true;
            }
            _ => {}
        }
    }
    is_staged && !change.staged
}

fn matches(spec: &Spec, file: &Path, top: &Path) -> bool {
    let path = top.join(&spec.path);
    let options = MatchOptions {
        require_literal_separator: spec.by_shell,
        require_literal_leading_dot: spec.by_shell,
        case_sensitive: true,
    };
    let (Ok(wanted), Ok(file)) = (path.strip_prefix(top), file.strip_prefix(top)) else {
        return false;
    };
    let text = wanted.to_string_lossy();
    let mut parts = file.ancestors().filter(|part| *part != Path::new(""));
    let fits = |pattern: Pattern| parts.any(|part| pattern.matches_path_with(part, options));
    file.starts_with(wanted) || (text.contains(WILD) && Pattern::new(&text).is_ok_and(fits))
}

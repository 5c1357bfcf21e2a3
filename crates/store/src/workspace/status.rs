//! Reads `git status`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use andon_core::world::{StatusScope, Uncommitted};

use super::git::MOST_NAMED;
use crate::file;
use crate::system::git;

pub(super) fn read(
    top: &Path,
    scope: &StatusScope,
    deadline: Duration,
) -> Option<Vec<Uncommitted>> {
    let mut within = scope.within.clone();
    if scope.staged && !within.contains(&PathBuf::new()) {
        // This reads the index alone, and no file of the work tree.
        let diff = "diff --cached --name-only -z --no-renames --no-ext-diff";
        let staged = git::run(top, diff.split(' '), deadline)?;
        within.extend(staged.split_terminator('\0').map(PathBuf::from));
    }
    if within.is_empty() {
        return Some(Vec::new());
    }
    let fixed = "status --porcelain -z --no-renames --ignore-submodules=dirty".split(' ');
    let untracked = if scope.whole_folders { "-unormal" } else { "-uall" };
    let ignored = if scope.ignored { "--ignored=matching" } else { "--ignored=no" };
    let is_narrow = within.len() <= MOST_NAMED && !within.contains(&PathBuf::new());
    let named = within.iter().filter(|_| is_narrow).map(|path| path.as_os_str());
    let arguments = fixed.chain([untracked, ignored, "--"]).map(OsStr::new).chain(named);
    let printed = git::run(top, arguments, deadline)?;
    Some(printed.split('\0').filter_map(|entry| change(top, entry)).collect())
}

fn change(top: &Path, entry: &str) -> Option<Uncommitted> {
    let (code, path) = entry.split_at_checked(3)?;
    let [index, tree, _] = *code.as_bytes() else { return None };
    let untracked = matches!(index, b'?' | b'!');
    Some(Uncommitted {
        path: path.trim_end_matches('/').into(),
        staged: !untracked && index != b' ',
        unstaged: tree != b' ',
        untracked,
        ignored: index == b'!',
        unmerged: code.contains('U') || code == "AA ",
        removed: top.join(path).symlink_metadata().is_err(),
        changed: top.join(path).ancestors().find_map(file::changed_at).unwrap_or_default(),
    })
}

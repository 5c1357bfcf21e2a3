//! Shows which files a command would list.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};
use std::time::Duration;

use andon_shell::listing::{EntryKind, Lookup, Status};
use andon_shell::search::Search;
use andon_text::paths;

use super::Workspace;
use crate::search::WorkTree;
use crate::{clock, file, platform};

/// For one search. What it has found by then is taken.
const BUDGET: Duration = Duration::from_millis(600);
const MOST_ENTRIES: usize = 20_000;

impl Lookup for Workspace {
    fn entries(&self, folder: &Path) -> Vec<(String, EntryKind)> {
        let known = |entry: fs::DirEntry| {
            Some((entry.file_name().into_string().ok()?, kind(entry.file_type().ok()?)))
        };
        let mut entries: Vec<_> =
            file::entries(folder).take(MOST_ENTRIES).filter_map(known).collect();
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        entries
    }

    fn status(&self, path: &Path) -> Option<Status> {
        let about = fs::symlink_metadata(path).ok()?;
        let modified = u64::try_from(platform::modified(&about) / 1_000_000).unwrap_or_default();
        let mode = platform::mode(&about);
        let age = clock::now().saturating_sub(modified) / 1000;
        Some(Status { kind: kind(about.file_type()), size: about.len(), modified, age, mode })
    }

    fn matching(&self, search: &Search) -> Option<Vec<PathBuf>> {
        let folder = &search.scope.folder;
        let first = search.scope.paths.first().map_or(folder.clone(), |it| folder.join(&it.text));
        let root = self.own_tree_holding(&paths::normalise(&first))?;
        // The search may begin in one work tree and look in another.
        let top = folder.ancestors().find(|top| root.starts_with(top))?;
        let real = file::follow_links(top);
        let as_given = |path: PathBuf| Some(top.join(path.strip_prefix(&real).ok()?));
        let found = WorkTree::new(top, folder, BUDGET).files_matching(search).ok()?;
        Some(found.into_iter().filter_map(as_given).collect())
    }
}

fn kind(file: FileType) -> EntryKind {
    match file {
        _ if file.is_symlink() => EntryKind::Link,
        _ if file.is_dir() => EntryKind::Folder,
        _ => EntryKind::File,
    }
}

//! What git and the journal know of uncommitted work.

use std::path::{Path, PathBuf};
use std::time::Duration;

use andon_core::input::Millis;
use andon_core::record::Event;
use andon_core::world::{Stash, StatusScope, Uncommitted, Work};
use andon_text::clean;

use super::commits::Commits;
use super::{Workspace, status};
use crate::system::git::{self, BRIEFLY};

/// A slow answer is better than lost work.
const STATUS_DEADLINE: Duration = Duration::from_secs(6);

impl Work for Workspace {
    fn status(&self, top: &Path, scope: &StatusScope) -> Option<Vec<Uncommitted>> {
        status::read(top, scope, STATUS_DEADLINE)
    }

    fn baseline(&self, top: &Path) -> Option<Vec<PathBuf>> {
        self.load_baseline(top)
    }

    fn events(&self) -> Box<dyn Iterator<Item = Event> + '_> {
        Box::new(self.journal.records().map(|record| record.event))
    }

    fn text_in(&self, top: &Path, commit: &str, path: &Path) -> Option<String> {
        let blob = format!("{commit}:{}", path.display());
        git::run(top, ["cat-file", "blob", &blob], BRIEFLY).map(|text| clean(&text).into_owned())
    }

    fn committed_since(&self, top: &Path, since: Millis) -> Vec<(Millis, Vec<PathBuf>)> {
        let commits = Commits::of(top);
        let since = format!("--since=@{}", (since / 1000).saturating_sub(1));
        let log =
            "log -n200 -z --no-show-signature --name-only --no-renames --format=%x01%H%x20%ct%x01";
        let log = git::run(top, log.split(' ').chain([&*since]), BRIEFLY).unwrap_or_default();
        let parts: Vec<&str> = log.split('\x01').skip(1).collect();
        let commit = |pair: &[&str]| {
            let files = pair[1].trim_start_matches(['\0', '\n']).split_terminator('\0');
            Some((commits.dated(pair[0])?.1, files.map(PathBuf::from).collect()))
        };
        parts.chunks_exact(2).filter_map(commit).collect()
    }

    fn stashes(&self, top: &Path) -> Vec<Stash> {
        let commits = Commits::of(top);
        let list = git::run(top, ["stash", "list", "--format=%H %ct"], BRIEFLY).unwrap_or_default();
        let dated = list.lines().filter_map(|line| commits.dated(line));
        dated.map(|(commit, made)| Stash { commit: commit.to_owned(), made }).collect()
    }

    fn stashed_files(&self, top: &Path, Stash { commit, .. }: &Stash) -> Vec<Uncommitted> {
        let list = |fixed: &str, trees: &[&str]| {
            git::run(top, fixed.split(' ').chain(trees.iter().copied()), BRIEFLY)
                .unwrap_or_default()
        };
        let changed = "diff-tree -r -z --name-only --no-renames --diff-filter=d";
        let changed = list(changed, &[&format!("{commit}^1"), commit]);
        let untracked = list("ls-tree -r -z --name-only", &[&format!("{commit}^3")]);
        let files = |listed: &str, untracked| {
            let file = |path: &str| Uncommitted {
                path: path.into(),
                unstaged: true,
                untracked,
                ..Uncommitted::default()
            };
            Vec::from_iter(listed.split_terminator('\0').map(file))
        };
        [files(&changed, false), files(&untracked, true)].concat()
    }
}

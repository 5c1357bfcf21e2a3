//! What the repository gates ask about git.

use std::fs;
use std::path::{Path, PathBuf};

use andon_core::input::Millis;
use andon_core::world::{Difference, Git, Layout};
use andon_text::{Fingerprint, paths};

use super::Workspace;
use super::commits::Commits;
use crate::system::git::{self, BRIEFLY, names};
use crate::{Repo, file, platform};

const LARGEST_FILE: usize = 64 * 1024;
/// Git tries each named path on each file, so with more it is quicker to name none.
pub(super) const MOST_NAMED: usize = 64;

impl Workspace {
    pub(super) fn cached_branch(&self) -> Option<String> {
        let tables = self.repo.git_folder()?.join("reftable/tables.list");
        let Ok(tables) = file::read(&tables, LARGEST_FILE) else { return self.repo.branch() };
        // The list changes with every ref, so git is asked only when one has moved.
        let stamp = format!("{} ", Fingerprint::of(tables));
        let memo = self.homes.state.join("branches").join(self.repo.tree_key().to_string());
        let known = file::read_text(&memo, LARGEST_FILE).unwrap_or_default();
        let name = known.strip_prefix(&stamp).map(str::to_owned).unwrap_or_else(|| {
            let name = self.repo.branch().unwrap_or_default();
            _ = file::write_private(&memo, format!("{stamp}{name}").as_bytes());
            name
        });
        Some(name).filter(|name| !name.is_empty())
    }
}

impl Git for Workspace {
    fn layout(&self) -> Option<Layout> {
        let own = file::follow_links(&self.repo.git_folder()?);
        let common = file::follow_links(&self.repo.common_folder()?);
        let checkout = match own == common {
            true => Some(file::follow_links(&self.repo.root)),
            false => common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned),
        };
        Some(Layout { own, common, checkout })
    }

    fn identity(&self, git_folder: &Path) -> Option<Fingerprint> {
        let objects = fs::metadata(git_folder.join("objects")).ok()?;
        // A new folder often gets the inode of the one just removed, but not its time of birth.
        let identity = Fingerprint::of(format!("{:?}", objects.created().ok()));
        Some(identity.and(platform::identity(&objects).inode.to_le_bytes()))
    }

    fn top_of(&self, folder: &Path) -> Option<PathBuf> {
        Repo::holding(folder).map(|repo| repo.root)
    }

    fn tracks_any(&self, folder: &str, ending: &str) -> bool {
        let tracked = git::run(&self.repo.root, ["ls-files", "-z", "--", folder], BRIEFLY);
        let has_ending = |path: &str| Path::new(path).extension() == Some(ending.as_ref());
        tracked.is_some_and(|paths| paths.split('\0').any(has_ending))
    }

    fn committed(&self, paths: &[&str]) -> Option<Vec<String>> {
        let list = ["--literal-pathspecs", "ls-tree", "-z", "--name-only", "HEAD", "--"];
        git::run(&self.repo.root, list.iter().chain(paths), BRIEFLY).map(|listed| names(&listed))
    }

    fn changed_by(&self, commit: &str) -> Vec<String> {
        let list =
            ["diff-tree", "-r", "-z", "--no-commit-id", "--name-only", "--end-of-options", commit];
        git::run(&self.repo.root, list, BRIEFLY).map(|listed| names(&listed)).unwrap_or_default()
    }

    fn head(&self) -> Option<String> {
        let head = git::run(&self.repo.root, ["rev-parse", "-q", "--verify", "HEAD"], BRIEFLY)?;
        Some(head.trim().to_owned())
    }

    fn differences(&self, commit: &str) -> Option<Vec<Difference>> {
        let list = ["diff-tree", "-r", "-z", "--no-renames", "--end-of-options", commit, "HEAD"];
        let fields = names(&git::run(&self.repo.root, list, BRIEFLY)?);
        // `:MODE MODE OLD NEW STATUS`, then the path.
        let difference = |pair: &[String]| {
            let mut blobs =
                pair[0].split(' ').skip(2).map(|blob| Fingerprint::of(blob).and(&pair[1]));
            Some(Difference { path: pair[1].clone(), before: blobs.next()?, after: blobs.next()? })
        };
        fields.chunks_exact(2).map(difference).collect()
    }

    fn is_revision(&self, name: &str) -> bool {
        let ask = |arguments: &[&str]| git::run(&self.repo.root, arguments, BRIEFLY);
        let (commit, remote) = (format!("{name}^{{commit}}"), format!("refs/remotes/*/{name}"));
        ask(&["rev-parse", "-q", "--verify", "--end-of-options", &commit]).is_some()
            || !name.contains(['*', '?', '['])
                && ask(&["for-each-ref", "--count=1", &remote]).is_some_and(|refs| !refs.is_empty())
    }

    fn unlike(&self, source: Option<&str>, paths: &[&str]) -> Option<Vec<String>> {
        let diff = "diff --name-only -z --no-renames --no-ext-diff --end-of-options".split(' ');
        let named = paths.iter().copied().filter(|_| paths.len() <= MOST_NAMED);
        let arguments = diff.chain(source).chain(["--"]).chain(named);
        git::run(&self.repo.root, arguments, BRIEFLY).map(|listed| names(&listed))
    }

    fn brought(&self, paths: &[&str], since: Millis, has_run: bool) -> Vec<String> {
        Commits::of(&self.repo.root).brought(paths, since, has_run)
    }

    fn hook(&self, name: &str) -> Option<PathBuf> {
        let folder = git::run(&self.repo.root, ["rev-parse", "--git-path", "hooks"], BRIEFLY)?;
        let hook = paths::normalise(&self.repo.root.join(folder.trim_end()).join(name));
        platform::is_executable(&fs::metadata(&hook).ok()?).then_some(hook)
    }

    fn is_alive(&self, process: u32) -> Option<bool> {
        platform::is_alive(process)
    }
}

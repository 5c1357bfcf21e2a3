//! Finds the work tree, and names its repository.

mod access;
mod address;
mod keys;
pub(crate) mod note;
mod remote;
mod ssh_config;

pub use access::GitAccess;

use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use andon_text::paths::normalise;
use andon_text::{Fingerprint, paths};

pub(crate) use self::keys::drop_stale_keys;
use crate::file;
use crate::system::git::{self, BRIEFLY};

const LARGEST_GIT_FILE: usize = 1024 * 1024;
/// How many folders are looked at for work trees, where the session's folder is no repository.
const MOST_FOLDERS_TRIED: usize = 500;

/// A work tree, or a plain folder that stands in for one.
#[derive(Debug, Clone)]
pub struct Repo {
    pub root: PathBuf,
    in_git: bool,
    /// Worked out once, and shared with every clone of this value.
    keys: Arc<OnceLock<remote::Keys>>,
}

impl Repo {
    fn new(root: &Path, in_git: bool) -> Self {
        Self { root: normalise(root), in_git, keys: Arc::default() }
    }

    /// The work tree that holds `cwd`. `project` is where the session began, if known: a `cd` into
    /// one of its submodules does not leave it, but a `cd` into a linked worktree does.
    pub fn discover(cwd: &Path, project: Option<&Path>) -> Self {
        let project = project.filter(|project| cwd.starts_with(project));
        let Some(nearest) = Self::holding(cwd) else {
            let configured = || cwd.ancestors().find(|folder| folder.join(".andon").is_dir());
            return Self::new(project.or_else(configured).unwrap_or(cwd), false);
        };
        let nested = project.filter(|project| !project.starts_with(&nearest.root));
        match nested.and_then(Self::holding) {
            Some(outer) if nearest.git_folder() == nearest.common_folder() => outer,
            _ => nearest,
        }
    }

    /// The nearest work tree at or above `path`.
    pub(crate) fn holding(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// The work tree whose top is `folder`.
    pub(crate) fn at(folder: &Path) -> Option<Self> {
        let dot_git = folder.join(".git");
        // A sandbox may leave an empty one in each folder that it lets commands write to.
        let is_empty = |folder: &Path| {
            !folder.join("HEAD").exists()
                && folder.read_dir().is_ok_and(|mut it| it.next().is_none())
        };
        (dot_git.exists() && !is_empty(&dot_git)).then(|| Self::new(folder, true))
    }

    /// This work tree's own git folder.
    pub(crate) fn git_folder(&self) -> Option<PathBuf> {
        let dot_git = self.in_git.then(|| self.root.join(".git"))?;
        let pointer = read(&dot_git).unwrap_or_default();
        Some(match pointer.strip_prefix("gitdir:") {
            Some(target) => paths::resolve(&self.root, target.trim()),
            None => dot_git,
        })
    }

    /// The git folder that all of the repository's worktrees share.
    pub(crate) fn common_folder(&self) -> Option<PathBuf> {
        let own = self.git_folder()?;
        Some(read(&own.join("commondir")).map_or(own.clone(), |to| paths::resolve(&own, to.trim())))
    }

    /// The branch that is checked out. Only a reftable repository needs the git program for it.
    pub(crate) fn branch(&self) -> Option<String> {
        let head = read(&self.git_folder()?.join("HEAD"))?;
        let branch = |name: &str| name.trim().strip_prefix("refs/heads/").map(str::to_owned);
        match branch(head.strip_prefix("ref:")?)? {
            stub if stub == ".invalid" => {
                branch(&git::run(&self.root, ["symbolic-ref", "-q", "HEAD"], BRIEFLY)?)
            }
            name => Some(name),
        }
    }

    /// The work trees one or two levels below a folder that is no repository.
    pub(crate) fn held_trees(&self) -> Vec<Self> {
        if self.in_git {
            return Vec::new();
        }
        let children: Vec<PathBuf> = project_folders(&self.root).collect();
        let plain = children.iter().filter(|child| Self::at(child).is_none());
        let grandchildren = plain.flat_map(|child| project_folders(child));
        let tried = children.iter().cloned().chain(grandchildren).take(MOST_FOLDERS_TRIED);
        tried.filter_map(|folder| Self::at(&folder)).collect()
    }

    /// A key that differs between the worktrees of one repository.
    pub(crate) fn tree_key(&self) -> Fingerprint {
        Fingerprint::of(file::follow_links(&self.root).as_os_str().as_encoded_bytes())
    }
}

fn read(path: &Path) -> Option<String> {
    file::read_text(path, LARGEST_GIT_FILE).ok()
}

/// The subfolders that may be, or hold, the user's work trees. Links are left out. So are hidden
/// folders, where tools keep their own checkouts, unless they have a name like `.worktrees`.
fn project_folders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let may_hold_projects = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            && name != "node_modules"
            && (!name.starts_with('.') || name.contains("tree"))
    };
    let entries = file::entries(folder).take(10 * MOST_FOLDERS_TRIED);
    entries.filter(may_hold_projects).map(|entry| entry.path())
}

#[cfg(test)]
mod with_git {
    use std::process::Command;

    use super::*;

    fn git(folder: &Path, args: &str) {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(folder);
        git.args(["-c", "user.name=dev", "-c", "user.email=dev@example.com"]);
        assert!(git.args(args.split(' ')).output().unwrap().status.success(), "git {args}");
    }

    #[test]
    fn worktrees_and_clones_share_a_key_and_strangers_do_not() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path();
        let homes = crate::Homes::under(top.join("home"));
        let key = |name: &str| Repo::discover(&top.join(name), None).key(&homes);
        git(top, "init -q main");
        git(top, "init -q other");
        git(top, "-C main commit -q --allow-empty -m start");
        git(top, "-C main worktree add -q ../linked");
        git(top, "clone -q main clone");
        git(top, "clone -q clone second");
        assert_eq!([key("linked"), key("clone"), key("second")], [(); 3].map(|()| key("main")));
        assert_ne!(key("other"), key("main"));
    }

    #[test]
    fn a_session_leaves_its_project_for_a_worktree_but_not_for_a_nested_repository() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path();
        git(top, "init -q");
        git(top, "commit -q --allow-empty -m start");
        git(top, "worktree add -q trees/one");
        git(top, "init -q vendor/lib");
        let root = |cwd: &str| Repo::discover(&top.join(cwd), Some(top)).root;
        assert_eq!(root("trees/one/src"), top.join("trees/one"));
        assert_eq!(root("vendor/lib"), top);
        std::fs::create_dir_all(top.join("src/.git")).unwrap();
        assert_eq!(Repo::discover(&top.join("src"), None).root, top);
    }
}

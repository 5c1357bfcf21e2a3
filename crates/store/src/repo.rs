//! Finds the work tree and names its repository, from git's own files and without starting git.

use std::path::{Path, PathBuf};

use andon_shell::normalise;
use andon_text::Fingerprint;

use crate::file;

const LARGEST_GIT_FILE: usize = 1024 * 1024;
/// How many clones of clones are followed back to their origin.
const MOST_LOCAL_REMOTES: usize = 8;

/// A work tree, or a plain folder that stands in for one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repo {
    pub root: PathBuf,
    in_git: bool,
}

impl Repo {
    /// The work tree that holds `cwd`. `project` is where the session began, if known: a `cd` into
    /// one of its submodules does not leave it, but a `cd` into a linked worktree does.
    pub fn discover(cwd: &Path, project: Option<&Path>) -> Self {
        let project = project.filter(|project| cwd.starts_with(project));
        let Some(nearest) = Self::holding(cwd) else {
            let configured = || cwd.ancestors().find(|folder| folder.join(".andon").is_dir());
            return Self { root: project.or_else(configured).unwrap_or(cwd).into(), in_git: false };
        };
        let nested = project.filter(|project| !project.starts_with(&nearest.root));
        match nested.and_then(Self::holding) {
            Some(outer) if nearest.git_folder() == nearest.common_folder() => outer,
            _ => nearest,
        }
    }

    /// The nearest work tree at or above `path`.
    pub fn holding(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// The work tree whose top is `folder`.
    pub fn at(folder: &Path) -> Option<Self> {
        folder.join(".git").exists().then(|| Self { root: folder.to_owned(), in_git: true })
    }

    /// This work tree's own git folder.
    pub fn git_folder(&self) -> Option<PathBuf> {
        let dot_git = self.in_git.then(|| self.root.join(".git"))?;
        let pointer = read(&dot_git).unwrap_or_default();
        Some(match pointer.strip_prefix("gitdir:") {
            Some(target) => normalise(&self.root.join(target.trim())),
            None => dot_git,
        })
    }

    /// The git folder that all of the repository's worktrees share.
    pub fn common_folder(&self) -> Option<PathBuf> {
        let own = self.git_folder()?;
        Some(read(&own.join("commondir")).map_or(own.clone(), |to| normalise(&own.join(to.trim()))))
    }

    /// A folder name that is the same for every worktree and clone of the repository.
    pub fn key(&self) -> String {
        let folder = self.common_folder().unwrap_or_else(|| self.root.clone());
        key_of(&identity(&folder, MOST_LOCAL_REMOTES))
    }

    /// The keys that the repository had before it, or the folder it was cloned from, got a remote.
    pub fn former_keys(&self) -> Vec<String> {
        let Some(folder) = self.common_folder() else { return Vec::new() };
        let mut keys: Vec<String> = (0..3).map(|hops| key_of(&identity(&folder, hops))).collect();
        let key = self.key();
        keys.dedup();
        keys.retain(|former| *former != key);
        keys
    }

    /// Tells this work tree from the repository's others.
    pub fn tree_key(&self) -> Fingerprint {
        Fingerprint::of(file::follow_links(&self.root).as_os_str().as_encoded_bytes())
    }
}

fn read(path: &Path) -> Option<String> {
    file::read_text(path, LARGEST_GIT_FILE).ok()
}

fn key_of(identity: &str) -> String {
    let name = identity.trim_end_matches(".git").rsplit(['/', '\\']).find(|part| !part.is_empty());
    let plain = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let name: String = name.unwrap_or_default().chars().filter(plain).take(40).collect();
    format!("{name}-{}", Fingerprint::of(identity))
}

/// The normalised URL of a git folder's remote or, failing that, its own path.
fn identity(git_folder: &Path, hops: usize) -> String {
    let url = read(&git_folder.join("config")).and_then(|config| remote_url(&config));
    let Some(url) = url.filter(|_| hops > 0) else {
        return file::follow_links(git_folder).to_string_lossy().into_owned();
    };
    normalise_url(&url).unwrap_or_else(|| {
        // A clone of a folder is the same repository as that folder.
        let top = git_folder.parent().unwrap_or(git_folder);
        let source = normalise(&top.join(url.trim_start_matches("file://")));
        let source = Repo::at(&source).and_then(|repo| repo.common_folder()).unwrap_or(source);
        identity(&source, hops - 1)
    })
}

/// The URL of `origin`, or else of the first remote.
fn remote_url(config: &str) -> Option<String> {
    let (mut remote, mut first) = (None, None);
    for line in config.lines().map(str::trim) {
        if let Some(section) = line.strip_prefix('[') {
            remote = section.strip_prefix("remote ").and_then(|name| name.split('"').nth(1));
        } else if let (Some(name), Some((key, url))) = (remote, line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            let url = url.trim().trim_matches('"').to_owned();
            if name == "origin" {
                return Some(url);
            }
            first.get_or_insert(url);
        }
    }
    first
}

/// `host/path`, whatever the scheme, user, port, case or ending. `None` for a local path.
fn normalise_url(url: &str) -> Option<String> {
    let (authority, path) = match url.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?,
        // `host:path`, which a drive letter is not.
        None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?,
    };
    let host = authority.rsplit('@').next()?.split(':').next()?;
    let path = path.trim_matches('/').trim_end_matches(".git");
    Some(format!("{host}/{path}").to_lowercase())
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    fn git(folder: &Path, args: &str) {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(folder);
        git.args(["-c", "user.name=dev", "-c", "user.email=dev@example.com"]);
        assert!(git.args(args.split(' ')).output().unwrap().status.success(), "git {args}");
    }

    #[test]
    fn every_spelling_of_a_remote_is_one_repository() {
        for url in [
            "https://example.com/Team/app",
            "https://user:secret@example.com/team/app.git/",
            "git@example.com:team/app.git",
            "ssh://git@example.com:2222/team/app",
        ] {
            assert_eq!(normalise_url(url).unwrap(), "example.com/team/app");
        }
        for path in ["../app", "/srv/a:b", "file:///srv/app", "C:/code/app"] {
            assert_eq!(normalise_url(path), None);
        }
    }

    #[test]
    fn worktrees_and_clones_share_a_key_and_strangers_do_not() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path();
        let key = |name: &str| Repo::discover(&top.join(name), None).key();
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
    }
}

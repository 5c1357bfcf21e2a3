//! Works out a repository's key by asking git about its remote.

use std::path::{Path, PathBuf};

use andon_text::Fingerprint;
use andon_text::paths;
use serde::{Deserialize, Serialize};

use super::address::Address;
use super::{Repo, read, ssh_config};
use crate::file::{self, Stamp};
use crate::system::git::{self, BRIEFLY};

/// How many clones of clones are followed back to their origin.
const MOST_LOCAL_REMOTES: usize = 8;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Keys {
    pub(super) current: String,
    /// Those that the remote's URL gives before its aliases are resolved.
    pub(super) of_urls: Vec<String>,
    /// Those that the repository had before it, or the folder it was cloned from, got a remote.
    pub(super) of_folders: Vec<String>,
    /// The key that the URL as written has in a clone that does not rewrite it, as to a mirror.
    pub(super) upstream: Option<String>,
    /// What the same URL resolved to before an alias or a rewrite changed. Other clones are not told
    /// of these, as the alias may now lead to another repository.
    #[serde(default)]
    pub(super) outdated: Vec<String>,
}

impl Keys {
    pub(super) fn by_url(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.current).chain(&self.of_urls)
    }

    pub(super) fn carry_over(&mut self, old: &Self) {
        let (same, lost): (Vec<_>, Vec<_>) =
            old.by_url().cloned().partition(|key| self.by_url().any(|own| own == key));
        if !same.is_empty() {
            let kept = old.outdated.iter().filter(|key| **key != self.current);
            self.outdated = lost.into_iter().chain(kept.cloned()).collect();
        }
    }
}

#[derive(Default)]
pub(super) struct Answer {
    pub(super) keys: Keys,
    /// Git was missing, refused the repository or took too long.
    pub(super) is_guess: bool,
    /// The files of the repository that the keys depend on, as they were before git was asked.
    pub(super) stamps: Vec<(String, Stamp)>,
}

pub(super) fn ask(repo: &Repo) -> Answer {
    let mut answer = Answer::default();
    let current = answer.follow(&repo.root, MOST_LOCAL_REMOTES);
    for former in [&mut answer.keys.of_urls, &mut answer.keys.of_folders] {
        former.retain(|key| *key != current);
        former.dedup();
    }
    answer.keys.current = current;
    answer
}

impl Answer {
    /// The key of the work tree or bare repository at `top`.
    fn follow(&mut self, top: &Path, hops_left: usize) -> String {
        let git_folder = Repo::at(top).and_then(|repo| repo.common_folder());
        let git_folder = git_folder.unwrap_or_else(|| top.to_owned());
        let (own_key, config) = (key_of_folder(&git_folder), git_folder.join("config"));
        self.watch(&config);
        if top.join(".git").is_file() {
            self.watch(&top.join(".git"));
        }
        let is_followed = hops_left > 0 && config.is_file();
        let remote = is_followed.then(|| self.remote(top, &config)).flatten();
        let Some((written, url)) = remote else { return own_key };
        self.keys.of_folders.push(own_key);

        let local = |url: &str| -> PathBuf {
            let base = git_folder.parent().unwrap_or(&git_folder);
            let path = url.trim_start_matches("file://");
            // As a URL, `C:/a` is `file:///C:/a`.
            let on_drive = path.strip_prefix('/').filter(|it| paths::is_absolute(it));
            paths::resolve(base, on_drive.unwrap_or(path))
        };
        for spelling in with_comment(&config, &written).iter().chain([&written, &url]) {
            match Address::parse(spelling) {
                Some(address) => self.keys.of_urls.push(key_of(&address.literal())),
                None if *spelling != url => self.keys.of_urls.push(key_of_folder(&local(spelling))),
                None => {}
            }
        }
        let resolved = |address: Address| key_of(&address.canonical(ssh_config::host_name));
        self.keys.upstream = Address::parse(&written).filter(Address::has_domain).map(resolved);
        match Address::parse(&url) {
            Some(address) => resolved(address),
            // A clone of a folder is the same repository as that folder.
            None => self.follow(&local(&url), hops_left - 1),
        }
    }

    /// The URL of `origin`, or else of the first remote: as written, and after `insteadOf`.
    fn remote(&mut self, top: &Path, config: &Path) -> Option<(String, String)> {
        // Without `--file`, a repository that git refuses would look like one with no remote.
        let list = ["config", "--list", "--includes", "-z", "--file"].map(Path::new);
        let settings = git::run(top, list.into_iter().chain([config]), BRIEFLY);
        self.is_guess |= settings.is_none();
        let remotes = settings.as_ref()?.split('\0').filter_map(|setting| {
            let (key, url) = setting.split_once('\n').filter(|(_, url)| !url.is_empty())?;
            Some((key.strip_prefix("remote.")?.strip_suffix(".url")?, url))
        });
        let (name, written) = remotes.min_by_key(|(name, _)| *name != "origin")?;
        let url = git::run(top, ["remote", "get-url", "--", name], BRIEFLY);
        self.is_guess |= url.is_none();
        Some((written.to_owned(), url.as_deref().map_or(written, str::trim_end).to_owned()))
    }

    fn watch(&mut self, path: &Path) {
        let path = path.to_string_lossy().into_owned();
        let stamp = Stamp::at(Path::new(&path));
        self.stamps.push((path, stamp));
    }
}

/// The URL with the comment that follows it on its line, which release 0.1.0 took for part of it.
fn with_comment(config: &Path, url: &str) -> Option<String> {
    read(config)?.lines().filter(|line| line.trim_start().starts_with("url")).find_map(|line| {
        let value = line.split_once('=')?.1.trim().trim_matches('"');
        let after = value.strip_prefix(url)?.trim_start_matches(['"', ' ', '\t']);
        after.starts_with(['#', ';']).then(|| value.to_owned())
    })
}

pub(super) fn key_of_folder(folder: &Path) -> String {
    key_of(&file::follow_links(folder).to_string_lossy())
}

/// A readable name and a fingerprint, fit to name a folder.
fn key_of(identity: &str) -> String {
    let name = identity.trim_end_matches(".git").rsplit(['/', '\\']).find(|part| !part.is_empty());
    let name = name.unwrap_or_default().chars().filter(|c| is_key_character(*c));
    format!("{}-{}", String::from_iter(name.take(40)), Fingerprint::of(identity))
}

pub(super) fn is_key_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

//! Caches a repository's key, so that an ordinary call starts no process, and keeps what was stored
//! under its former keys within reach.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::note::Note;
use super::remote::{self, Keys};
use super::{Repo, read};
use crate::Homes;
use crate::file::{self, Stamp};

/// In a repository's data folder: the former keys of all of its clones, one on each line.
const FORMER_KEYS: &str = "former-keys";
/// For renewing the keys of all the work trees below a folder that is no repository.
const TIME_FOR_HELD_TREES: Duration = Duration::from_millis(250);

#[derive(PartialEq, Serialize, Deserialize)]
struct Cached {
    keys: Keys,
    stamps: Vec<(String, Stamp)>,
}

impl Repo {
    /// A folder name that is the same for every worktree and clone of the repository. Git is asked
    /// only if the repository's config file has changed since it last was.
    pub fn key(&self, homes: &Homes) -> String {
        self.known_keys(homes).current.clone()
    }

    /// The key, and then every former key under which something may still be stored.
    pub fn all_keys(&self, homes: &Homes) -> Vec<String> {
        let keys = self.known_keys(homes);
        let recorded = keys.by_url().flat_map(|key| recorded_keys(homes, key));
        let mut all = Vec::new();
        for key in
            keys.by_url().chain(&keys.of_folders).chain(&keys.outdated).cloned().chain(recorded)
        {
            if !all.contains(&key) {
                all.push(key);
            }
        }
        all
    }

    /// Asks git afresh, since the key also depends on included files and on the user's git and ssh
    /// config. A session's start and a command call this before anything else uses the key.
    pub fn renew_key(&self, homes: &Homes) {
        self.keys.get_or_init(|| {
            let (keys, is_guess) = self.ask_git(homes, self.cached(homes));
            if !is_guess {
                record_former_keys(homes, &keys);
                move_lessons_of_folders(homes, &keys);
            }
            keys
        });
        let (held, began) = (self.held_trees(), Instant::now());
        for tree in held.iter().take_while(|_| began.elapsed() < TIME_FOR_HELD_TREES) {
            tree.renew_key(homes);
        }
    }

    fn known_keys(&self, homes: &Homes) -> &Keys {
        self.keys.get_or_init(|| match self.cached(homes) {
            Some(cached) if cached.is_fresh() => cached.keys,
            stale => self.ask_git(homes, stale).0,
        })
    }

    fn cached(&self, homes: &Homes) -> Option<Cached> {
        self.in_git.then(|| Cached::read(&self.cache_file(homes)))?
    }

    fn cache_file(&self, homes: &Homes) -> PathBuf {
        cache_folder(homes).join(file::name_for(&self.root))
    }

    /// The keys, and whether they are only a guess.
    fn ask_git(&self, homes: &Homes, old: Option<Cached>) -> (Keys, bool) {
        if !self.in_git {
            let current = remote::key_of_folder(&self.root);
            return (Keys { current, ..Keys::default() }, false);
        }
        let remote::Answer { mut keys, is_guess, stamps } = remote::ask(self);
        if !is_guess {
            old.iter().for_each(|old| keys.carry_over(&old.keys));
        } else if let Some(old) = &old {
            keys = old.keys.clone();
        } else if let Some(note) = Note::of(homes, &self.root) {
            // Release 0.1.0 had no cache, but it noted the key when a session started.
            keys.of_folders.push(std::mem::replace(&mut keys.current, note.repo));
        }
        // A guess is cached too, or every call would wait for a git that does not answer.
        let new = Cached { keys, stamps };
        let is_saved = old.as_ref() == Some(&new)
            || file::write_cache_json(&self.cache_file(homes), &new).is_ok();
        match old {
            // A command in a sandbox may not see the user's config, and must agree with the hooks.
            Some(old) if !is_saved && old.is_fresh() => (old.keys, true),
            _ => (new.keys, is_guess),
        }
    }
}

impl Cached {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_str(&read(path)?).ok().filter(|cached: &Self| is_key(&cached.keys.current))
    }

    fn is_fresh(&self) -> bool {
        self.stamps.iter().all(|(path, stamp)| Stamp::at(Path::new(path)) == *stamp)
    }
}

fn cache_folder(homes: &Homes) -> PathBuf {
    homes.state.join("keys")
}

/// Drops the cached keys of work trees that are gone.
pub(crate) fn drop_stale_keys(homes: &Homes) {
    let is_in_use =
        |cached: Cached| cached.stamps.first().is_some_and(|(path, _)| Path::new(path).exists());
    file::remove_where(&cache_folder(homes), |path| !Cached::read(path).is_some_and(is_in_use));
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && text.chars().all(remote::is_key_character)
}

fn recorded_keys(homes: &Homes, key: &str) -> Vec<String> {
    let text = read(&homes.repo_folder(key).join(FORMER_KEYS)).unwrap_or_default();
    text.lines().filter(|line| is_key(line)).map(str::to_owned).collect()
}

/// Tells other clones where else to look. What is stored there is not moved, because the same URL
/// may still be another clone's key. A failure is made good at the next renewal.
fn record_former_keys(homes: &Homes, keys: &Keys) {
    record(homes, &keys.current, &keys.of_urls);
    if let Some(upstream) = keys.upstream.as_ref().filter(|key| **key != keys.current) {
        record(homes, upstream, std::slice::from_ref(&keys.current));
    }
}

fn record(homes: &Homes, key: &str, others: &[String]) {
    let recorded = recorded_keys(homes, key);
    let new = others.iter().filter(|other| !recorded.contains(other));
    if new.clone().next().is_some() {
        let lines: String = recorded.iter().chain(new).map(|key| format!("{key}\n")).collect();
        _ = file::write_private(&homes.repo_folder(key).join(FORMER_KEYS), lines.as_bytes());
    }
}

/// Moves the lessons from before the repository had a remote to where its clones look. A folder's
/// key is not recorded like a URL's, because another repository may later be made in that folder.
fn move_lessons_of_folders(homes: &Homes, keys: &Keys) {
    let folder = homes.shared_lessons(&keys.current);
    for entry in keys.of_folders.iter().flat_map(|key| file::entries(&homes.shared_lessons(key))) {
        let new = folder.join(entry.file_name());
        if !new.exists() && file::create_private_folder(&folder).is_ok() {
            _ = fs::rename(entry.path(), new);
        }
    }
}

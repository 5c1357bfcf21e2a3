//! Copies of files, named by their content, so that sessions share them.

use std::path::{Path, PathBuf};

use crate::file;

pub(super) const LARGEST_FILE: usize = 8 * 1024 * 1024;

pub(super) struct Copies {
    folder: PathBuf,
    /// For the texts that a restoring replaces. The agent may write there.
    aside: PathBuf,
    /// The copies that are still to be stored.
    pub wanted: Vec<(PathBuf, PathBuf, Option<Vec<u8>>)>,
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

impl Copies {
    pub(super) fn new(folder: PathBuf, aside: PathBuf) -> Self {
        Self { folder, aside, wanted: Vec::new() }
    }

    pub(super) fn path(&self, hash: &str) -> PathBuf {
        self.folder.join(hash)
    }

    pub(super) fn aside_path(&self, hash: &str, name: &str) -> PathBuf {
        self.aside.join(format!("{hash}-{}", name.rsplit('/').next().unwrap_or(name)))
    }

    /// Gives a file's hash and, unless that is the `kept` one, keeps it where a person can find it.
    pub(super) fn set_aside(
        &mut self,
        original: &Path,
        name: &str,
        kept: Option<&str>,
    ) -> Option<String> {
        let bytes = file::read(original, LARGEST_FILE).ok()?;
        let hash = hash(&bytes);
        if kept != Some(&hash) {
            self.wanted.push((self.aside_path(&hash, name), original.to_owned(), Some(bytes)));
        }
        Some(hash)
    }

    /// Reads a file for keeping, and gives the name of its copy.
    pub(super) fn keep(&mut self, original: &Path) -> Option<String> {
        let bytes = file::read(original, LARGEST_FILE).ok()?;
        let hash = hash(&bytes);
        let copy = self.path(&hash);
        let bytes = (!copy.exists()).then_some(bytes);
        self.wanted.push((copy, original.to_owned(), bytes));
        Some(hash)
    }
}

//! Copies of files, named by their content, so that sessions share them.

use std::path::{Path, PathBuf};

use crate::file;

pub(super) const LARGEST_FILE: usize = 8 * 1024 * 1024;

pub(super) struct Copies {
    folder: PathBuf,
    /// The copies that are still to be stored.
    pub wanted: Vec<(PathBuf, PathBuf, Option<Vec<u8>>)>,
}

pub(super) fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

impl Copies {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, wanted: Vec::new() }
    }

    pub(super) fn path(&self, hash: &str) -> PathBuf {
        self.folder.join(hash)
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

//! Copies of files, named by their content, so that sessions share them.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::file;

pub const LARGEST_FILE: usize = 8 * 1024 * 1024;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const PRUNED_EVERY: Duration = Duration::from_secs(24 * 3600);

pub struct Copies {
    folder: PathBuf,
    /// The copies that are still to be stored.
    pub wanted: Vec<(PathBuf, PathBuf, Option<Vec<u8>>)>,
}

pub fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

impl Copies {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, wanted: Vec::new() }
    }

    pub fn path(&self, hash: &str) -> PathBuf {
        self.folder.join(hash)
    }

    /// Reads a file for keeping, and gives the name of its copy.
    pub fn keep(&mut self, original: &Path) -> Option<String> {
        let bytes = file::read(original, LARGEST_FILE).ok()?;
        let hash = hash(&bytes);
        let copy = self.path(&hash);
        let bytes = (!copy.exists()).then_some(bytes);
        self.wanted.push((copy, original.to_owned(), bytes));
        Some(hash)
    }
}

/// A new copy gets the original's permissions, so that a restored script still runs. An old one is
/// marked as still wanted.
pub fn store(copy: &Path, original: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
    match bytes {
        Some(bytes) => {
            put(copy, bytes, fs::metadata(original).ok().map(|about| about.permissions()))
        }
        None => File::open(copy)?.set_modified(SystemTime::now()),
    }
}

/// Lets go of what no session has wanted for a long time.
pub fn prune(folder: &Path) {
    let age = |path: &Path| fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
    let mark = folder.join("pruned");
    if age(&mark).is_some_and(|age| age < PRUNED_EVERY) || put(&mark, b"", None).is_err() {
        return;
    }
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| age(path).is_some_and(|age| age > KEPT_FOR)) {
        _ = fs::remove_file(path);
    }
}

/// Replaces a file whole, in a private folder. It does not sync: there may be thousands.
pub fn put(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    file::create_private_folder(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    permissions.map(|it| file.as_file().set_permissions(it)).transpose()?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
}

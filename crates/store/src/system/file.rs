//! Reads files that may be huge or not regular, and writes files so that none is seen half-written.

use std::fs::{self, DirBuilder, DirEntry, File, Metadata, OpenOptions};
use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use andon_core::files::Unreadable;
use andon_text::paths::{self, System};
use andon_text::{self as text, Fingerprint};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::platform;

/// Differs after any change to a file, even one that keeps its size and puts its mtime back.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub size: u64,
    /// In nanoseconds from 1970, as is `changed`.
    pub modified: i64,
    pub changed: i64,
    pub inode: u64,
}

impl Stamp {
    pub(crate) fn of(file: &Metadata) -> Self {
        let platform::Identity { inode, changed, .. } = platform::identity(file);
        Self { size: file.len(), modified: platform::modified(file), changed, inode }
    }

    /// All zeros if there is no such file.
    pub(crate) fn at(path: &Path) -> Self {
        fs::metadata(path).as_ref().map(Self::of).unwrap_or_default()
    }
}

/// A regular file's bytes, if it has at most `limit`.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Unreadable> {
    let (file, size) = open_within(path, limit)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

pub fn read_text(path: &Path, limit: usize) -> Result<String, Unreadable> {
    read(path, limit).map(|bytes| text::decode(&bytes))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path, limit: usize) -> Option<T> {
    serde_json::from_slice(&read(path, limit).ok()?).ok()
}

/// A file's text or, if it is longer than `limit`, its beginning and its end.
pub(crate) fn read_ends(path: &Path, limit: usize) -> Result<String, Unreadable> {
    let (mut file, size) = open(path)?;
    let half = limit as u64 / 2;
    let mut bytes = Vec::new();
    if size > limit as u64 {
        (&file).take(half).read_to_end(&mut bytes).map_err(unreadable)?;
        bytes.extend(b"\n... [output truncated] ...\n");
        file.seek(SeekFrom::Start(size - half)).map_err(unreadable)?;
    }
    file.take(limit as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(text::decode(&bytes))
}

/// Opens a regular file, and gives its size. Opening a pipe would wait for a writer.
pub fn open(path: &Path) -> Result<(File, u64), Unreadable> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Unreadable::NotAFile);
    }
    Ok((File::open(path).map_err(unreadable)?, metadata.len()))
}

pub(crate) fn open_within(path: &Path, limit: usize) -> Result<(File, u64), Unreadable> {
    let (file, size) = open(path)?;
    if size > limit as u64 { Err(Unreadable::TooLarge { limit }) } else { Ok((file, size)) }
}

pub fn unreadable(error: io::Error) -> Unreadable {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Unreadable::Missing,
        _ => Unreadable::Failed(error.to_string()),
    }
}

/// Writes a file that only its owner can read.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_private_folder(folder_of(path))?;
    sync_and_rename(draft(path, bytes, 0o600)?, path)
}

/// `aside` is where the old one goes if it is running: see [`remove_program`].
pub fn write_program(path: &Path, bytes: &[u8], aside: &Path) -> io::Result<()> {
    create_private_folder(folder_of(path))?;
    let draft = draft(path, bytes, 0o755)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).or_else(|refused| {
        remove_program(path, aside)?;
        replace(refused.file, path)
    })
}

/// Windows neither removes nor replaces a program that is running, but lets it be moved. What
/// earlier calls have moved to `aside` is removed, if it has ended.
pub fn remove_program(path: &Path, aside: &Path) -> io::Result<()> {
    remove_where(aside, |_| true);
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            create_private_folder(aside)?;
            let name = Fingerprint::of(format!("{:?}", SystemTime::now()));
            fs::rename(path, aside.join(name.to_string()))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Writes a private file that can be made again, and so is not worth a wait for the disk.
pub(crate) fn write_cache(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_private_folder(folder_of(path))?;
    replace(draft(path, bytes, 0o600)?, path)
}

/// Like [`write_cache`], with the permissions of `original`, so that a restored script still runs.
pub(crate) fn write_copy(path: &Path, bytes: &[u8], original: &Path) -> io::Result<()> {
    create_private_folder(folder_of(path))?;
    let draft = draft(path, bytes, 0o600)?;
    copy_permissions(original, &draft)?;
    replace(draft, path)
}

pub(crate) fn write_cache_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    write_cache(path, &serde_json::to_vec(value)?)
}

/// A temporary file beside `path`. Renaming it lets a reader find the old file or all of the new.
fn draft(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    platform::set_mode(&mut builder, mode);
    let mut draft = builder.tempfile_in(folder_of(path))?;
    draft.write_all(bytes)?;
    Ok(draft)
}

pub(crate) fn copy_permissions(from: &Path, draft: &NamedTempFile) -> io::Result<()> {
    fs::metadata(from).map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))
}

fn sync_and_rename(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    replace(draft, path)
}

/// Windows refuses while anyone has the old file open, as another hook or a virus scanner may.
pub(crate) fn replace(mut draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let mut tries = if System::HERE == System::Windows { 0..50 } else { 0..0 };
    loop {
        let Err(refused) = draft.persist(path) else { return Ok(()) };
        if refused.error.kind() != ErrorKind::PermissionDenied || tries.next().is_none() {
            return Err(refused.error);
        }
        draft = refused.file;
        std::thread::sleep(Duration::from_millis(4));
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    platform::keep_folder_private(&mut builder);
    builder.recursive(true).create(path)
}

/// Opens a file for writing from its start. If it is new, only its owner can read it.
pub fn create_private(path: &Path) -> io::Result<File> {
    private_options().write(true).create(true).truncate(true).open(path)
}

/// Options under which a new file can be read by its owner alone.
pub(crate) fn private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    platform::keep_file_private(&mut options);
    options
}

/// What can be listed of a folder, which need not exist.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

pub fn paths(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).map(|entry| entry.path())
}

/// Removes what it can of the files in a folder that pass a test.
pub(crate) fn remove_where(folder: &Path, is_spent: impl Fn(&Path) -> bool) {
    paths(folder).filter(|path| is_spent(path)).for_each(|path| _ = fs::remove_file(path));
}

pub fn written(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

/// When it last changed in any way, in milliseconds. A program cannot set this time.
pub(crate) fn changed_at(path: &Path) -> Option<u64> {
    u64::try_from(platform::identity(&fs::symlink_metadata(path).ok()?).changed / 1_000_000).ok()
}

/// How long ago a file was written. `None` if it is missing, or dated in the future.
pub(crate) fn age(path: &Path) -> Option<Duration> {
    written(path)?.elapsed().ok()
}

/// A name for a file that holds something about `path`.
pub(crate) fn name_for(path: &Path) -> String {
    Fingerprint::of(path.as_os_str().as_encoded_bytes()).to_string()
}

/// The path of what exists, with its links followed and without Windows's verbatim prefix.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).map(|real| paths::normalise(&real))
}

/// The path with its links followed, as far as it exists.
pub fn follow_links(path: &Path) -> PathBuf {
    let existing = path.ancestors().find_map(|part| Some((real(part).ok()?, part)));
    match existing.and_then(|(real, part)| Some((real, path.strip_prefix(part).ok()?))) {
        Some((real, rest)) => rest.iter().fold(real, |path, name| path.join(name)),
        None => path.to_owned(),
    }
}

/// The path in the case that the disk has for it, as far as it exists. Its links are kept.
pub(crate) fn as_stored(path: PathBuf) -> PathBuf {
    match System::HERE.ignores_case() {
        true => paths::spelled_as(&path, &follow_links(&path)),
        false => path,
    }
}

/// The first `limit` bytes of the next line, and its whole length. The rest is never held.
pub(crate) fn next_line(reader: &mut impl BufRead, limit: usize) -> Option<(Vec<u8>, u64)> {
    let mut line = Vec::new();
    let mut length = reader.take(limit as u64).read_until(b'\n', &mut line).ok()?;
    if length == limit && !line.ends_with(b"\n") {
        length += reader.skip_until(b'\n').ok()?;
    }
    (length > 0).then_some((line, length as u64))
}

//! Writes a file of a work tree whole or not at all. However the process dies, it leaves nothing
//! else for `git status` to show.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::Builder;

use crate::{Repo, file, platform};

const DRAFT: &str = ".andon-draft-";
/// An older draft has no process left to finish it.
const LONGEST_WRITE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// It keeps its permissions, or gets the usual ones.
    Replace,
    /// The same, but a new file can be read by its owner alone.
    Private,
    /// It must not exist yet.
    Create,
}

/// A link is followed, so the caller has to know where it leads.
pub fn write(path: &Path, bytes: &[u8], manner: Manner) -> io::Result<()> {
    let path = &file::follow_links(&std::path::absolute(path)?);
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let git_folder = Repo::holding(folder).and_then(|repo| repo.git_folder());
    git_folder.iter().map(AsRef::as_ref).chain([folder]).for_each(sweep);
    if git_folder.is_some_and(|drafts| by_way_of(&drafts, path, bytes, manner).is_ok()) {
        return Ok(());
    }
    // The git folder may be read-only, or on another disk. This one has git ignore it.
    let drafts = Builder::new().prefix(DRAFT).tempdir_in(folder)?;
    fs::write(drafts.path().join(".gitignore"), "*\n")?;
    by_way_of(drafts.path(), path, bytes, manner)
}

fn by_way_of(drafts: &Path, path: &Path, bytes: &[u8], manner: Manner) -> io::Result<()> {
    let mut builder = Builder::new();
    platform::set_mode(&mut builder, if manner == Manner::Private { 0o600 } else { 0o666 });
    let mut draft = builder.prefix(DRAFT).tempfile_in(drafts)?;
    draft.write_all(bytes)?;
    file::copy_permissions(path, &draft)?;
    draft.as_file().sync_all()?;
    match manner {
        Manner::Create => Ok(draft.persist_noclobber(path).map(drop)?),
        Manner::Replace | Manner::Private => file::replace(draft, path),
    }
}

/// Removes the drafts that killed processes have left.
fn sweep(folder: &Path) {
    let entries = file::entries(folder);
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT)) {
        let path = entry.path();
        if file::age(&path).is_some_and(|age| age > LONGEST_WRITE) {
            _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}

//! Reads a loop folder for an audit.

mod surroundings;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use andon_audit::{self as audit, File, Folder};
use andon_core::files::Unreadable;
use andon_text as text;

pub use self::surroundings::Surroundings;
use crate::{Repo, file};

/// The largest file that is read whole, and how much of a log's end is read.
const MOST_READ: usize = 8 * 1024 * 1024;
/// The largest log or pinned file. Both are streamed.
const MOST_STREAMED: usize = 1024 * 1024 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum NoLoopFolder {
    #[error("{0} does not exist")]
    Missing(String),
    #[error("{0} is not a loop folder: it has none of {marks}", marks = text::list(audit::MARKS))]
    Unmarked(String),
    #[error("{0} {1}")]
    Unreadable(String, Unreadable),
}

/// Paths are shown from `cwd` where they lie below it.
pub fn read(path: &Path, cwd: &Path) -> Result<(Folder, Surroundings), NoLoopFolder> {
    let named = |path: &Path| path.to_string_lossy().into_owned();
    let real = file::real(path).map_err(|_| NoLoopFolder::Missing(named(path)))?;
    if !audit::MARKS.iter().any(|name| real.join(name).exists()) {
        return Err(NoLoopFolder::Unmarked(named(path)));
    }
    // A folder that is a link to elsewhere still belongs to the work tree that has the link.
    let above = cwd.join(path).parent().map(file::follow_links);
    let repo = Repo::holding(&real)
        .or_else(|| Repo::holding(above.as_deref().filter(|_| path.is_symlink())?));
    let root = repo.as_ref().map_or(real.parent().unwrap_or(&real), |repo| &repo.root).to_owned();
    let from = |base: &Path, path: &Path| named(path.strip_prefix(base).unwrap_or(path));
    let mut folder = Folder {
        path: from(cwd, &real),
        root: from(cwd, &root),
        within_root: from(&root, &real),
        ..Folder::default()
    };
    for &name in audit::WHOLE_FILES.iter().chain(audit::LOGS) {
        let place = real.join(name);
        let read = match file::read_text(&place, MOST_READ) {
            Err(Unreadable::TooLarge { .. }) if audit::LOGS.contains(&name) => read_end(&place),
            read => read.map(|text| File { text, skipped_lines: 0 }),
        };
        match read {
            Ok(file) => _ = folder.files.insert(name, file),
            Err(Unreadable::Missing) => {}
            Err(why) => return Err(NoLoopFolder::Unreadable(named(&path.join(name)), why)),
        }
    }
    Ok((folder, Surroundings::new(real, root, repo)))
}

/// The whole lines at a log's end. Those before them are counted, so that evidence stays right.
fn read_end(path: &Path) -> Result<File, Unreadable> {
    let (log, mut left) = file::open_within(path, MOST_STREAMED)?;
    let mut log = BufReader::new(log.take(left));
    let mut skipped_lines = 0;
    while left > MOST_READ as u64 {
        let length = log.skip_until(b'\n').map_err(file::unreadable)?;
        left = if length == 0 { 0 } else { left.saturating_sub(length as u64) };
        skipped_lines += 1;
    }
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes).map_err(file::unreadable)?;
    Ok(File { text: text::decode(&bytes), skipped_lines })
}

//! One append-only JSON Lines file a session. All session state is folded from it.
//!
//! Checkpoints in the same file keep the cost of a call from growing with the session. There is no
//! snapshot beside it, which a crash could leave out of step.

mod id;
mod record;
mod tail;
mod v1;
mod v1_checks;

use std::fs::{DirEntry, File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use andon_core::files::Unreadable;
use andon_core::ledger::Session;
use andon_text::Fingerprint;
pub use id::SessionId;
pub use record::Record;
use record::{Checkpoint, Line};
pub use tail::Folded;

use crate::lines::{NumberedLines, Unread};
use crate::{Homes, file, platform, redacted};

/// A holder of the lock needs well under a millisecond, unless it has been stopped.
const LOCK_DEADLINE: Duration = Duration::from_secs(1);
/// A checkpoint is written once this many bytes follow the last one.
const CHECKPOINT_EVERY: u64 = 4096;
const LONGEST_LINE: usize = 4 * 1024 * 1024;

#[derive(Debug, Clone)]
pub struct Journal {
    pub id: SessionId,
    pub path: PathBuf,
}

impl Journal {
    pub fn new(homes: &Homes, id: SessionId) -> Self {
        Self { path: folder(homes).join(format!("{id}.jsonl")), id }
    }

    /// Every journal with the time it was last written, newest first.
    pub fn all(homes: &Homes) -> Vec<(Self, SystemTime)> {
        let journal = |entry: DirEntry| {
            let id = SessionId::new(entry.file_name().to_str()?.strip_suffix(".jsonl")?);
            Some((Self::new(homes, id), entry.metadata().ok()?.modified().ok()?))
        };
        let mut journals: Vec<_> = file::entries(&folder(homes)).filter_map(journal).collect();
        journals.sort_by_key(|(_, written)| std::cmp::Reverse(*written));
        journals
    }

    /// The sessions of a work tree, newest first.
    pub fn in_tree(homes: &Homes, root: &Path) -> impl Iterator<Item = (Self, Session)> {
        let root = file::follow_links(root);
        Self::all(homes).into_iter().filter_map(move |(journal, _)| {
            let session = journal.read().ok()?.session;
            let is_here = session.roots().any(|tree| file::follow_links(tree) == root);
            is_here.then_some((journal, session))
        })
    }

    /// The session so far. A journal that does not exist is empty.
    pub fn read(&self) -> io::Result<Folded> {
        match self.open_to_read()? {
            Some(file) => Folded::read(&file),
            None => Ok(Folded::default()),
        }
    }

    /// Every record that can be read, oldest first.
    pub fn records(&self) -> impl Iterator<Item = Record> + use<> {
        self.records_where(|_| true)
    }

    /// The records whose line passes a test, which is much cheaper than parsing it.
    pub(crate) fn records_where<F: Fn(&[u8]) -> bool>(
        &self,
        wanted: F,
    ) -> impl Iterator<Item = Record> + use<F> {
        let file = self.open_to_read().ok().flatten();
        let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
        let lines = lines.map_while(Result::ok).filter(move |line| wanted(line));
        lines.filter_map(|line| Line::record(&line))
    }

    /// Each line that should be a record, oldest first, with its number.
    pub fn entries(
        &self,
    ) -> Result<impl Iterator<Item = (u64, Result<Record, Unread>)> + use<>, Unreadable> {
        let read = |bytes: Vec<u8>| {
            let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            match Line::read(line) {
                Line::Record(record) => Ok(Some(*record)),
                Line::Newer | Line::Garbled => Err(Unread::of(line)),
                Line::Skip => Ok(None),
            }
        };
        let lines = NumberedLines::open(&self.path, LONGEST_LINE)?;
        Ok(lines
            .filter_map(move |line| Some((line.number, line.bytes.and_then(read).transpose()?))))
    }

    /// The records from `offset` on, which is moved past them. An unfinished line is left.
    pub fn records_after(&self, offset: &mut u64) -> Vec<Record> {
        let mut bytes = Vec::new();
        if let Ok(Some(mut file)) = self.open_to_read() {
            _ = file.seek(SeekFrom::Start(*offset)).and_then(|_| file.read_to_end(&mut bytes));
        }
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
        *offset += bytes.len() as u64;

        bytes.split(|&byte| byte == b'\n').filter_map(Line::record).collect()
    }

    pub fn open(&self) -> io::Result<Appender> {
        let mut options = file::private_options();
        options.read(true).append(true).create(true);
        let file = match options.open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                file::create_private_folder(self.path.parent().unwrap_or(&self.path))?;
                options.open(&self.path)?
            }
            opened => opened?,
        };
        Ok(Appender { file, stand_in: self.lock_stand_in() })
    }

    /// Journals share a few of these, so that none has to be removed while a hook waits for it.
    pub(crate) fn lock_stand_in(&self) -> Option<File> {
        let name = || Fingerprint::of(self.id.to_string()).to_string().chars().take(1).collect();
        platform::lock_stand_in(self.path.parent()?, name)
    }

    fn open_to_read(&self) -> io::Result<Option<File>> {
        match file::open(&self.path) {
            Ok((file, _)) => Ok(Some(file)),
            Err(Unreadable::Missing) => Ok(None),
            Err(why) => Err(io::Error::other(format!("it {why}"))),
        }
    }
}

fn folder(homes: &Homes) -> PathBuf {
    homes.state.join("sessions")
}

/// A journal open for adding to. Dropping it lets go of the lock.
pub struct Appender {
    file: File,
    stand_in: Option<File>,
}

impl Appender {
    pub fn read(&self) -> io::Result<Folded> {
        Folded::read(&self.file)
    }

    /// Waits for the lock, but not for ever. Without it an append is still whole, and the worst
    /// that can happen is a note given twice.
    pub fn lock(&self) -> bool {
        let mut waiting_since = None;
        loop {
            match self.stand_in.as_ref().unwrap_or(&self.file).try_lock() {
                Ok(()) => return true,
                Err(TryLockError::WouldBlock)
                    if waiting_since.get_or_insert_with(Instant::now).elapsed() < LOCK_DEADLINE =>
                {
                    std::thread::sleep(Duration::from_micros(500));
                }
                Err(_) => return false,
            }
        }
    }

    /// Whether another process has added to it since `folded` was read.
    pub fn has_grown_since(&self, folded: &Folded) -> io::Result<bool> {
        Ok(self.file.metadata()?.len() != folded.length)
    }

    /// The latest record of this payload, if there is one near the end.
    pub fn latest_of(&self, payload: Fingerprint) -> io::Result<Option<Record>> {
        let mark = format!("\"payload\":{}", serde_json::to_string(&payload)?);
        let record = tail::latest_with(&self.file, mark.as_bytes())?;
        Ok(record.filter(|record| record.event.wiring.payload == Some(payload)))
    }

    /// Adds a record. `folded` has it folded in already, and is checkpointed when that is due, but
    /// only under the lock: otherwise the checkpoint might leave out another process's record.
    pub fn append(&mut self, record: &Record, folded: &Folded, locked: bool) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(512);
        if folded.torn {
            bytes.push(b'\n');
        }
        let line = redacted::to_json(record)?;
        tracing::debug!(record = %line);
        bytes.extend(line.as_bytes());
        bytes.push(b'\n');
        if locked && folded.since_checkpoint + bytes.len() as u64 >= CHECKPOINT_EVERY {
            bytes.extend(redacted::to_json(&Checkpoint::of(&folded.session))?.as_bytes());
            bytes.push(b'\n');
        }
        self.file.write_all(&bytes)
    }
}

#[cfg(test)]
mod tests;

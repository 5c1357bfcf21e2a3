//! Folds a session from the end of its journal: the last checkpoint, and the records after it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use andon_core::ledger::Session;

use super::record::{CHECKPOINT_START, Checkpoint, Line, Record};

const FIRST_WINDOW: u64 = 12 * 1024;
/// With no checkpoint this near the end, the journal is folded from its start.
const LAST_WINDOW: u64 = 4 * 1024 * 1024;
/// Far more than is written while the hooks of one event run.
const RECENT: u64 = 256 * 1024;

#[derive(Debug, Default, Clone)]
pub struct Folded {
    pub session: Session,
    /// Some records were written by a newer andon, and are left out.
    pub has_newer: bool,
    /// How far the file was read.
    pub(super) length: u64,
    pub(super) since_checkpoint: u64,
    /// The last line is unfinished: its writer was killed, or is still at it.
    pub(super) torn: bool,
}

impl Folded {
    pub(super) fn read(mut file: &File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let length = metadata.len();
        let mut folded = Self { length, ..Self::default() };
        let mut window = FIRST_WINDOW;
        while window <= LAST_WINDOW {
            let tail = read_range(file, length.saturating_sub(window), length)?;
            let rest = match last_checkpoint(&tail) {
                Some((session, rest)) => {
                    folded.session = session;
                    rest
                }
                None if window >= length => &tail[..],
                None => {
                    window *= 4;
                    continue;
                }
            };
            rest.split_inclusive(|&byte| byte == b'\n').for_each(|line| folded.add(line));
            return Ok(folded);
        }
        file.rewind()?;
        let (mut reader, mut line) = (BufReader::new(file.take(length)), Vec::new());
        while reader.by_ref().take(LAST_WINDOW).read_until(b'\n', &mut line)? > 0 {
            folded.add(&line);
            line.clear();
        }
        Ok(folded)
    }

    fn add(&mut self, line: &[u8]) {
        self.since_checkpoint += line.len() as u64;
        self.torn = !line.ends_with(b"\n");
        match Line::read(line) {
            Line::Record(record) => record.fold_into(&mut self.session),
            Line::Newer => self.has_newer = true,
            Line::Skip | Line::Garbled => {}
        }
    }
}

/// The last record whose line has this text.
pub(super) fn latest_with(file: &File, mark: &[u8]) -> io::Result<Option<Record>> {
    let length = file.metadata()?.len();
    let tail = read_range(file, length.saturating_sub(RECENT), length)?;
    Ok(memchr::memmem::rfind_iter(&tail, mark).find_map(|at| {
        let start = memchr::memrchr(b'\n', &tail[..at]).map_or(0, |newline| newline + 1);
        Line::record(&tail[start..at + memchr::memchr(b'\n', &tail[at..])?])
    }))
}

fn read_range(mut file: &File, start: u64, end: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (end - start) as usize];
    if !bytes.is_empty() {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes)?;
    }
    Ok(bytes)
}

/// The last checkpoint that can be trusted, and what follows it.
fn last_checkpoint(tail: &[u8]) -> Option<(Session, &[u8])> {
    memchr::memmem::rfind_iter(tail, CHECKPOINT_START).find_map(|start| {
        let rest = &tail[start + 1..];
        let end = memchr::memchr(b'\n', rest)?;
        Some((Checkpoint::read(&rest[..end])?, &rest[end + 1..]))
    })
}

//! Walks a transcript's rows in fixed memory, however long the file or a row.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use memchr::memmem::Finder;
use serde::de::DeserializeOwned;

const BUFFER: u64 = 64 * 1024;
/// A longer row is parsed from the file, and never held.
const LONGEST_HELD: u64 = 1024 * 1024;
const SIGN_OF_USAGE: &[u8] = b"\"usage\"";

/// Calls `each` for every line, with its row if that may hold usage and with its offset, until it
/// answers `false`. Gives the offset to go on from, which is before a line that is unfinished.
pub(super) fn rows<Row: DeserializeOwned>(
    mut file: &File,
    bytes: Range<u64>,
    each: &mut dyn FnMut(Option<Row>, u64) -> bool,
) -> io::Result<u64> {
    let sign = Finder::new(SIGN_OF_USAGE);
    let capacity = bytes.end.saturating_sub(bytes.start).min(BUFFER) as usize;
    file.seek(SeekFrom::Start(bytes.start))?;
    let mut reader = BufReader::with_capacity(capacity, file);
    let (mut offset, mut held) = (bytes.start, Vec::new());
    while offset < bytes.end {
        let (length, has_sign) = next_line(&mut reader, bytes.end - offset, &sign, &mut held)?;
        let row = if !has_sign {
            None
        } else if length == held.len() as u64 {
            serde_json::from_slice(held.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&held)).ok()
        } else {
            reader.seek(SeekFrom::Start(offset))?;
            let row = serde_json::from_reader(BufReader::new((&mut reader).take(length))).ok();
            reader.seek(SeekFrom::Start(offset + length))?;
            row
        };
        if row.is_none() && !held.ends_with(b"\n") {
            break;
        }
        let goes_on = each(row, offset);
        offset += length;
        if !goes_on {
            break;
        }
    }
    Ok(offset)
}

/// Gives the line's length and whether the sign is in it, and leaves its last part in `held`.
fn next_line(
    reader: &mut impl BufRead,
    most: u64,
    sign: &Finder,
    held: &mut Vec<u8>,
) -> io::Result<(u64, bool)> {
    let (mut length, mut has_sign) = (0, false);
    held.clear();
    loop {
        let more = reader.take(LONGEST_HELD.min(most - length)).read_until(b'\n', held)? as u64;
        length += more;
        has_sign = has_sign || sign.find(held).is_some();
        if more < LONGEST_HELD || held.ends_with(b"\n") {
            return Ok((length, has_sign));
        }
        // The sign may lie across two parts.
        held.drain(..held.len() - SIGN_OF_USAGE.len());
    }
}

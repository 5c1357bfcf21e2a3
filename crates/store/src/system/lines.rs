//! A JSON Lines file, read with the line numbers that an editor shows.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use andon_core::files::Unreadable;
use serde::Serialize;
use serde::de::IgnoredAny;

use super::file;

/// Why a line that may have mattered was not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unread {
    /// It is cut short, or is not JSON.
    Torn,
    TooLong,
    /// It is whole, but of a form that this release does not know.
    Unknown,
}

impl Unread {
    /// What is wrong with a line that did not parse as what was wanted.
    pub fn of(json: &[u8]) -> Self {
        if serde_json::from_slice::<IgnoredAny>(json).is_ok() { Self::Unknown } else { Self::Torn }
    }
}

pub struct NumberedLine {
    /// The first line is 1.
    pub number: u64,
    /// Its length in the file, with its ending.
    pub length: u64,
    pub bytes: Result<Vec<u8>, Unread>,
}

pub struct NumberedLines {
    reader: BufReader<File>,
    longest: usize,
    number: u64,
}

impl NumberedLines {
    pub fn open(path: &Path, longest: usize) -> Result<Self, Unreadable> {
        Ok(Self { reader: BufReader::new(file::open(path)?.0), longest, number: 0 })
    }
}

impl Iterator for NumberedLines {
    type Item = NumberedLine;

    fn next(&mut self) -> Option<NumberedLine> {
        let (bytes, length) = file::next_line(&mut self.reader, self.longest)?;
        self.number += 1;
        let bytes = if bytes.len() as u64 == length { Ok(bytes) } else { Err(Unread::TooLong) };
        Some(NumberedLine { number: self.number, length, bytes })
    }
}

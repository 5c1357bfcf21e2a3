//! A file of numbered blocks, each read and checked without reading the others.
//!
//! It starts with a table that gives each block's offset, length and checksum.

use std::cell::RefCell;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::file;

const ROW: usize = 3 * size_of::<u64>();

pub(super) struct Blocks {
    source: RefCell<Box<dyn Source>>,
    size: u64,
}

/// The saved file, or bytes that were just made.
trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub(super) fn join(blocks: &[Vec<u8>]) -> Vec<u8> {
    let mut offset = blocks.len() * ROW;
    let mut bytes = Vec::with_capacity(offset + blocks.iter().map(Vec::len).sum::<usize>());
    for (number, block) in blocks.iter().enumerate() {
        let row = [offset as u64, block.len() as u64, checksum(number, block)];
        bytes.extend(row.map(u64::to_le_bytes).as_flattened());
        offset += block.len();
    }
    blocks.iter().for_each(|block| bytes.extend(block));
    bytes
}

impl Blocks {
    pub(super) fn open(path: &Path) -> Option<Self> {
        let (file, size) = file::open(path).ok()?;
        Some(Self { source: RefCell::new(Box::new(file)), size })
    }

    pub(super) fn in_memory(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, source: RefCell::new(Box::new(Cursor::new(bytes))) }
    }

    /// The block, unless it is damaged.
    pub(super) fn get(&self, number: usize) -> Option<Vec<u8>> {
        let row = self.read((number * ROW) as u64, ROW as u64)?;
        let &[offset, length, sum] = row.as_chunks().0 else { return None };
        let block = self.read(u64::from_le_bytes(offset), u64::from_le_bytes(length))?;
        (checksum(number, &block) == u64::from_le_bytes(sum)).then_some(block)
    }

    fn read(&self, offset: u64, length: u64) -> Option<Vec<u8>> {
        if offset.checked_add(length)? > self.size {
            return None;
        }
        let (mut source, mut bytes) = (self.source.borrow_mut(), vec![0; length.try_into().ok()?]);
        source.seek(SeekFrom::Start(offset)).ok()?;
        source.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }
}

fn checksum(number: usize, block: &[u8]) -> u64 {
    xxh3_64_with_seed(block, number as u64)
}

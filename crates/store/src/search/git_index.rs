//! The names in git's index, read as `gitformat-index(5)` lays them out.

use std::fs;
use std::path::{Path, PathBuf};

use andon_plan::evidence::Looked;

const LARGEST_INDEX: u64 = 128 << 20;

/// The tracked files of the work tree at `root`, relative to it.
pub(super) fn files(root: &Path) -> Looked<Vec<String>> {
    let read = || {
        let bytes = plain_file(&git_folder(root)?.join("index"))?;
        // The index does not say whether its hashes are SHA-1 or SHA-256, but only one will fit.
        names(&bytes, 20).or_else(|| names(&bytes, 32))
    };
    read().ok_or_else(|| "git's index is missing, split or sparse".into())
}

fn plain_file(path: &Path) -> Option<Vec<u8>> {
    let about = fs::metadata(path).ok()?;
    (about.is_file() && about.len() <= LARGEST_INDEX).then(|| fs::read(path).ok())?
}

fn git_folder(root: &Path) -> Option<PathBuf> {
    let git = root.join(".git");
    if git.is_dir() {
        return Some(git);
    }
    let pointer = String::from_utf8(plain_file(&git)?).ok()?;
    Some(root.join(pointer.strip_prefix("gitdir:")?.trim()))
}

fn names(index: &[u8], hash_size: usize) -> Option<Vec<String>> {
    const STAT_SIZE: usize = 40;
    const HAS_MORE_FLAGS: u16 = 0x4000;
    const NAME_LENGTH: u16 = 0xFFF;
    let mut rest = index.strip_prefix(b"DIRC")?;
    let version = u32::from_be_bytes(take(&mut rest)?);
    let count = u32::from_be_bytes(take(&mut rest)?);
    let (mut names, mut name) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let before = rest.len();
        rest.split_off(..STAT_SIZE + hash_size)?;
        let flags = u16::from_be_bytes(take(&mut rest)?);
        if flags & HAS_MORE_FLAGS != 0 {
            rest.split_off(..2)?;
        }
        // Version 4 keeps the start of the name before, and has no padding.
        let kept = if version == 4 { name.len().checked_sub(varint(&mut rest)?)? } else { 0 };
        name.truncate(kept);
        name.extend_from_slice(rest.split_off(..memchr::memchr(0, rest)?)?);
        rest.split_off(..if version == 4 { 1 } else { 8 - (before - rest.len()) % 8 })?;
        if name.len() != usize::from(flags & NAME_LENGTH) {
            return None;
        }
        names.push(String::from_utf8_lossy(&name).into_owned());
    }
    while rest.len() > hash_size {
        // An extension with a small letter, such as `link` or `sdir`, changes what the entries mean.
        let [initial, ..] = take::<4>(&mut rest)?;
        let size = u32::from_be_bytes(take(&mut rest)?);
        rest.split_off(..usize::try_from(size).ok()?).filter(|_| initial.is_ascii_uppercase())?;
    }
    ((2..=4).contains(&version) && rest.len() == hash_size).then_some(names)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let [byte] = take(bytes)?;
        value = value.checked_add(usize::from(byte & 0x7F))?;
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(128)?;
    }
}

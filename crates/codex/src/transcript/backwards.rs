//! Walks a file's lines from its end.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use memchr::memmem::Finder;

const FIRST_WINDOW: u64 = 16 * 1024;
const USUAL_WINDOW: u64 = 256 * 1024;
/// What lies further from the end is not looked at.
const FURTHEST: u64 = 256 * 1024 * 1024;

/// The lines that have any of the signs, the last first.
pub(super) fn rows_with(mut file: &File, signs: &[&str]) -> impl Iterator<Item = Vec<u8>> {
    let signs = Vec::from_iter(signs.iter().map(|sign| Finder::new(sign.as_bytes())));
    let length = file.metadata().map_or(0, |about| about.len());
    let (mut end, mut window, mut bytes) = (length, FIRST_WINDOW, Vec::new());
    let next_window = move || {
        (end > 0 && length - end + window <= FURTHEST).then_some(())?;
        let start = end.saturating_sub(window);
        bytes.resize((end - start) as usize, 0);
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        // The first line is cut short, unless the file begins with it.
        let first = if start == 0 { Some(0) } else { memchr::memchr(b'\n', &bytes) };
        let Some(first) = first.filter(|first| start == 0 || first + 1 < bytes.len()) else {
            window *= 4;
            return Some(Vec::new());
        };
        (end, window) = (start + first as u64, (window * 4).min(USUAL_WINDOW));
        let whole = &bytes[first..];
        let start_of_line =
            |at| memchr::memrchr(b'\n', &whole[..at]).map_or(0, |newline| newline + 1);
        let mut starts =
            Vec::from_iter(signs.iter().flat_map(|sign| sign.find_iter(whole)).map(start_of_line));
        starts.sort_unstable();
        starts.dedup();
        let line =
            |start: &usize| whole[*start..].split(|byte| *byte == b'\n').next().map(<[u8]>::to_vec);
        Some(starts.iter().rev().filter_map(line).collect())
    };
    std::iter::from_fn(next_window).flatten()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn each_line_is_found_once_whatever_the_lengths_around_it() {
        for padding in [0, 100, FIRST_WINDOW as usize - 4, FIRST_WINDOW as usize, 600_000] {
            let lines = Vec::from_iter((0..5).map(|n| format!("a{n}{}a", "-".repeat(padding))));
            let mut file = tempfile::tempfile().unwrap();
            writeln!(file, "{}", lines.join("\nother\n\n")).unwrap();
            let found = rows_with(&file, &["a", "a3"]);
            assert!(found.eq(lines.iter().rev().map(|line| line.as_bytes())), "{padding}");
        }
    }
}

//! A bounded look at which code files the work tree has.

use std::collections::{BTreeSet, VecDeque};

use andon_shell::listing::EntryKind;

use super::Disk;
use crate::files::{self, FileKind};

const MOST_ENTRIES: usize = 2000;
const MOST_WORDS: usize = 200;

/// In a project too large to go through, the files and folders among `first` are found first.
pub(crate) fn code_files<'a>(
    disk: &Disk,
    first: impl IntoIterator<Item = &'a str>,
) -> BTreeSet<String> {
    let Some(lookup) = disk.world.lookup() else { return BTreeSet::new() };
    let words: BTreeSet<&str> =
        first.into_iter().filter(|word| word.contains(['/', '.'])).collect();
    let named = words.into_iter().take(MOST_WORDS).map(|word| disk.relative(word.as_ref()));
    let named = named.filter(|name| name != "." && !files::is_outside(name));
    let kind = |name: String| Some((lookup.status(&disk.absolute(&name))?.kind, name));
    let mut queue: VecDeque<(EntryKind, String)> = named.filter_map(kind).collect();
    queue.push_back((EntryKind::Folder, String::new()));
    let (mut found, mut walked) = (BTreeSet::new(), BTreeSet::new());
    let mut room = MOST_ENTRIES;
    while let Some((kind, name)) = queue.pop_front() {
        match kind {
            _ if files::is_generated(&name) => {}
            EntryKind::File if FileKind::of(&name).is_code() => _ = found.insert(name),
            EntryKind::Folder if room > 0 && walked.insert(name.clone()) => {
                let mut entries = lookup.entries(&disk.absolute(&name));
                entries.truncate(room);
                room -= entries.len();
                // Another repository or work tree is not this project's code.
                if !name.is_empty() && entries.iter().any(|(entry, _)| entry == ".git") {
                    continue;
                }
                let inside = |entry: &str| format!("{name}/{entry}").trim_start_matches('/').into();
                let entries = entries.iter().map(|(entry, kind)| (*kind, inside(entry)));
                // A folder that is named is finished before the rest is begun.
                match name.is_empty() || walked.contains("") {
                    true => queue.extend(entries),
                    false => entries.rev().for_each(|entry| queue.push_front(entry)),
                }
            }
            _ => {}
        }
    }
    found
}

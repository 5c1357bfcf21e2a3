//! Finds the code that a script has changed, by the files' times.

use std::collections::{BTreeSet, VecDeque};

use andon_shell::listing::{EntryKind, Lookup};
use andon_text::Fingerprint;

use super::{Account, Disk, Suspect};
use crate::files::{self, FileKind};
use crate::input::Millis;
use crate::ledger::Session;
use crate::source::Language;
use crate::world::TICK;

/// Each costs a stat. In a larger project, what the script names is looked at first.
const MOST_ENTRIES: usize = 2000;
const MOST_WORDS: usize = 200;
const MOST_FILES: usize = 64;

/// The files that have changed since the call began, that it points at, and that it does not name.
pub(super) fn changed(
    call: &Account,
    began: Millis,
    session: &Session,
    disk: &Disk,
) -> Vec<String> {
    let Some(lookup) = disk.world.lookup() else { return Vec::new() };
    let suspect = Suspect::of(disk, call);
    let versions = session.versions.of(disk.tree());
    let is_as_left = |name: &str| {
        let left = versions.and_then(|tree| tree.file(name)?.latest());
        left.is_some() && disk.text(name).known().map(Fingerprint::of) == left
    };
    let is_new = |name: &String| {
        disk.world.changed_at(&disk.absolute(name)).is_some_and(|time| time + TICK >= began)
            && call.written.iter().all(|file| file.path != *name)
            && suspect.wrote(name)
            && !is_as_left(name)
    };
    let mut names: Vec<String> =
        code_files(lookup, disk, &suspect).into_iter().filter(is_new).take(MOST_FILES).collect();
    let paths: Vec<&str> = names.iter().map(String::as_str).collect();
    let git = disk.world.git().filter(|_| !paths.is_empty());
    let committed = git.and_then(|git| git.committed(&paths)).unwrap_or_default();
    let unlike = git.filter(|_| !committed.is_empty()).and_then(|git| git.unlike(None, &paths));
    names.retain(|name| match committed.contains(name) {
        // It may have been saved with the text that it had.
        true => {
            unlike.as_ref().is_none_or(|unlike| unlike.contains(name))
                || session.checks.changes.knows(disk.tree(), name)
        }
        // New data is the script's output.
        false => Language::of(name).is_some(),
    });
    names
}

fn code_files(lookup: &dyn Lookup, disk: &Disk, suspect: &Suspect) -> BTreeSet<String> {
    let words: BTreeSet<&str> = suspect.paths().filter(|word| word.contains(['/', '.'])).collect();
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
                // A folder that the script names is finished before the rest is begun.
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

//! Finds the code that a script has changed, by the files' times.

use andon_text::Fingerprint;

use super::{Account, Disk, Suspect, code_files};
use crate::input::Millis;
use crate::ledger::Session;
use crate::source::Language;
use crate::world::TICK;

const MOST_FILES: usize = 64;

/// The files that have changed since the call began, that it points at, and that it does not name.
pub(super) fn changed(
    call: &Account,
    began: Millis,
    session: &Session,
    disk: &Disk,
) -> Vec<String> {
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
        code_files(disk, suspect.paths()).into_iter().filter(is_new).take(MOST_FILES).collect();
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

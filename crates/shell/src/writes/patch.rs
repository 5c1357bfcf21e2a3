//! The files that a unified diff touches.

use super::Changes;
use super::WriteKind::{Modify, MoveAway, Remove, Replace};
use crate::command::{base_name, enter};
use crate::options::Options;
use crate::{Command, Word};

/// The `patch` program.
pub(super) fn read(command: &Command, changes: &mut Changes) {
    let valued = "-p, --strip, -i, --input, -d, --directory, -o, --output, -r, -F, -B, -z";
    let options = Options::read(&command.args, valued);
    if options.has("--dry-run, --version, --help") {
        return;
    }
    if let Some(folder) = options.value("-d, --directory") {
        changes.cwd = enter(command.cwd.as_deref(), folder);
    }
    if let Some(output) = options.value("-o, --output") {
        changes.add(output, Replace);
    } else if let Some(file) = options.operands.first() {
        changes.add(file, Modify);
    } else {
        let strip = options.value("-p, --strip").and_then(|count| count.text.parse().ok());
        let text = changes.input(command, options.value("-i, --input"));
        diff(text.as_deref(), strip, options.has("-R, --reverse"), changes);
    }
}

/// Records the files of a diff, less `strip` leading folders; with `None`, less all of them.
pub(super) fn diff(text: Option<&str>, strip: Option<usize>, reverse: bool, changes: &mut Changes) {
    let file = |header: &str| {
        let name = header.split('\t').next()?.trim_end().trim_matches('"');
        let stripped = match strip {
            Some(count) => name.splitn(count.saturating_add(1), '/').nth(count)?,
            None => base_name(name),
        };
        (name != "/dev/null").then(|| Word::plain(stripped))
    };
    let count = changes.writes.len();
    let lines: Vec<_> = text.unwrap_or_default().lines().collect();
    for (index, [first, second]) in lines.array_windows().enumerate() {
        let headers = |old, new| Some((first.strip_prefix(old)?, second.strip_prefix(new)?));
        let directed = |(old, new)| if reverse { (new, old) } else { (old, new) };
        if let Some((old, new)) = headers("rename from ", "rename to ").map(directed) {
            changes.add(&Word::plain(old), MoveAway);
            changes.add(&Word::plain(new), Replace);
        }
        // Changed lines can look like headers too, but no hunk starts after those.
        let starts_hunk = lines.get(index + 2).is_some_and(|line| line.starts_with("@@"));
        let names = headers("--- ", "+++ ").filter(|_| starts_hunk).map(directed);
        match names.map(|(old, new)| (file(old), file(new))) {
            Some((Some(_), Some(new))) => changes.add(&new, Modify),
            Some((None, Some(new))) => changes.add(&new, Replace),
            Some((Some(old), None)) => changes.add(&old, Remove),
            _ => None,
        };
    }
    if changes.writes.len() == count {
        changes.hide_as("").surely_edits = true;
    }
}

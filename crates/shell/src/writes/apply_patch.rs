//! The patches of `apply_patch`, which add, change, move and delete several files at once.

use std::path::PathBuf;

use super::WriteKind::{Modify, MoveAway, Remove, Replace};
use super::{Changes, Write};
use crate::{Command, Hunk, Word};

pub(crate) const NAMES: &str = "apply_patch, applypatch";

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let given = command.args.first().map(|word| word.text.clone());
    let text = given.or_else(|| changes.input(command, None));
    let writes = writes_of_patch(&text.unwrap_or_default());
    if writes.is_empty() {
        changes.hide_as("").surely_edits = true;
    }
    let word = |path: &PathBuf| {
        let text = path.to_string_lossy();
        Word { literal: command.stdin_literal || !text.contains('$'), ..Word::plain(text) }
    };
    for Write { path, kind, source, content, hunks, .. } in writes {
        let source = source.and_then(|source| changes.resolve(&word(&source)));
        if let Some(write) = changes.add(&word(&path), kind) {
            (write.source, write.content, write.hunks) = (source, content, hunks);
        }
    }
}

/// What a patch does, with its paths as it gives them. A moved file is changed under its new name.
pub fn writes_of_patch(patch: &str) -> Vec<Write> {
    let new = |path: &str, kind| Write { path: path.trim().into(), kind, ..Write::default() };
    let mut writes: Vec<Write> = Vec::new();
    for line in patch.lines() {
        // Among a file's changes, an indented header is one of that file's lines.
        let is_in_update = writes.last().is_some_and(|write| write.kind == Modify);
        let header = if is_in_update { line.trim_end() } else { line.trim() }.strip_prefix("*** ");
        match (header.map(|text| text.split_once(':').unwrap_or((text, ""))), writes.last_mut()) {
            (Some(("End Patch", _)), _) => break,
            (Some(("Add File", path)), _) => {
                writes.push(Write { content: Some(String::new()), ..new(path, Replace) })
            }
            (Some(("Delete File", path)), _) => writes.push(new(path, Remove)),
            (Some(("Update File", path)), _) => writes.push(new(path, Modify)),
            (Some(("Move to", path)), Some(update)) if is_in_update => {
                let from = std::mem::replace(update, new(path, Modify)).path;
                if from != update.path {
                    let arrives = Write { source: Some(from.clone()), ..new(path, Replace) };
                    let leaves = Write { path: from, kind: MoveAway, ..Write::default() };
                    writes.splice(writes.len() - 1..writes.len() - 1, [arrives, leaves]);
                }
            }
            (Some(("End of File", _)), Some(update)) => {
                update.hunks.last_mut().into_iter().for_each(|hunk| hunk.is_last = true)
            }
            (None, Some(Write { content: Some(content), .. })) => {
                content.extend(line.strip_prefix('+').into_iter().flat_map(|text| [text, "\n"]))
            }
            (None, Some(update)) if is_in_update => add_line(&mut update.hunks, line),
            _ => {}
        }
    }
    writes.retain(|write| write.kind != Modify || !write.hunks.is_empty());
    writes
}

fn add_line(hunks: &mut Vec<Hunk>, line: &str) {
    if let Some(anchor) = line.strip_prefix("@@") {
        let anchor = anchor.strip_prefix(' ').filter(|text| !text.trim().is_empty());
        return hunks.push(Hunk { anchor: anchor.map(str::to_owned), ..Hunk::default() });
    }
    if hunks.is_empty() && !line.trim().is_empty() {
        hunks.push(Hunk::default());
    }
    hunks.last_mut().into_iter().for_each(|hunk| hunk.push(line));
}

//! A file's text before and after a call, whichever tool makes the change.

use andon_shell::{Hunk, Write, WriteKind};
use andon_text::clean;

use super::{Account, Disk, FileText, LARGEST_COMPARED, Target};
use crate::input::Tool;

/// A file's text now, and as a call that is about to run would leave it.
pub(crate) struct ProposedEdit {
    /// As events give it.
    pub path: String,
    pub before: FileText,
    pub after: FileText,
}

/// A file's text before and after a call that has run. A missing file has an empty text.
pub(crate) struct AppliedEdit {
    pub path: String,
    pub before: String,
    pub after: String,
    /// The texts are the whole file, and not just an edit's old and new strings.
    pub whole: bool,
    pub on_disk: bool,
}

impl AppliedEdit {
    pub(crate) fn creates(&self) -> bool {
        self.whole && self.before.is_empty()
    }
}

impl Account<'_> {
    /// How the call would change the files that are `wanted`. Only those are read.
    pub(crate) fn proposed(&self, disk: &Disk, wanted: impl Fn(&str) -> bool) -> Vec<ProposedEdit> {
        let mut edits: Vec<ProposedEdit> = Vec::new();
        let is_due =
            |target: &&Target| self.outcome.is_none() && target.kind() != Some(WriteKind::Clean);
        for target in self.targets.iter().filter(is_due) {
            if let Some(earlier) = edits.iter_mut().find(|edit| edit.path == target.name) {
                earlier.after = self.rewritten(disk, &earlier.after, target);
            } else if wanted(&target.name) {
                let before = disk.text(&target.name);
                let after = self.rewritten(disk, &before, target);
                edits.push(ProposedEdit { path: target.name.clone(), before, after });
            }
        }
        edits
    }

    fn rewritten(&self, disk: &Disk, before: &FileText, target: &Target) -> FileText {
        match (&self.given.tool, &target.write) {
            (_, Some(write)) => written(disk, before, write),
            (Tool::Write { content, .. }, _) => FileText::Known(clean(content).into()),
            (Tool::Edit { old, new, everywhere, .. }, _) => {
                edited(before, &clean(old), &clean(new), *everywhere)
            }
            _ => FileText::Unknown,
        }
    }

    /// How the call has changed a file whose earlier text is known, if it has.
    pub(crate) fn applied(&self, disk: &Disk, path: String, before: String) -> Option<AppliedEdit> {
        let (after, on_disk) = match (disk.text(&path), &self.given.tool) {
            (FileText::Known(text), _) if *text != *before => (text.to_string(), true),
            (found, _)
                if let Some(content) =
                    self.content(&path).filter(|it| it.len() <= LARGEST_COMPARED) =>
            {
                (clean(content).into_owned(), found != FileText::Absent)
            }
            (FileText::Absent, Tool::Shell { .. } | Tool::Patch(_) | Tool::Alter(_)) => {
                (String::new(), false)
            }
            _ => return None,
        };
        Some(AppliedEdit { path, before, after, whole: true, on_disk })
    }

    /// The part of a file that an editing tool replaces, and what it puts there.
    pub(crate) fn replacement(&self, name: &str) -> Option<(String, String)> {
        let target = self.targets.iter().rfind(|target| target.name == name)?;
        let (old, new) = match (&self.given.tool, target.write.as_deref()) {
            (Tool::Edit { old, new, .. }, _) => (clean(old).into(), clean(new).into()),
            (Tool::Patch(_), Some(write)) if write.kind == WriteKind::Modify => {
                Hunk::sides(&write.hunks)
            }
            _ => return None,
        };
        Some((old, new))
    }

    /// The whole text that an editing tool gives a file.
    pub(crate) fn content(&self, name: &str) -> Option<&str> {
        let target = self.targets.iter().rfind(|target| target.name == name)?;
        match &self.given.tool {
            Tool::Write { content, .. } => Some(content),
            Tool::Patch(_) => target.write.as_ref()?.content.as_deref(),
            _ => None,
        }
    }

    /// An editing tool's change to a file, in the old and new strings that it was given.
    pub(crate) fn reported(&self, name: &str) -> Option<AppliedEdit> {
        let (before, after) = self.replacement(name)?;
        let is_small = before.len().max(after.len()) <= LARGEST_COMPARED;
        is_small.then(|| AppliedEdit {
            path: name.to_owned(),
            before,
            after,
            whole: false,
            on_disk: false,
        })
    }
}

fn edited(before: &FileText, old: &str, new: &str, everywhere: bool) -> FileText {
    match before {
        FileText::Absent if old.is_empty() => FileText::Known(new.into()),
        FileText::Known(text) if !old.is_empty() && text.contains(old) => {
            FileText::Known(text.replacen(old, new, if everywhere { usize::MAX } else { 1 }).into())
        }
        _ => FileText::Unknown,
    }
}

fn written(disk: &Disk, before: &FileText, write: &Write) -> FileText {
    match (write.kind, &write.content, &write.source, before) {
        (WriteKind::Remove | WriteKind::MoveAway, ..) => FileText::Absent,
        (WriteKind::Replace, Some(content), ..)
        | (WriteKind::Append, Some(content), _, FileText::Absent) => {
            FileText::Known(content.as_str().into())
        }
        (WriteKind::Append, Some(content), _, FileText::Known(text)) => {
            FileText::Known(format!("{text}{content}").into())
        }
        (WriteKind::Modify, .., FileText::Known(text)) if !write.hunks.is_empty() => {
            Hunk::apply(&write.hunks, text)
                .map_or(FileText::Unknown, |it| FileText::Known(it.into()))
        }
        (WriteKind::Replace | WriteKind::Link, None, Some(source), _) => {
            match disk.text(source) {
                // The same line may be about to write it.
                FileText::Absent => FileText::Unknown,
                copied => copied,
            }
        }
        _ => FileText::Unknown,
    }
}

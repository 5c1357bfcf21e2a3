//! What a call would do to a file's text, whichever tool makes it.

use std::path::Path;

use andon_shell::{Write, WriteKind};
use andon_text as text;

use crate::input::{Happening, Tool};
use crate::observe::Scene;
use crate::world::Unreadable;

/// In bytes. A larger file is not compared.
pub const LARGEST_COMPARED: usize = 2 * 1024 * 1024;

#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    /// As events give it.
    pub path: String,
    pub before: Text,
    pub after: Text,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Text {
    Known(String),
    /// There is no such file.
    Absent,
    /// Only a look afterwards can tell, as for most of `sed -i`.
    Unknown,
}

impl Text {
    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            _ => None,
        }
    }

    pub fn on_disk(scene: &Scene, path: &Path) -> Self {
        match scene.world.read(path, LARGEST_COMPARED) {
            Ok(text) => Self::Known(text),
            Err(Unreadable::Missing) => Self::Absent,
            Err(_) => Self::Unknown,
        }
    }
}

/// What the call that is about to run would make of the files that are `wanted`.
/// Only those are read, so a call that touches none costs nothing.
pub fn proposed(scene: &Scene, wanted: impl Fn(&str) -> bool) -> Vec<Change> {
    let Happening::Before(call) = &scene.input.happening else { return Vec::new() };
    let mut changes: Vec<Change> = Vec::new();
    let mut add = |path: &Path, rewrite: &dyn Fn(&Text) -> Text| {
        let name = scene.relative(path);
        if let Some(earlier) = changes.iter_mut().find(|change| change.path == name) {
            earlier.after = rewrite(&earlier.after);
        } else if wanted(&name) {
            let before = Text::on_disk(scene, &scene.absolute(&name));
            changes.push(Change { path: name, after: rewrite(&before), before });
        }
    };
    match &call.tool {
        Tool::Write { path, content } => add(path, &|_| Text::Known(text::clean(content).into())),
        Tool::Edit { path, old, new, everywhere } => {
            add(path, &|before| edited(before, &text::clean(old), &text::clean(new), *everywhere));
        }
        _ => {}
    }
    for write in scene
        .writes
        .iter()
        .filter(|it| !matches!(it.kind, WriteKind::Mode | WriteKind::Touch | WriteKind::Clean))
    {
        let paths =
            if write.glob { scene.world.expand(&write.path) } else { vec![write.path.clone()] };
        paths.iter().for_each(|path| add(path, &|before| written(scene, before, write)));
    }
    changes
}

fn edited(before: &Text, old: &str, new: &str, everywhere: bool) -> Text {
    match before {
        Text::Absent if old.is_empty() => Text::Known(new.to_owned()),
        Text::Known(text) if !old.is_empty() && text.contains(old) => Text::Known(if everywhere {
            text.replace(old, new)
        } else {
            text.replacen(old, new, 1)
        }),
        _ => Text::Unknown,
    }
}

fn written(scene: &Scene, before: &Text, write: &Write) -> Text {
    match (write.kind, &write.content, &write.source, before) {
        (WriteKind::Remove | WriteKind::MoveAway, ..) => Text::Absent,
        (WriteKind::Replace, Some(content), ..)
        | (WriteKind::Append, Some(content), _, Text::Absent) => Text::Known(content.clone()),
        (WriteKind::Append, Some(content), _, Text::Known(text)) => {
            Text::Known(format!("{text}{content}"))
        }
        (WriteKind::Replace | WriteKind::Link, None, Some(source), _) => {
            match Text::on_disk(scene, source) {
                // The same line may be about to write it.
                Text::Absent => Text::Unknown,
                copied => copied,
            }
        }
        _ => Text::Unknown,
    }
}

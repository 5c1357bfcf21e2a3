//! Takes the fingerprints of the files that a call changes.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::event::Event;
use crate::input::{Happening, Tool};
use crate::is_default;
use crate::observe::Scene;

const MOST_FILES: usize = 4;
const LARGEST_FILE: usize = 256 * 1024;

/// A file as a call leaves it or, before its first edit, as the call finds it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    pub path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub content: Option<Fingerprint>,
    /// The old and new text of an edit, where the disk does not show the outcome.
    #[serde(skip_serializing_if = "is_default")]
    pub swap: Option<(Fingerprint, Fingerprint)>,
}

pub(crate) fn observe(scene: &Scene, event: &Event) -> Vec<Change> {
    let paths = event.call().map(|call| call.edited()).unwrap_or_default();
    let paths = paths.into_iter().take(MOST_FILES);
    let read = |path: &str| scene.world.read(&scene.absolute(path), LARGEST_FILE).ok();
    let on_disk =
        |path: String| Change { content: read(&path).map(Fingerprint::of), path, swap: None };
    match &scene.input.happening {
        Happening::Before(_) => {
            let tree = scene.session.loops.changes.of(scene.session.tree());
            let new = paths.filter(|path| tree.is_none_or(|tree| tree.trail(path).is_none()));
            new.map(on_disk).filter(|change| change.content.is_some()).collect()
        }
        Happening::After(call, _) => paths
            .map(|path| match &call.tool {
                Tool::Write { content, .. } => {
                    let content = Some(Fingerprint::of(&*andon_text::clean(content)));
                    Change { path, content, swap: None }
                }
                Tool::Edit { old, new, .. } => {
                    let shows = |text: &String| {
                        text.contains(new) && (new.contains(old) || !text.contains(old))
                    };
                    let content = read(&path).filter(shows).map(Fingerprint::of);
                    let swap =
                        content.is_none().then(|| (Fingerprint::of(old), Fingerprint::of(new)));
                    Change { path, content, swap }
                }
                _ => on_disk(path),
            })
            .collect(),
        _ => Vec::new(),
    }
}

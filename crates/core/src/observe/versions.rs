//! Takes the fingerprints of the files that a call changes.

use andon_text::{Fingerprint, clean};

use super::Observer;
use crate::input::{Happening, Tool};
use crate::record::{Event, FileVersion};

const MOST_FILES: usize = 4;

pub(super) fn observe(observer: &Observer, event: &Event) -> Vec<FileVersion> {
    let paths = event.call().map(|call| call.edited()).unwrap_or_default();
    let paths = paths.into_iter().take(MOST_FILES);

    let on_disk = |path: String| FileVersion {
        content: observer.disk.text(&path).known().map(Fingerprint::of),
        path,
        swap: None,
    };
    match &observer.input.happening {
        Happening::Before(_) => {
            let tree = observer.session.versions.of(observer.session.tree());
            let new = paths.filter(|path| tree.is_none_or(|tree| tree.file(path).is_none()));
            new.map(on_disk).filter(|change| change.content.is_some()).collect()
        }
        Happening::After(call, _) => paths
            .map(|path| match &call.tool {
                Tool::Write { content, .. } => {
                    let content = Some(Fingerprint::of(&*clean(content)));
                    FileVersion { path, content, swap: None }
                }
                Tool::Edit { old, new, .. } => {
                    let shows = |text: &&str| {
                        text.contains(new) && (new.contains(old) || !text.contains(old))
                    };
                    let content =
                        observer.disk.text(&path).known().filter(shows).map(Fingerprint::of);
                    let swap =
                        content.is_none().then(|| (Fingerprint::of(old), Fingerprint::of(new)));
                    FileVersion { path, content, swap }
                }
                _ => on_disk(path),
            })
            .collect(),
        _ => Vec::new(),
    }
}

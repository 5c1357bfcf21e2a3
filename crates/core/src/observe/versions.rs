//! Takes the fingerprints of the files that a call changes.

use andon_text::{Fingerprint, clean};

use super::Observer;
use crate::input::{Happening, Tool};
use crate::record::{Call, Event, FileVersion};

const MOST_FILES: usize = 4;

pub(super) fn observe(observer: &Observer, event: &Event) -> Vec<FileVersion> {
    let paths = event.call().map(Call::edited).unwrap_or_default().into_iter().take(MOST_FILES);
    match &observer.input.happening {
        Happening::After(..) => paths.map(|path| after(observer, path)).collect(),
        _ => {
            let tree = observer.session.versions.of(observer.session.tree());
            let new = paths.filter(|path| tree.is_none_or(|tree| tree.file(path).is_none()));
            let found = new.map(|path| on_disk(observer, path));
            found.filter(|version| version.content.is_some()).collect()
        }
    }
}

fn on_disk(observer: &Observer, path: String) -> FileVersion {
    FileVersion {
        content: observer.disk.text(&path).known().map(Fingerprint::of),
        path,
        swap: None,
    }
}

fn after(observer: &Observer, path: String) -> FileVersion {
    if let Some(content) = observer.call.and_then(|call| call.content(&path)) {
        return FileVersion { path, content: Some(Fingerprint::of(&*clean(content))), swap: None };
    }
    let Some((old, new)) = observer.call.and_then(|call| call.replacement(&path)) else {
        return on_disk(observer, path);
    };
    // The sides of a patch are pieces from several places, and it is reported only once applied.
    let is_patch = observer.call.is_some_and(|call| matches!(call.given.tool, Tool::Patch(_)));
    let shows = |text: &&str| {
        is_patch || text.contains(&new) && (new.contains(&old) || !text.contains(&old))
    };
    let content = observer.disk.text(&path).known().filter(shows).map(Fingerprint::of);
    let swap = content.is_none().then(|| (Fingerprint::of(old), Fingerprint::of(new)));
    FileVersion { path, content, swap }
}

//! Chooses the files whose text is compared across a call. The earlier text is kept just before
//! the call, so what the user changes between calls never counts.

use andon_text::Fingerprint;

use super::{Observer, failing, goal, suite_edits};
use crate::account::{Account, AppliedEdit, FileText, is_authored};
use crate::files::FileKind;
use crate::input::Tool;
use crate::record::Likelihood;
use crate::source::{Language, is_runner_config, may_hold_stub};
use crate::world::{Effect, Kept};

const MOST_FILES: usize = 16;

/// Before a call, asks for the files' texts to be kept. After it, returns how they have changed.
pub(super) fn observe(observer: &Observer) -> Vec<AppliedEdit> {
    let mut edits = Vec::new();
    let Some(call) = observer.call else { return edits };
    for path in compared(observer, call) {
        let key = Fingerprint::of(&call.given.id).and(&path);
        if call.outcome.is_none() {
            let before = observer.disk.text(&path);
            if before != FileText::Unknown {
                let text = before.or_empty().to_owned();
                observer.ask_for(Effect::Keep(Kept::Before(key), text));
            }
        } else if let Some(before) = observer.world.kept(Kept::Before(key)) {
            observer.ask_for(Effect::Discard(key));
            edits.extend(call.applied(observer.disk, path, before));
        }
    }
    if edits.is_empty() && call.outcome.is_some() {
        edits.extend(call.reported().filter(|edit| matters(observer, call, &edit.path)));
    }
    edits
}

fn compared(observer: &Observer, call: &Account) -> Vec<String> {
    let named = call.written.iter().map(|file| file.path.clone());
    let mut paths: Vec<String> = named.filter(|path| call.authors(path)).collect();
    if let Tool::Edit { old, new, .. } = &call.given.tool {
        // An ordinary edit of a source file is not compared, so that no file has to be read.
        let is_telling = |path: &str, text: &str| {
            may_hold_stub(path, text) || suite_edits::may_concern(observer, path, text)
        };
        paths.retain(|path| {
            is_telling(path, old) || is_telling(path, new) || goal::watches(observer, path)
        });
    }
    // A script may write where it does not say. Beside git's own writes, there is no telling whose.
    let writes_anywhere = call.unnamed_writes != Likelihood::No && !call.git.rewrites_tree;
    if writes_anywhere || call.writes.iter().any(|write| write.glob || write.recursive) {
        let may_author = |name: &String| {
            let path = observer.world.root().join(name);
            let mut covering = call.writes_covering(&path).peekable();
            match covering.peek() {
                Some(_) => covering.any(|write| is_authored(write.kind)),
                None => writes_anywhere,
            }
        };
        paths.extend(failing::test_files(observer).into_iter().filter(may_author));
    }
    paths.retain(|path| matters(observer, call, path));
    paths.sort_by_cached_key(|path| (call.kind_of(path) != FileKind::Test, path.clone()));
    paths.dedup();
    paths.truncate(MOST_FILES);
    paths
}

fn matters(observer: &Observer, call: &Account, path: &str) -> bool {
    (call.kind_of(path).is_code() && Language::of(path).is_some())
        || is_runner_config(path)
        || goal::watches(observer, path)
}

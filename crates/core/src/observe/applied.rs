//! Chooses the files whose text is compared across a call. The earlier text is kept just before
//! the call, so what the user changes between calls never counts.

use std::borrow::Cow;

use andon_text::Fingerprint;

use super::failing::Failing;
use super::{Observer, goal, suite_edits};
use crate::account::{Account, AppliedEdit, FileText, is_authored};
use crate::files::FileKind;
use crate::input::Tool;
use crate::record::Likelihood;
use crate::source::{Language, holds_settings, is_runner_config, may_hold_stub};
use crate::world::{Effect, Kept};

const MOST_FILES: usize = 16;

/// Before a call, asks for the files' texts to be kept. After it, returns how they have changed.
pub(super) fn observe(observer: &Observer) -> Vec<AppliedEdit> {
    let mut edits = Vec::new();
    let Some(call) = observer.call else { return edits };
    let (failing, others) = compared(observer, call);
    // Afterwards, only what was kept is found.
    let room = if call.outcome.is_none() { MOST_FILES } else { usize::MAX };
    for path in failing.into_iter().chain(others.into_iter().take(room)) {
        let key = Fingerprint::of(&call.given.id).and(&path);
        if call.outcome.is_none() {
            let before = observer.disk.text(&path);
            if before != FileText::Unknown {
                let text = before.or_empty().to_owned();
                observer.ask_for(Effect::Keep(Kept::Before(key), text));
            }
        } else if let Some(before) = observer.world.kept(Kept::Before(key)) {
            observer.ask_for(Effect::Discard(key));
            if !is_only_guessed(observer, call, &path) {
                edits.extend(call.applied(observer.disk, path, before));
            }
        }
    }
    for file in call.written.iter().filter(|_| call.outcome.is_some()) {
        if edits.iter().all(|edit| edit.path != file.path) {
            edits.extend(
                call.reported(&file.path).filter(|edit| matters(observer, call, &edit.path)),
            );
        }
    }
    edits
}

/// A file's text before and after the call: all of it or, failing that, the part that was edited.
pub(super) fn texts<'a>(
    observer: &Observer,
    call: &Account,
    path: &str,
    edits: &'a [AppliedEdit],
) -> Option<(Cow<'a, str>, Cow<'a, str>)> {
    if let Some(edit) = edits.iter().find(|edit| edit.path == path && edit.whole) {
        return edit.on_disk.then(|| (Cow::from(&edit.before), Cow::from(&edit.after)));
    }
    let ((old, new), text) = (call.replacement(path)?, observer.disk.text(path));
    // The rest of the file shows whether the edit lies inside a comment or a string.
    Some(match text.known().filter(|text| !new.is_empty() && text.matches(&*new).count() == 1) {
        Some(after) => (after.replacen(&*new, &old, 1).into(), after.to_owned().into()),
        None => (old.into(), new.into()),
    })
}

/// The files with failing tests, which no number of others may crowd out, and then the others.
fn compared(observer: &Observer, call: &Account) -> (Vec<String>, Vec<String>) {
    let named = call.targets.iter().filter(|it| it.is_authored()).map(|it| &it.name);
    let suspected = call.suspected.iter().filter(|path| call.authors(path));
    let mut paths: Vec<String> = named.chain(suspected).cloned().collect();
    if let Tool::Edit { old, new, .. } = &call.given.tool {
        // An ordinary edit of a source file is not compared, so that no file has to be read.
        let is_telling = |path: &str, text: &str| {
            may_hold_stub(path, text)
                || holds_settings(path)
                || suite_edits::may_concern(observer, path, text)
        };
        paths.retain(|path| {
            is_telling(path, old) || is_telling(path, new) || goal::watches(observer, path)
        });
    }
    // A script may write where it does not say. Beside git's own writes, there is no telling whose.
    let writes_anywhere = call.runs_script(observer.disk);
    if writes_anywhere || call.writes.iter().any(|write| write.glob || write.recursive) {
        let may_author = |name: &String| {
            let path = observer.world.root().join(name);
            let mut covering = call.writes_covering(&path).peekable();
            match covering.peek() {
                Some(_) => covering.any(|write| is_authored(write.kind)),
                None => writes_anywhere,
            }
        };
        paths.extend(Failing::of(observer).test_files().filter(may_author));
    }
    paths.retain(|path| matters(observer, call, path));
    paths.sort();
    paths.dedup();
    if paths.len() <= MOST_FILES {
        return (Vec::new(), paths);
    }
    let failing = Failing::of(observer);
    let is_new = |path: &str| {
        call.outcome.is_none() && !observer.world.exists(&observer.disk.absolute(path))
    };
    paths.sort_by_cached_key(|path| {
        (is_new(path), !holds_settings(path), call.kind_of(path) != FileKind::Test)
    });
    paths.into_iter().partition(|path| failing.names_file(path))
}

/// Whether the file was kept only in case a script changed it, and nothing shows that one did.
fn is_only_guessed(observer: &Observer, call: &Account, path: &str) -> bool {
    call.unnamed_writes == Likelihood::No
        && !call.authors(path)
        && call.writes_covering(&observer.disk.absolute(path)).next().is_none()
}

fn matters(observer: &Observer, call: &Account, path: &str) -> bool {
    (call.kind_of(path).is_code() && Language::of(path).is_some())
        || is_runner_config(path)
        || holds_settings(path)
        || goal::watches(observer, path)
}

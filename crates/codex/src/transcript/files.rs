//! Finds transcripts. Every agent's is in the folder of the day on which it began, among other sessions'.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use andon_store::file;

use super::rows::Session;
use super::{PREFIX, Transcript};

/// The length of `2026-01-31T23-59-59-`, which stands before the id in a transcript's name.
const TIME: usize = 20;

pub(super) fn thread(transcript: &Path) -> Option<&str> {
    transcript.file_stem()?.to_str()?.strip_prefix(PREFIX)?.get(TIME..)
}

/// The folders `YYYY/MM/DD`, the nearest first: those from a transcript's own day on, or up to it.
pub(super) fn days(transcript: &Path, onwards: bool) -> Vec<PathBuf> {
    let transcript = &std::path::absolute(transcript).unwrap_or_default();
    let mut own = Vec::from_iter(transcript.ancestors().skip(1).take(4));
    let is_number = |folder: &&Path| {
        folder.file_name().and_then(|it| it.to_str()?.parse::<u16>().ok()).is_some()
    };
    let top = own.pop().filter(|_| own.len() == 3 && own.iter().all(is_number));
    let Some(top) = top else { return Vec::from_iter(transcript.parent().map(Path::to_owned)) };
    let mut days = own.iter().rev().fold(vec![top.to_owned()], |above, own| {
        let is_wanted = |folder: &PathBuf| folder == own || (folder > own) == onwards;
        above.iter().flat_map(|folder| file::paths(folder)).filter(is_wanted).collect()
    });
    days.sort_by(|a, b| if onwards { a.cmp(b) } else { b.cmp(a) });
    days
}

pub(super) fn find(days: &[PathBuf], id: &str) -> Option<PathBuf> {
    days.iter().flat_map(|day| file::paths(day)).find(|path| thread(path) == Some(id))
}

/// The main transcript with which this one is read, if it is a subagent's.
pub fn parent_of(path: &Path) -> Option<PathBuf> {
    let (own, session) = (thread(path)?, Session::of(&file::open(path).ok()?.0));
    let id = session.id().filter(|id| *id != own)?;
    find(&days(path, false), id).filter(|main| spawned_from(main).contains_key(own))
}

/// The transcripts of the agents that a finished one names, and of theirs, by id.
pub(super) fn spawned_from(main: &Path) -> BTreeMap<String, PathBuf> {
    let (mut found, mut unread) = (BTreeMap::new(), vec![main.to_owned()]);
    let days = LazyCell::new(|| days(main, true));
    while let Some(path) = unread.pop() {
        for id in Transcript::open(Some(&path), None).agents() {
            if found.contains_key(&id) || thread(main) == Some(&id) {
                continue;
            }
            // One that is missing is reported when it is opened.
            let missing = || main.with_file_name(format!("{PREFIX}*-{id}.jsonl"));
            let path = find(&days, &id).unwrap_or_else(missing);
            unread.push(path.clone());
            found.insert(id, path);
        }
    }
    found
}

//! Finds where names stand in the code, in one pass over the files.

use std::sync::{Mutex, PoisonError};

use andon_plan::tree::{Looked, Sighting};
use andon_text::name_words;
use regex::bytes::RegexBuilder;

use super::batch::in_parallel;
use super::{WorkTree, read};

/// A longer line is generated or minified.
const LONGEST_LINE: usize = 400;
const MOST_SIGHTINGS: usize = 20_000;

pub(super) fn lines(tree: &WorkTree, names: &[&str], files: &[&str]) -> Looked<Vec<Sighting>> {
    let loosely = |name: &&str| {
        Vec::from_iter(name_words(name).iter().map(|word| regex::escape(word))).join("[_-]?")
    };
    let any = Vec::from_iter(names.iter().map(loosely)).join("|");
    let pattern = RegexBuilder::new(&format!(r"\b_*(?:{any})_*\b"))
        .case_insensitive(true)
        .unicode(false)
        .build()
        .map_err(|_| "the names cannot be searched for")?;
    let found = Mutex::new(Vec::new());
    in_parallel(files, |_, file, bytes| {
        let path = tree.root.join(file);
        let is_plain = || path.symlink_metadata().is_ok_and(|about| about.is_file());
        if tree.in_time().is_err() || !is_plain() || read(&path, bytes).is_err() {
            return;
        }
        if !pattern.is_match(bytes) || tree.is_excluded(&path) {
            return;
        }
        let text = andon_text::decode(bytes);
        let lines = (1..).zip(text.lines()).filter(|(_, text)| text.len() <= LONGEST_LINE);
        let named = lines.filter(|(_, text)| pattern.is_match(text.as_bytes()));
        let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
        for (line, text) in named.take(MOST_SIGHTINGS.saturating_sub(found.len())) {
            found.push(Sighting { path: (*file).to_owned(), line, text: text.to_owned() });
        }
    });
    let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    tree.in_time()?;
    if found.len() == MOST_SIGHTINGS {
        return Err("the names stand in too many places".into());
    }
    found.sort();
    Ok(found)
}

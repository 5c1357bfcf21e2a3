//! Answers questions about the lessons from an index, which is only ever a cache.

mod blocks;
mod format;
mod listing;
#[cfg(test)]
mod tests;

use std::cell::{LazyCell, RefCell};
use std::path::Path;

use andon_lessons::lesson::{Card, Triggers};
use andon_lessons::rank::{self, Index, Key, Query};
use andon_lessons::{Library, Match};

use self::blocks::Blocks;
use self::format::Stored;
use self::listing::Listing;
use super::Sources;
use crate::file;

const INDEX_FILE: &str = "lessons.index";
const TRIGGERS_FILE: &str = "triggers.json";
/// In bytes.
const LARGEST_TRIGGERS: usize = 64 << 20;

/// The lessons of one work tree. Nothing is read until something is asked.
pub struct LessonIndex {
    sources: Sources,
    index: RefCell<Option<Stored>>,
    read_only: bool,
}

impl LessonIndex {
    pub fn new(sources: Sources) -> Self {
        Self { sources, index: RefCell::new(None), read_only: false }
    }

    /// One that looks at the files once, and saves no cache.
    pub fn read_only(sources: Sources) -> Self {
        Self { read_only: true, ..Self::new(sources) }
    }

    /// Brings the index and the triggers up to date with the files.
    pub fn refresh(&self) {
        self.ask_afresh(|_| ());
    }

    fn ask_afresh<T>(&self, question: impl Fn(&Stored) -> T) -> T {
        if !self.read_only {
            self.index.take();
        }
        self.ask(question)
    }

    /// Asks the index that is open, or opens it. Damage shows only when a block is read, so the
    /// question may have to be asked again of a new index.
    fn ask<T>(&self, question: impl Fn(&Stored) -> T) -> T {
        let mut open = self.index.borrow_mut();
        let index = open.get_or_insert_with(|| self.open(true));
        let answer = question(index);
        if index.is_damaged() { question(open.insert(self.open(false))) } else { answer }
    }

    fn open(&self, use_saved: bool) -> Stored {
        let (listing, folder) = (Listing::take(&self.sources), self.sources.cache_folder());
        let saved = use_saved.then(|| Blocks::open(&folder.join(INDEX_FILE))).flatten();
        let index = match saved.map(Stored::new).filter(|saved| !saved.is_damaged()) {
            Some(saved) if listing.matches(&saved.head) => saved,
            outdated => {
                let old = outdated.and_then(|old| old.contents()).unwrap_or_default();
                let bytes = listing.index(old).into_bytes();
                if !self.read_only {
                    save(&folder, INDEX_FILE, &bytes);
                }
                Stored::new(Blocks::in_memory(bytes))
            }
        };
        let triggers = index.triggers();
        let saved = file::read(&folder.join(TRIGGERS_FILE), LARGEST_TRIGGERS);
        if !self.read_only && !index.is_damaged() && !saved.is_ok_and(|saved| saved == triggers) {
            save(&folder, TRIGGERS_FILE, &triggers);
        }
        index
    }
}

impl Library for LessonIndex {
    fn query(&self, query: Query) -> Vec<Match> {
        // What is wrong with them is told when they are next added to.
        let outcomes = LazyCell::new(|| self.sources.outcomes().unwrap_or_default());
        self.ask_afresh(|index| {
            let regard = |lesson| {
                let entry = (!outcomes.is_empty()).then(|| index.entry(lesson)).flatten();
                entry.map_or(1.0, |entry| outcomes.of(&entry.card).regard(&entry.card))
            };
            let hits = rank::best(query, index, regard).into_iter();
            let hits = hits.filter_map(|hit| Some((index.entry(hit.lesson)?.card, hit)));
            hits.map(|(card, hit)| Match { card, score: hit.score, strong: hit.strong }).collect()
        })
    }

    fn card(&self, id: &str) -> Option<Card> {
        self.ask(|index| {
            let first = index.postings(Key::id(id)).iter().map(|posting| posting.lesson).min()?;
            Some(index.entry(first)?.card)
        })
    }

    fn directives(&self) -> Vec<(Card, String)> {
        self.ask_afresh(Stored::directives)
    }

    fn triggers(&self) -> Vec<(String, Triggers)> {
        let parse = |json: Vec<u8>| serde_json::from_slice(&json).ok();
        if self.read_only {
            return parse(self.ask(Stored::triggers)).unwrap_or_default();
        }
        let saved = file::read(&self.sources.cache_folder().join(TRIGGERS_FILE), LARGEST_TRIGGERS);
        // Deleting the cache must not switch a guard off, so a missing file is made again.
        let made = || parse(self.ask_afresh(Stored::triggers));
        saved.ok().and_then(parse).or_else(made).unwrap_or_default()
    }

    fn troubles(&self) -> Vec<String> {
        let index = self.index.borrow();
        let troubles = index.iter().flat_map(|index| &index.head.troubles);
        troubles.map(|(_, trouble)| trouble.clone()).collect()
    }
}

/// Replaces a file in one step. It is not synced, and may fail: the next query makes it again.
fn save(folder: &Path, name: &str, bytes: &[u8]) {
    if let Err(error) = file::write_cache(&folder.join(name), bytes) {
        tracing::debug!("cannot save {name} in {}: {error}", folder.display());
    }
}

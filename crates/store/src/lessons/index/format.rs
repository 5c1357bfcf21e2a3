//! The index as it is stored: a few fixed blocks, one for each lesson, and a hash table of keys.

use std::cell::Cell;
use std::collections::HashMap;

use andon_lessons::lesson::{Card, Triggers, in_effect};
use andon_lessons::rank::{self, Key, Posting};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::blocks::{self, Blocks};

/// Raise the number when this format, the parsing of lessons or their profiles change.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");
const KEYS_IN_A_BUCKET: usize = 4;

const HEAD: usize = 0;
const BOOSTS: usize = 1;
const TRIGGERS: usize = 2;
const PROMOTED: usize = 3;
const FIRST_ENTRY: usize = 4;

/// One copy of a lesson. Those not in effect are kept too, since a change to another file may
/// bring them into effect.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    /// A hash of its file's path and stamp, unless the file had changed too recently to trust it.
    pub mark: Option<u64>,
    pub card: Card,
    pub triggers: Triggers,
    pub directive: Option<String>,
}

/// All that an index holds.
#[derive(Default)]
pub(super) struct Contents {
    /// A hash of all the paths and stamps, unless a file had changed too recently to trust it.
    pub mark: Option<u64>,
    /// Each with its file's position in the listing.
    pub troubles: Vec<(usize, String)>,
    pub entries: Vec<Entry>,
    pub postings: HashMap<Key, Vec<Posting>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Head {
    version: String,
    buckets: usize,
    pub mark: Option<u64>,
    pub troubles: Vec<(usize, String)>,
}

/// An open index. A damaged block reads as empty and sets [`Stored::is_damaged`].
pub(super) struct Stored {
    blocks: Blocks,
    pub head: Head,
    boosts: Vec<f32>,
    damaged: Cell<bool>,
}

impl Contents {
    pub(super) fn into_bytes(self) -> Vec<u8> {
        let used = in_effect(self.entries.iter().map(|entry| &entry.card));
        let (mut boosts, mut triggers, mut promoted) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, used) in self.entries.iter().zip(used) {
            boosts.extend(if used { rank::boost(&entry.card) } else { 0.0 }.to_le_bytes());
            if used && !entry.triggers.is_empty() {
                triggers.push((&entry.card.id, &entry.triggers));
            }
            let directive = entry.directive.iter().filter(|_| used);
            promoted.extend(directive.map(|line| (&entry.card, line)));
        }

        let mut buckets = vec![Vec::new(); self.postings.len() / KEYS_IN_A_BUCKET + 1];
        let Self { mark, troubles, .. } = self;
        let head = Head { version: VERSION.to_owned(), buckets: buckets.len(), mark, troubles };
        for (&key, postings) in &self.postings {
            write_list(&mut buckets[bucket_of(key, head.buckets)], key, postings);
        }

        let mut all = vec![json(&head), boosts, json(&triggers), json(&promoted)];
        all.extend(self.entries.iter().map(json));
        all.extend(buckets);
        blocks::join(&all)
    }
}

impl Stored {
    pub(super) fn new(blocks: Blocks) -> Self {
        let mut stored =
            Self { blocks, head: Head::default(), boosts: Vec::new(), damaged: Cell::new(false) };
        stored.head = stored.parsed(HEAD).unwrap_or_default();
        let boosts = stored.block(BOOSTS);
        stored.boosts = boosts.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        if stored.head.version != VERSION {
            stored.damaged.set(true);
        }
        stored
    }

    pub(super) fn is_damaged(&self) -> bool {
        self.damaged.get()
    }

    pub(super) fn entry(&self, lesson: u32) -> Option<Entry> {
        self.parsed(FIRST_ENTRY + lesson as usize)
    }

    /// As JSON, which is the whole of the triggers' own file.
    pub(super) fn triggers(&self) -> Vec<u8> {
        self.block(TRIGGERS)
    }

    pub(super) fn directives(&self) -> Vec<(Card, String)> {
        self.parsed(PROMOTED).unwrap_or_default()
    }

    /// Reads it all, unless some of it is damaged.
    pub(super) fn contents(&self) -> Option<Contents> {
        let entries = (0..).take(self.boosts.len()).map(|lesson| self.entry(lesson));
        let entries = entries.collect::<Option<_>>()?;
        let mut postings = HashMap::new();
        for bucket in (0..self.head.buckets).map(|number| self.bucket(number)) {
            postings.extend(lists(&bucket).map(|(key, list)| (key, read_list(list).collect())));
        }
        (!self.is_damaged()).then(|| Contents { entries, postings, ..Contents::default() })
    }

    fn bucket(&self, number: usize) -> Vec<u8> {
        self.block(FIRST_ENTRY + self.boosts.len() + number)
    }

    fn block(&self, number: usize) -> Vec<u8> {
        self.noting_damage(self.blocks.get(number)).unwrap_or_default()
    }

    fn parsed<T: DeserializeOwned>(&self, number: usize) -> Option<T> {
        self.noting_damage(serde_json::from_slice(&self.block(number)).ok())
    }

    fn noting_damage<T>(&self, read: Option<T>) -> Option<T> {
        self.damaged.set(self.is_damaged() || read.is_none());
        read
    }
}

impl rank::Index for Stored {
    fn boosts(&self) -> &[f32] {
        &self.boosts
    }

    fn postings(&self, key: Key) -> Vec<Posting> {
        let bucket = self.bucket(bucket_of(key, self.head.buckets));
        let list = lists(&bucket).find(|(listed, _)| *listed == key).map(|(_, list)| list);
        let is_used = |posting: &Posting| self.boosts.get(posting.lesson as usize) > Some(&0.0);
        read_list(list.unwrap_or_default()).filter(is_used).collect()
    }
}

fn bucket_of(key: Key, buckets: usize) -> usize {
    (key.0 % buckets.max(1) as u64) as usize
}

/// The key, a count, and for each posting three bytes of lesson and one of strength.
fn write_list(bucket: &mut Vec<u8>, key: Key, postings: &[Posting]) {
    bucket.reserve(12 + 4 * postings.len());
    bucket.extend(key.0.to_le_bytes());
    bucket.extend((postings.len() as u32).to_le_bytes());
    for posting in postings {
        bucket.extend((posting.lesson << 8 | u32::from(posting.strength)).to_le_bytes());
    }
}

fn lists(mut bucket: &[u8]) -> impl Iterator<Item = (Key, &[u8])> {
    std::iter::from_fn(move || {
        let (key, rest) = bucket.split_first_chunk()?;
        let (count, rest) = rest.split_first_chunk()?;
        let (list, rest) = rest.split_at_checked(4 * u32::from_le_bytes(*count) as usize)?;
        bucket = rest;
        Some((Key(u64::from_le_bytes(*key)), list))
    })
}

fn read_list(list: &[u8]) -> impl Iterator<Item = Posting> {
    let packed = list.as_chunks().0.iter().copied().map(u32::from_le_bytes);
    packed.map(|packed| Posting { lesson: packed >> 8, strength: packed as u8 })
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

//! Counts of tokens, by kind and by model.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const MOST_MODELS: usize = 16;
const OTHER_MODELS: &str = "further models";

/// Stored as a plain list, since a checkpoint holds many and every call reads one.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u64; 5]", into = "[u64; 5]")]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_write: u64,
    /// Written to the one-hour cache, and not counted in `cache_write`.
    pub cache_write_1h: u64,
    pub cache_read: u64,
}

impl From<[u64; 5]> for Tokens {
    fn from([input, output, cache_write, cache_write_1h, cache_read]: [u64; 5]) -> Self {
        Self { input, output, cache_write, cache_write_1h, cache_read }
    }
}

impl From<Tokens> for [u64; 5] {
    fn from(Tokens { input, output, cache_write, cache_write_1h, cache_read }: Tokens) -> Self {
        [input, output, cache_write, cache_write_1h, cache_read]
    }
}

impl Tokens {
    pub fn total(self) -> u64 {
        <[u64; 5]>::from(self).into_iter().fold(0, u64::saturating_add)
    }

    /// The total, with a cache read as a tenth of a token, which is about what it costs.
    pub(crate) fn weight(self) -> u64 {
        Self { cache_read: self.cache_read / 10, ..self }.total()
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        self.zip(other, u64::saturating_add)
    }

    /// What this has more of than `other`, kind by kind.
    pub(crate) fn beyond(self, other: Self) -> Self {
        self.zip(other, u64::saturating_sub)
    }

    fn zip(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        let (ours, theirs): ([u64; 5], [u64; 5]) = (self.into(), other.into());
        std::array::from_fn(|kind| combine(ours[kind], theirs[kind])).into()
    }
}

/// Tokens by model. Dollars are worked out when needed, so a new price applies to the whole run.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TokensByModel(BTreeMap<String, Tokens>);

impl TokensByModel {
    pub fn add(&mut self, model: &str, tokens: Tokens) {
        let has_room = self.0.len() < MOST_MODELS || self.0.contains_key(model);
        let sum = self.0.entry(if has_room { model } else { OTHER_MODELS }.to_owned()).or_default();
        *sum = sum.plus(tokens);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Tokens)> {
        self.0.iter().map(|(model, tokens)| (model.as_str(), *tokens))
    }

    pub fn total(&self) -> u64 {
        self.iter().map(|(_, tokens)| tokens.total()).fold(0, u64::saturating_add)
    }
}

/// `950`, `12.5K`, `20M`.
pub fn abbreviate(count: u64) -> String {
    let (unit, suffix) = match count {
        0..10_000 => return count.to_string(),
        10_000..1_000_000 => (1e3, "K"),
        _ => (1e6, "M"),
    };
    format!("{}{suffix}", (count as f64 * 100.0 / unit).floor() / 100.0)
}

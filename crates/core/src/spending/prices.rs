//! What tokens cost.

use std::collections::BTreeMap;

use super::{Tokens, TokensByModel};

/// Dollars a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_write: f64,
    pub cache_write_1h: f64,
    pub cache_read: f64,
}

impl Price {
    /// With the cache at the usual multiples of the input price.
    pub fn new(input: f64, output: f64) -> Self {
        let (cache_write, cache_write_1h, cache_read) = (input * 1.25, input * 2.0, input / 10.0);
        Self { input, output, cache_write, cache_write_1h, cache_read }
    }

    /// In millionths of a dollar.
    fn of(self, tokens: Tokens) -> f64 {
        self.input * tokens.input as f64
            + self.output * tokens.output as f64
            + self.cache_write * tokens.cache_write as f64
            + self.cache_write_1h * tokens.cache_write_1h as f64
            + self.cache_read * tokens.cache_read as f64
    }
}

/// The user's prices, by the start of a model's name, over the host's list.
#[derive(Debug, Clone)]
pub struct Prices {
    own: BTreeMap<String, Price>,
    published: fn(&str) -> Option<Price>,
}

impl PartialEq for Prices {
    fn eq(&self, other: &Self) -> bool {
        self.own == other.own
    }
}

impl Prices {
    pub fn over(published: fn(&str) -> Option<Price>) -> Self {
        Self { own: BTreeMap::new(), published }
    }

    pub fn set(&mut self, prefix: &str, price: Price) {
        self.own.insert(prefix.trim_end_matches('*').to_lowercase(), price);
    }

    pub fn of(&self, model: &str) -> Option<Price> {
        let model = model.to_lowercase();
        // Of two prefixes of one name, the longer sorts last.
        let own = self.own.iter().rev().find(|(prefix, _)| model.starts_with(*prefix));
        own.map(|(_, price)| *price).or_else(|| (self.published)(&model))
    }

    /// In millionths of a dollar, leaving out the models that have no price.
    pub fn cost(&self, tally: &TokensByModel) -> u64 {
        let costs = tally.iter().filter_map(|(model, tokens)| Some(self.of(model)?.of(tokens)));
        costs.sum::<f64>().round() as u64
    }

    pub fn unknown<'a>(&self, tally: &'a TokensByModel) -> impl Iterator<Item = &'a str> {
        tally.iter().map(|(model, _)| model).filter(|model| self.of(model).is_none())
    }
}

pub fn dollars(millionths: u64) -> f64 {
    millionths as f64 / 1e6
}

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
    /// The model's own price is not known, and this one errs high.
    pub is_estimate: bool,
}

impl Price {
    /// With the cache at the usual multiples of the input price.
    pub fn new(input: f64, output: f64) -> Self {
        let (cache_write, cache_write_1h, cache_read) = (input * 1.25, input * 2.0, input / 10.0);
        Self { input, output, cache_write, cache_write_1h, cache_read, is_estimate: false }
    }

    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        Self {
            input: self.input * factor,
            output: self.output * factor,
            cache_write: self.cache_write * factor,
            cache_write_1h: self.cache_write_1h * factor,
            cache_read: self.cache_read * factor,
            ..self
        }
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

/// The user's prices, by the start of a model's name, over the host's.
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

    pub fn estimated<'a>(&self, tally: &'a TokensByModel) -> impl Iterator<Item = &'a str> {
        let is_estimated = |model: &&str| self.of(model).is_some_and(|price| price.is_estimate);
        tally.iter().map(|(model, _)| model).filter(is_estimated)
    }
}

pub fn dollars(millionths: u64) -> f64 {
    millionths as f64 / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_longest_prefix_wins_over_the_hosts_price() {
        let mut prices = Prices::over(|_| Some(Price::new(1.0, 1.0)));
        prices.set("Claude-Sonnet*", Price::new(7.0, 1.0));
        prices.set("claude-sonnet-4-5", Price::new(8.0, 1.0));
        let inputs = ["claude-sonnet-4-6", "claude-sonnet-4-5-20250929", "claude-opus-4"]
            .map(|model| prices.of(model).map(|price| price.input));
        assert_eq!(inputs, [7.0, 8.0, 1.0].map(Some));
    }
}

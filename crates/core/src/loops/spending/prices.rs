//! What tokens cost.

use std::collections::BTreeMap;

use super::Tokens;
use super::tokens::Tally;

/// Dollars a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_write: f64,
    pub cache_write_1h: f64,
    pub cache_read: f64,
}

/// Input, output and cache read. docs/spending.md gives the source and the date.
const LIST_PRICES: &[(&[&str], [f64; 3])] = &[
    (&["fable-5-1", "mythos-5-1"], [10.0, 50.0, 0.25]),
    (&["fable-5", "mythos-5"], [10.0, 50.0, 1.0]),
    (&["opus-5-5"], [4.0, 20.0, 0.2]),
    (&["opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5"], [5.0, 25.0, 0.5]),
    (&["opus-4-1", "opus-4"], [15.0, 75.0, 1.5]),
    (&["sonnet-5-5", "sonnet-5"], [2.0, 10.0, 0.2]),
    (&["sonnet-4-6", "sonnet-4-5", "sonnet-4"], [3.0, 15.0, 0.3]),
    (&["haiku-4-5"], [1.0, 5.0, 0.1]),
];

impl Price {
    /// With the cache at the usual multiples of the input price.
    pub fn new(input: f64, output: f64) -> Self {
        let (cache_write, cache_write_1h, cache_read) = (input * 1.25, input * 2.0, input / 10.0);
        Self { input, output, cache_write, cache_write_1h, cache_read }
    }

    /// Only by the whole name: the next model of a family seldom costs the same.
    fn listed(model: &str) -> Option<Self> {
        let name = model.strip_prefix("claude-")?.trim_end_matches("[1m]");
        let is_date = |end: &str| end.len() == 8 && end.bytes().all(|it| it.is_ascii_digit());
        let name = name.rsplit_once('-').filter(|(_, end)| is_date(end)).map_or(name, |it| it.0);
        let (_, [input, output, cache_read]) =
            *LIST_PRICES.iter().find(|it| it.0.contains(&name))?;
        Some(Self { cache_read, ..Self::new(input, output) })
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

/// The user's prices, by the start of a model's name, over the built-in ones.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Prices(BTreeMap<String, Price>);

impl Prices {
    pub fn set(&mut self, prefix: &str, price: Price) {
        self.0.insert(prefix.trim_end_matches('*').to_lowercase(), price);
    }

    pub fn of(&self, model: &str) -> Option<Price> {
        let model = model.to_lowercase();
        // Of two prefixes of one name, the longer sorts last.
        let own = self.0.iter().rev().find(|(prefix, _)| model.starts_with(*prefix));
        own.map(|(_, price)| *price).or_else(|| Price::listed(&model))
    }

    /// In millionths of a dollar, leaving out the models that have no price.
    pub(super) fn cost(&self, tally: &Tally) -> u64 {
        let costs = tally.iter().filter_map(|(model, tokens)| Some(self.of(model)?.of(tokens)));
        costs.sum::<f64>().round() as u64
    }

    pub(super) fn unknown<'a>(&self, tally: &'a Tally) -> impl Iterator<Item = &'a str> {
        tally.iter().map(|(model, _)| model).filter(|model| self.of(model).is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_prefix_wins_and_list_prices_need_the_whole_name() {
        let mut prices = Prices::default();
        prices.set("Claude-Sonnet*", Price::new(7.0, 1.0));
        prices.set("claude-sonnet-4-5", Price::new(8.0, 1.0));
        for (model, input) in [
            ("claude-sonnet-4-6", Some(7.0)),
            ("claude-sonnet-4-5-20250929", Some(8.0)),
            ("claude-opus-4-5-20251101", Some(5.0)),
            ("claude-opus-4-20250514", Some(15.0)),
            ("claude-opus-4-6[1m]", Some(5.0)),
            ("claude-opus-4-99", None),
        ] {
            assert_eq!(prices.of(model).map(|price| price.input), input, "{model}");
        }
    }
}

//! The published prices of the models that Claude Code runs.

use andon_core::spending::Price;
use andon_text::listed;

/// Dollars for a million tokens of input, of output and read from the cache.
/// docs/loops.md gives the source and the date.
const LIST_PRICES: &[(&str, [f64; 3])] = &[
    ("fable-5-1, mythos-5-1", [10.0, 50.0, 0.25]),
    ("fable-5, mythos-5", [10.0, 50.0, 1.0]),
    ("opus-5-5", [4.0, 20.0, 0.2]),
    ("opus-5, opus-4-8, opus-4-7, opus-4-6, opus-4-5", [5.0, 25.0, 0.5]),
    ("opus-4-1, opus-4", [15.0, 75.0, 1.5]),
    ("sonnet-5-5, sonnet-5", [2.0, 10.0, 0.2]),
    ("sonnet-4-6, sonnet-4-5, sonnet-4", [3.0, 15.0, 0.3]),
    ("haiku-4-5", [1.0, 5.0, 0.1]),
];

/// Only by the whole name: the next model of a family seldom costs the same.
pub(crate) fn list_price(model: &str) -> Option<Price> {
    let name = model.strip_prefix("claude-")?.trim_end_matches("[1m]");
    let is_date = |end: &str| end.len() == 8 && end.bytes().all(|byte| byte.is_ascii_digit());
    let name = name.rsplit_once('-').filter(|(_, end)| is_date(end)).map_or(name, |(name, _)| name);
    let (_, [input, output, cache_read]) =
        *LIST_PRICES.iter().find(|(names, _)| listed(names, name))?;
    Some(Price { cache_read, ..Price::new(input, output) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_prefix_wins_and_list_prices_need_the_whole_name() {
        let mut prices = andon_core::spending::Prices::over(list_price);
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

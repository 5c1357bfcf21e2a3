//! The prices that Claude Code itself charges. `tests/client/prices.rs` compares the two.

use andon_core::spending::Price;
use andon_text::listed;

use super::Rates;

/// Dollars for a million tokens of input, of output and read from the cache.
const PRICES: &[(&str, [f64; 3])] = &[
    ("fable-5-2, mythos-5-2", [8.0, 40.0, 0.2]),
    ("fable-5-1, mythos-5-1", [10.0, 50.0, 0.25]),
    ("fable-5, mythos-5", [10.0, 50.0, 1.0]),
    ("opus-5-6, opus-5-5", [4.0, 20.0, 0.2]),
    ("opus-5, opus-4-8, opus-4-7, opus-4-6, opus-4-5", [5.0, 25.0, 0.5]),
    ("opus-4-1, opus-4", [15.0, 75.0, 1.5]),
    ("sonnet-5-6, sonnet-5-5", [2.0, 10.0, 0.1]),
    ("sonnet-5", [2.0, 10.0, 0.2]),
    ("sonnet-4-6, sonnet-4-5, sonnet-4, 3-7-sonnet", [3.0, 15.0, 0.3]),
    ("haiku-5-5", [0.1, 0.5, 0.01]),
    ("haiku-4-5", [1.0, 5.0, 0.1]),
    ("3-5-haiku", [0.8, 4.0, 0.08]),
];
const FAMILIES: [&str; 5] = ["fable", "mythos", "opus", "sonnet", "haiku"];
/// The models on which a prompt of more than so many tokens makes the whole reply dearer.
const LONG_PROMPTS: &[(&str, u64, f64)] = &[("haiku-5-5", 100_000, 5.0)];
pub(super) const IN_THE_US: f64 = 1.1;

/// The name without what providers put around it: `us.anthropic.claude-opus-4-5-20251101-v1:0`
/// is `opus-4-5`.
pub(super) fn short_name(model: &str) -> Option<&str> {
    let (_, name) = model.split_once("claude-")?;
    let mut name = name.split(['@', '[', ':']).next()?;
    while let Some((rest, end)) = name.rsplit_once('-') {
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let is_date = end.len() == 8 && is_number(end);
        if !(is_date || end == "0" || end.strip_prefix('v').is_some_and(is_number)) {
            break;
        }
        name = rest;
    }
    Some(name)
}

/// Only by the whole name: the next model of a family seldom costs the same.
pub(super) fn rates(model: &str) -> Option<Rates> {
    let name = short_name(model)?;
    let usual = price(PRICES.iter().find(|(names, _)| listed(names, name))?.1);
    let long = LONG_PROMPTS.iter().find(|(known, ..)| *known == name);
    Some(Rates { usual, long: long.map(|&(_, above, factor)| (above, usual.times(factor))) })
}

pub(super) fn fast_mode(model: &str) -> f64 {
    if short_name(model).is_some_and(|name| listed("opus-4-6, opus-4-7", name)) { 6.0 } else { 2.0 }
}

/// The dearest of the model's family, or of all if it is a Claude of no known family.
pub(super) fn estimate(model: &str) -> Option<Price> {
    let family = FAMILIES.into_iter().find(|family| model.contains(family));
    let family = family.or(model.contains("claude").then_some(""))?;
    let kin = PRICES.iter().filter(|(names, _)| names.contains(family)).map(|(_, row)| *row);
    let dearest = kin.reduce(|a, b| std::array::from_fn(|kind| a[kind].max(b[kind])))?;
    Some(Price { is_estimate: true, ..price(dearest) })
}

fn price([input, output, cache_read]: [f64; 3]) -> Price {
    Price { cache_read, ..Price::new(input, output) }
}

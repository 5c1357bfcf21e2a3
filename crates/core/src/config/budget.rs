//! Reads caps and prices. An amount that could mean two things is refused.

use andon_text as text;
use andon_text::yaml::{Node, Problem};

use super::unknown::unknown;
use crate::input::Millis;
use crate::spending::{Price, Prices};

pub(super) fn tokens(node: &Node) -> Result<Option<u64>, Problem> {
    cap(node, "a number of tokens, such as 20M or 20_000_000", |text| {
        let (number, unit) = split_number(text)?;
        match unit.trim_end_matches("tokens").trim_end() {
            "" => Some(number).filter(|_| !text.contains('.')),
            "k" => Some(number * 1e3),
            "m" => Some(number * 1e6),
            "b" => Some(number * 1e9),
            _ => None,
        }
    })
}

pub(super) fn dollars(node: &Node) -> Result<Option<u64>, Problem> {
    cap(node, "dollars, such as 25 or $2.50", |text| Some(money(text)? * 1e6))
}

pub(super) fn duration(node: &Node) -> Result<Option<Millis>, Problem> {
    cap(node, "a time with its unit, such as 90m, 2h or 1h30m", |mut text| {
        let (mut seconds, mut last_unit) = (0.0, f64::INFINITY);
        while !text.is_empty() {
            let (number, rest) = split_number(text)?;
            let after = rest.trim_start_matches(char::is_alphabetic);
            let unit = match rest.strip_suffix(after)? {
                "d" | "day" | "days" => 86_400.0,
                "h" | "hr" | "hrs" | "hour" | "hours" => 3600.0,
                "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
                "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
                _ => return None,
            };
            if unit >= last_unit {
                return None;
            }
            (seconds, last_unit, text) = (seconds + number * unit, unit, after.trim_start());
        }
        Some(seconds * 1000.0)
    })
}

/// `off` or 0 takes away a cap that an earlier file set.
fn cap(node: &Node, expected: &str, read: fn(&str) -> Option<f64>) -> Result<Option<u64>, Problem> {
    let text = node.text().unwrap_or_default().to_lowercase();
    if matches!(text.as_str(), "off" | "none" | "false" | "0") {
        return Ok(None);
    }
    let amount = read(&text).filter(|_| !text.is_empty());
    let amount = amount.ok_or_else(|| node.unexpected(&format!("{expected}, or `off`")))?;
    Ok((amount > 0.0).then(|| (amount.round() as u64).max(1)))
}

fn money(text: &str) -> Option<f64> {
    let (number, unit) = split_number(text.strip_prefix('$').unwrap_or(text).trim_start())?;
    matches!(unit, "" | "$" | "usd").then_some(number)
}

fn split_number(text: &str) -> Option<(f64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '_'));
    let number: f64 = text.strip_suffix(rest)?.replace('_', "").parse().ok()?;
    number.is_finite().then_some((number, rest.trim_start()))
}

pub(super) fn prices(prices: &mut Prices, node: &Node) -> Result<(), Problem> {
    node.entries()?
        .iter()
        .try_for_each(|it| price(&it.node).map(|price| prices.set(&it.key, price)))
}

pub(super) const KINDS: [&str; 5] =
    ["input", "output", "cache_write", "cache_write_1h", "cache_read"];

fn price(node: &Node) -> Result<Price, Problem> {
    let mut given = [None; KINDS.len()];
    for entry in node.entries()? {
        let mut slots = KINDS.iter().zip(&mut given);
        let (_, slot) = slots
            .find(|(kind, _)| text::same_name(kind, &entry.key))
            .ok_or_else(|| unknown("kind of token", entry, KINDS))?;
        let amount = money(&entry.node.text()?.to_lowercase());
        *slot = Some(amount.ok_or_else(|| entry.node.unexpected("dollars a million tokens"))?);
    }
    let [Some(input), Some(output), cache_write, cache_write_1h, cache_read] = given else {
        return Err(node.problem("a price needs both `input` and `output`"));
    };
    let usual = Price::new(input, output);
    Ok(Price {
        cache_write: cache_write.unwrap_or(usual.cache_write),
        cache_write_1h: cache_write_1h.or(cache_write).unwrap_or(usual.cache_write_1h),
        cache_read: cache_read.unwrap_or(usual.cache_read),
        ..usual
    })
}

//! Reads caps and prices. An amount that could mean two things is refused.

use andon_text::yaml::{Node, Problem};
use andon_text::{listed, same_name};
use jiff::SignedDuration;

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

const TIME_UNITS: [(&str, SignedDuration); 4] = [
    ("d, day, days", SignedDuration::from_hours(24)),
    ("h, hr, hrs, hour, hours", SignedDuration::from_hours(1)),
    ("m, min, mins, minute, minutes", SignedDuration::from_mins(1)),
    ("s, sec, secs, second, seconds", SignedDuration::from_secs(1)),
];

/// jiff's own parser would refuse `1.5d` and `1_000s`, and accept `1:30:00` and `2h ago`.
pub(super) fn duration(node: &Node) -> Result<Option<Millis>, Problem> {
    cap(node, "a time with its unit, such as 90m, 2h or 1h30m", |mut text| {
        let (mut seconds, mut last_unit) = (0.0, f64::INFINITY);
        while !text.is_empty() {
            let (number, rest) = split_number(text)?;
            let after = rest.trim_start_matches(char::is_alphabetic);
            let name = rest.strip_suffix(after)?;
            let unit = TIME_UNITS.iter().find(|(names, _)| listed(names, name))?.1.as_secs_f64();
            if unit >= last_unit {
                return None;
            }
            (seconds, last_unit, text) = (seconds + number * unit, unit, after.trim_start());
        }
        Some(seconds * 1000.0)
    })
}

/// Reads one cap. `off` or 0 takes away a cap that an earlier file set.
fn cap(node: &Node, expected: &str, read: fn(&str) -> Option<f64>) -> Result<Option<u64>, Problem> {
    let text = node.text().unwrap_or_default().to_lowercase();
    if listed("off, none, false, 0", &text) {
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
    for entry in node.entries()? {
        prices.set(&entry.key, price(&entry.node)?);
    }
    Ok(())
}

pub(super) const KINDS: [&str; 5] =
    ["input", "output", "cache_write", "cache_write_1h", "cache_read"];

fn price(node: &Node) -> Result<Price, Problem> {
    let mut given = [None; KINDS.len()];
    for entry in node.entries()? {
        let kind = KINDS.iter().position(|kind| same_name(kind, &entry.key));
        let slot = &mut given[kind.ok_or_else(|| unknown("kind of token", entry, KINDS))?];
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

#[cfg(test)]
mod tests {
    use crate::config::{Config, Setup};
    use crate::host::Host;

    fn with_file(source: &str) -> Result<Config, String> {
        static HOST: Host = Host {
            name: "",
            tools: &[],
            aliases: &[],
            folder: "",
            command_prefix: "",
            plan_reviewer: "",
            resubmit: "Mend the plan file, then submit it again.",
            can_ask: true,
            price: |_| None,
            read_search: |_| None,
        };
        let config =
            Config::new(Setup { host: &HOST, hosts: &[], gates: &[], check_rule: |_| Vec::new() });
        config.with_file(source).map_err(|problems| problems[0].to_string())
    }

    fn read(line: &str) -> Result<Option<u64>, String> {
        let caps = with_file(&format!("budget:\n  {line}"))?.options.budget;
        Ok(caps.tokens_per_run.or(caps.usd_per_turn).or(caps.usd_per_run).or(caps.wall_clock))
    }

    #[test]
    fn amounts_are_read_as_people_write_them() {
        for (line, amount) in [
            ("tokens_per_run: 20M", Some(20_000_000)),
            ("tokens_per_run: 1.5 m tokens", Some(1_500_000)),
            ("tokens_per_run: off", None),
            ("usd_per_run: $25", Some(25_000_000)),
            ("usd_per_turn: 0.07", Some(70_000)),
            ("usd_per_run: 0", None),
            ("wall_clock: 1.5d", Some(129_600_000)),
            ("wall_clock: 1_000 secs", Some(1_000_000)),
            ("wall_clock: 90m", Some(5_400_000)),
            ("wall_clock: 1h30m", Some(5_400_000)),
            ("wall_clock: 1.5 Hours", Some(5_400_000)),
        ] {
            assert_eq!(read(line), Ok(amount), "{line}");
        }
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_line() {
        for line in [
            "tokens_per_run: 1.5",
            "tokens_per_run: -5",
            "tokens_per_run: $25",
            "usd_per_run: 1,500",
            "usd_per_run: €25",
            "usd_per_run:",
            "wall_clock: 90",
            "wall_clock: 1h30",
            "wall_clock: 1:30",
            "wall_clock: 1:30:00",
            "wall_clock: 2h ago",
            "wall_clock: 500ms",
            "wall_clock: 30m1h",
        ] {
            assert!(read(line).is_err_and(|why| why.starts_with("line 2: expected")), "{line}");
        }
    }

    #[test]
    fn a_price_must_be_whole_and_spelt_right() {
        let problem = |source| with_file(source).unwrap_err();
        assert!(problem("prices: { m: { input: 1 } }").contains("both `input` and `output`"));
        assert!(problem("prices: { m: { inptu: 1 } }").contains("did you mean `input`?"));
    }
}

//! Compares what has been spent with the caps.

use std::time::Duration;

use jiff::fmt::friendly::{Spacing, SpanPrinter};
use serde::Serialize;

use super::Options;
use crate::ledger::SpendingLedger;
use crate::spending::{TokensByModel, abbreviate, dollars};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Cap {
    TokensPerRun,
    UsdPerTurn,
    UsdPerRun,
    WallClock,
}

impl Cap {
    /// An amount in this cap's unit, in words.
    pub fn show(self, amount: u64) -> String {
        match self {
            Self::TokensPerRun => format!("{} tokens", abbreviate(amount)),
            Self::UsdPerTurn | Self::UsdPerRun => match amount < 10_000 {
                true => format!("${}", dollars(amount)),
                false => format!("${:.2}", dollars(amount)),
            },
            Self::WallClock if amount < 1000 => format!("{amount}ms"),
            Self::WallClock => {
                let printer = SpanPrinter::new().spacing(Spacing::None);
                printer.unsigned_duration_to_string(&Duration::from_secs(amount / 1000))
            }
        }
    }
}

/// One cap that is set. Amounts are tokens, millionths of a dollar or milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Gauge {
    pub cap: Cap,
    pub used: u64,
    /// The cap, with any further allowance that the user has given.
    pub limit: u64,
    /// The share of the limit that is used.
    pub percent: u64,
    /// What the next approval adds to what has then been used.
    pub further: u64,
    /// Some of the dollars are for a model whose price is not known.
    pub is_estimate: bool,
    /// Where the latest allowance began, or 0.
    #[serde(skip)]
    from: u64,
}

impl Gauge {
    fn new(cap: Cap, set: u64, used: u64, used_at_lift: Option<u64>) -> Self {
        let further = set.div_ceil(2);
        let (from, limit) = match used_at_lift.filter(|used| *used >= set) {
            Some(from) => (from, from.saturating_add(further)),
            None => (0, set),
        };
        Self { cap, used, limit, percent: percent(used, limit), further, is_estimate: false, from }
    }

    pub fn is_reached(&self) -> bool {
        self.used >= self.limit
    }

    /// Whether this share of the cap is used or, once it has been lifted, of the allowance.
    pub fn is_past(&self, share: u64) -> bool {
        percent(self.used.saturating_sub(self.from), self.limit - self.from) >= share
    }
}

fn percent(part: u64, whole: u64) -> u64 {
    (u128::from(part) * 100 / u128::from(whole.max(1))).try_into().unwrap_or(u64::MAX)
}

impl Options {
    /// Each cap that is set, with what has been used of it.
    pub fn gauges(&self, ledger: &SpendingLedger) -> Vec<Gauge> {
        let cost = |tally| self.prices.cost(tally);

        let gauge = |(cap, set): (Cap, Option<u64>)| {
            let used = |spent, elapsed| match cap {
                Cap::TokensPerRun => TokensByModel::total(spent),
                Cap::UsdPerTurn => cost(spent).saturating_sub(cost(&ledger.before_turn)),
                Cap::UsdPerRun => cost(spent),
                Cap::WallClock => elapsed,
            };
            let set = set?;
            let at_lift = ledger.lift.as_ref().map(|lift| used(&lift.spent, lift.elapsed));
            let is_estimate = matches!(cap, Cap::UsdPerTurn | Cap::UsdPerRun)
                && self.prices.estimated(&ledger.spent).next().is_some();
            Some(Gauge {
                is_estimate,
                ..Gauge::new(cap, set, used(&ledger.spent, ledger.elapsed), at_lift)
            })
        };
        let caps = [Cap::TokensPerRun, Cap::UsdPerTurn, Cap::UsdPerRun, Cap::WallClock];
        caps.into_iter().zip(self.budget.caps()).filter_map(gauge).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_shown_in_whole_hours_minutes_and_seconds() {
        let shown =
            [0, 999, 1999, 3_605_000, 5_400_000, 180_000_000].map(|ms| Cap::WallClock.show(ms));
        assert_eq!(shown, ["0ms", "999ms", "1s", "1h5s", "1h30m", "50h"]);
        assert_eq!(Cap::WallClock.show(u64::MAX), "5124095576030h25m51s");
    }
}

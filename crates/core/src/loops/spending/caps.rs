//! Holds what was spent against the caps.

use serde::Serialize;

use super::{Pace, State, abbreviate};
use crate::config::Config;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cap {
    TokensPerRun,
    UsdPerTurn,
    UsdPerRun,
    WallClock,
}

impl Cap {
    pub fn key(self) -> &'static str {
        match self {
            Self::TokensPerRun => "tokens_per_run",
            Self::UsdPerTurn => "usd_per_turn",
            Self::UsdPerRun => "usd_per_run",
            Self::WallClock => "wall_clock",
        }
    }

    /// An amount in this cap's unit, in words.
    pub fn show(self, amount: u64) -> String {
        match self {
            Self::TokensPerRun => format!("{} tokens", abbreviate(amount)),
            Self::UsdPerTurn | Self::UsdPerRun if amount < 10_000 => {
                format!("${}", dollars(amount))
            }
            Self::UsdPerTurn | Self::UsdPerRun => format!("${:.2}", dollars(amount)),
            Self::WallClock if amount < 1000 => format!("{amount}ms"),
            Self::WallClock => {
                let seconds = amount / 1000;
                let parts = [(seconds / 3600, 'h'), (seconds / 60 % 60, 'm'), (seconds % 60, 's')];
                parts.iter().filter(|it| it.0 > 0).map(|(n, unit)| format!("{n}{unit}")).collect()
            }
        }
    }
}

fn dollars(millionths: u64) -> f64 {
    millionths as f64 / 1e6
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
        Self { cap, used, limit, percent: percent(used, limit), further, from }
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

/// A session's spending, as of its latest event.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    pub tokens: u64,
    /// `None` if any model has no price.
    pub dollars: Option<f64>,
    pub unpriced_models: Vec<String>,
    pub elapsed_seconds: u64,
    pub caps: Vec<Gauge>,
    pub tokens_a_minute: Option<Pace>,
    /// The gate whose halt is outstanding.
    pub halted_by: Option<&'static str>,
}

impl State {
    pub fn gauges(&self, config: &Config) -> Vec<Gauge> {
        let cost = |tally| config.prices.cost(tally);
        let in_turn = |tally| cost(tally).saturating_sub(cost(&self.before_turn));
        let (budget, spent, lift) = (&config.budget, &self.spent, self.lift.as_ref());
        let gauges = [
            budget.tokens_per_run.map(|set| {
                Gauge::new(Cap::TokensPerRun, set, spent.total(), lift.map(|it| it.spent.total()))
            }),
            budget.usd_per_turn.map(|set| {
                Gauge::new(Cap::UsdPerTurn, set, in_turn(spent), lift.map(|it| in_turn(&it.spent)))
            }),
            budget.usd_per_run.map(|set| {
                Gauge::new(Cap::UsdPerRun, set, cost(spent), lift.map(|it| cost(&it.spent)))
            }),
            budget.wall_clock.map(|set| {
                Gauge::new(Cap::WallClock, set, self.elapsed, lift.map(|it| it.elapsed))
            }),
        ];
        gauges.into_iter().flatten().collect()
    }

    pub fn summary(&self, config: &Config) -> Summary {
        let unpriced: Vec<String> = config.prices.unknown(&self.spent).map(str::to_owned).collect();
        Summary {
            tokens: self.spent.total(),
            dollars: unpriced.is_empty().then(|| dollars(config.prices.cost(&self.spent))),
            unpriced_models: unpriced,
            elapsed_seconds: self.elapsed / 1000,
            caps: self.gauges(config),
            tokens_a_minute: self.pace(),
            halted_by: self.halted_by(config),
        }
    }
}

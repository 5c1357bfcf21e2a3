//! An organisation's own rates: `modelPricing`, which counts only in managed settings.

use std::collections::BTreeMap;

use andon_core::spending::Price;
use serde_json::Value;

use super::{Rates, list};

const HIGHEST_MULTIPLIER: f64 = 10.0;
const HIGHEST_RATE: f64 = 10_000.0;

#[derive(Default)]
pub(super) struct Contract {
    pub multiplier: Option<f64>,
    /// By the model's name in lower case.
    rows: BTreeMap<String, Rates>,
}

impl Contract {
    /// As the client does, it skips a row or a multiplier that is not valid, and keeps the rest.
    pub(super) fn read(settings: impl IntoIterator<Item = Value>) -> Self {
        let mut contract = Self::default();
        for settings in settings {
            let pricing = &settings["modelPricing"];
            let multiplier = pricing["multiplier"].as_f64();
            let multiplier = multiplier.filter(|it| *it > 0.0 && *it <= HIGHEST_MULTIPLIER);
            contract.multiplier = multiplier.or(contract.multiplier);
            let rows = pricing["overrides"].as_object().into_iter().flatten();
            contract
                .rows
                .extend(rows.filter_map(|(name, row)| Some((name.to_lowercase(), rates(row)?))));
        }
        contract
    }

    /// A row for a model that the client knows covers every provider's name for it.
    pub(super) fn rates(&self, model: &str) -> Option<Rates> {
        let is_same = |(name, _): &(&String, _)| {
            list::rates(name).is_some() && list::short_name(name) == list::short_name(model)
        };
        self.rows.get(model).or_else(|| Some(self.rows.iter().find(is_same)?.1)).copied()
    }
}

fn rates(row: &Value) -> Option<Rates> {
    let long = &row["longPrompt"];
    Some(Rates { usual: price(row)?, long: long["abovePromptTokens"].as_u64().zip(price(long)) })
}

fn price(row: &Value) -> Option<Price> {
    let rate = |key: &str| row[key].as_f64().filter(|rate| (0.0..=HIGHEST_RATE).contains(rate));
    Some(Price {
        cache_write: rate("cacheWrite5m").or(rate("cacheWrite"))?,
        cache_write_1h: rate("cacheWrite1h").or(rate("cacheWrite"))?,
        cache_read: rate("cacheRead")?,
        ..Price::new(rate("input")?, rate("output")?)
    })
}

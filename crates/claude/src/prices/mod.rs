//! What a reply costs, as Claude Code works it out.
//!
//! One model has several tariffs. Tokens are counted under the tariff's name, which is the model's
//! followed by its marks, so that a change of price still applies to the whole run.

mod contract;
mod list;

use std::sync::LazyLock;

use andon_core::spending::Price;
use andon_host::settings::LARGEST_SETTINGS;
use andon_store::file;

use crate::managed;
use contract::Contract;

const LONG_PROMPT: &str = " (long prompt)";
const FAST: &str = " (fast)";
const IN_THE_US: &str = " (us)";

static CONTRACT: LazyLock<Contract> = LazyLock::new(|| {
    let read = |path| serde_json::from_str(&file::read_text(path, LARGEST_SETTINGS).ok()?).ok();
    Contract::read(managed::files().iter().map(AsRef::as_ref).filter_map(read))
});

#[derive(Clone, Copy)]
struct Rates {
    usual: Price,
    /// For a prompt of more than so many tokens.
    long: Option<(u64, Price)>,
}

/// What decides a reply's tariff.
#[derive(Default)]
pub(crate) struct Terms<'a> {
    pub model: &'a str,
    pub prompt_tokens: u64,
    pub is_fast: bool,
    pub is_in_the_us: bool,
}

pub(crate) fn tariff(terms: &Terms) -> String {
    tariff_under(&CONTRACT, terms)
}

/// `tariff` is in lower case.
pub(crate) fn price(tariff: &str) -> Option<Price> {
    price_under(&CONTRACT, tariff)
}

fn tariff_under(contract: &Contract, terms: &Terms) -> String {
    let model = terms.model.to_lowercase();
    let long = contract.rates(&model).or_else(|| list::rates(&model)).and_then(|rates| rates.long);
    let is_long = long.is_some_and(|(above, _)| terms.prompt_tokens > above);
    let marks = [(is_long, LONG_PROMPT), (terms.is_fast, FAST), (terms.is_in_the_us, IN_THE_US)];
    let marks = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark));
    [terms.model].into_iter().chain(marks).collect()
}

fn price_under(contract: &Contract, tariff: &str) -> Option<Price> {
    let model = tariff.split(" (").next()?;
    let by_length = |rates: Rates| match rates.long {
        Some((_, long)) if tariff.contains(LONG_PROMPT) => long,
        _ => rates.usual,
    };
    let listed = || {
        let price = list::rates(model).map(by_length).or_else(|| list::estimate(model))?;
        let surcharges = [(FAST, list::fast_mode(model)), (IN_THE_US, list::IN_THE_US)];
        let due = surcharges.into_iter().filter(|(mark, _)| tariff.contains(mark));
        Some(price.times(due.map(|(_, factor)| factor).product()))
    };
    // A contract's row is charged as it is written, with no surcharge.
    let price = contract.rates(model).map(by_length).or_else(listed)?;
    Some(price.times(contract.multiplier.unwrap_or(1.0)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn input_price(contract: &Contract, terms: &Terms) -> Option<(f64, bool)> {
        let price = price_under(contract, &tariff_under(contract, terms).to_lowercase())?;
        Some(((price.input * 100.0).round() / 100.0, price.is_estimate))
    }

    fn of(model: &str) -> Terms<'_> {
        Terms { model, ..Terms::default() }
    }

    #[test]
    fn a_model_is_known_by_its_whole_name_or_else_estimated_from_its_family() {
        for (model, expected) in [
            ("claude-opus-4-5-20251101", Some((5.0, false))),
            ("claude-opus-4-20250514", Some((15.0, false))),
            ("claude-opus-5-6[1m]", Some((4.0, false))),
            ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", Some((3.0, false))),
            ("claude-sonnet-4-5@20250929", Some((3.0, false))),
            ("claude-opus-5-99", Some((15.0, true))),
            ("Gateway/Haiku", Some((1.0, true))),
            ("claude-epic-1", Some((15.0, true))),
            ("other-model", None),
        ] {
            assert_eq!(input_price(&Contract::default(), &of(model)), expected, "{model}");
        }
    }

    #[test]
    fn a_long_prompt_fast_mode_and_the_region_cost_more() {
        for (terms, expected) in [
            (Terms { prompt_tokens: 100_000, ..of("claude-haiku-5-5") }, 0.1),
            (Terms { prompt_tokens: 100_001, ..of("claude-haiku-5-5") }, 0.5),
            (Terms { prompt_tokens: 900_000, ..of("claude-opus-5-6") }, 4.0),
            (Terms { is_fast: true, is_in_the_us: true, ..of("claude-opus-5-6") }, 8.8),
        ] {
            assert_eq!(input_price(&Contract::default(), &terms), Some((expected, false)));
        }
    }

    #[test]
    fn a_contract_overrules_the_list_and_skips_what_is_not_valid() {
        let row = |input| json!({ "input": input, "output": 9, "cacheRead": 1, "cacheWrite": 2 });
        let mut tiered = row(6);
        tiered["longPrompt"] = row(8);
        tiered["longPrompt"]["abovePromptTokens"] = json!(50);
        let rows = json!({ "claude-opus-5-6": row(2), "Gateway": tiered, "claude-sonnet-5-6": { "input": 1 } });
        let contract = Contract::read([
            json!({ "modelPricing": { "multiplier": 0.5, "overrides": rows } }),
            json!({ "modelPricing": { "multiplier": 0, "overrides": { "claude-opus-5-6": row(-1) } } }),
        ]);
        for (terms, expected) in [
            (Terms { is_fast: true, ..of("eu.anthropic.claude-opus-5-6-v1:0") }, 1.0),
            (of("gateway"), 3.0),
            (Terms { prompt_tokens: 51, ..of("gateway") }, 4.0),
            (of("claude-sonnet-5-6"), 1.0),
        ] {
            assert_eq!(input_price(&contract, &terms), Some((expected, false)), "{}", terms.model);
        }
    }
}

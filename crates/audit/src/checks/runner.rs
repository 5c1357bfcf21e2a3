//! The limits in `run-loop.sh`, and whether spending has kept to them.

use andon_core::catalog::Severity::{P1, P2};
use andon_core::catalog::{Class, Entry, REPEATED_CALLS, RUNAWAY_SPENDING, UNBOUNDED_RETRIES};

use crate::Answer;
use crate::assignments::amount;
use crate::case::{Case, Outcome, quoted};
use crate::folder::{COSTS, RUNNER};

const MOST_RETRIES: f64 = 5.0;
/// Less than this over a cap is rounding.
const ROUNDING: f64 = 1e-6;

pub(super) fn script(case: &Case) -> Outcome {
    if case.folder.has(RUNNER) {
        return Ok(None);
    }
    let entry =
        Entry::new(Class::ContractMissing, P2, "no_runner", "The loop's limits are unknown.");
    let found = case.found(entry, "There is no run-loop.sh.").at(RUNNER, 1);
    found.edit(RUNNER, "Keep the runner, with its settings, in the loop folder.")
}

pub(super) fn retry_limit(case: &Case) -> Outcome {
    let settings = case.settings()?;
    let is_allowed = |count| (0.0..=MOST_RETRIES).contains(&count);
    let observed = match settings.get("RETRY_LIMIT") {
        None => "RETRY_LIMIT is not set.".to_owned(),
        Some(limit) if amount(&limit.text).is_some_and(is_allowed) => return Ok(None),
        Some(limit) if limit.text.contains(['$', '`']) => {
            return Err(unknown_until_run("RETRY_LIMIT"));
        }
        Some(limit) => format!("RETRY_LIMIT is {}.", quoted(&limit.text)),
    };
    let found = case.found(UNBOUNDED_RETRIES, observed).at(RUNNER, settings.line("RETRY_LIMIT"));
    found.edit(RUNNER, "Set RETRY_LIMIT to 5 or less.")
}

pub(super) fn deduplication(case: &Case) -> Outcome {
    let settings = case.settings()?;
    let is_off = |name: &&str| settings.flag(name) == Some(false);
    match ["ARGV_DEDUP", "DEDUP_WINDOW"].into_iter().find(is_off) {
        Some(name) => case
            .found(REPEATED_CALLS, format!("{name} switches de-duplication off."))
            .at(RUNNER, settings.line(name))
            .edit(RUNNER, "Set ARGV_DEDUP to true, with a DEDUP_WINDOW above 0."),
        None if settings.flag("ARGV_DEDUP").is_some() => Ok(None),
        None => Err("run-loop.sh does not set ARGV_DEDUP to true or false".to_owned()),
    }
}

/// A cap or a time limit, in whatever unit follows it. 0 is none.
pub(super) fn limit(case: &Case, name: &str) -> Answer<Option<f64>> {
    let Some(value) = case.settings()?.get(name) else { return Ok(None) };
    match amount(value.text.trim_end_matches(['s', 'm', 'h', 'd'])) {
        None if value.text.contains(['$', '`']) => Err(unknown_until_run(name)),
        number => Ok(number.filter(|number| *number > 0.0)),
    }
}

fn unknown_until_run(name: &str) -> String {
    format!("{name} is only known when the script runs")
}

pub(super) fn terminator(case: &Case) -> Outcome {
    let names = ["LOOP_TIMEOUT", "USD_PER_RUN_CAP"];
    let limits = names.map(|name| limit(case, name));
    if limits.iter().any(|limit| matches!(limit, Ok(Some(_)))) {
        return Ok(None);
    }
    limits.into_iter().try_for_each(|limit| limit.map(drop))?;
    let observed = "Neither LOOP_TIMEOUT nor USD_PER_RUN_CAP is above 0.";
    let advice =
        "Set LOOP_TIMEOUT or USD_PER_RUN_CAP: a count of iterations bounds neither time nor cost.";
    case.found(RUNAWAY_SPENDING.by("no_hard_terminator", P1), observed)
        .at_each(names.map(|name| (RUNNER, case.runner.line(name))))
        .edit(RUNNER, advice)
}

/// A line's number, and the amount that it ends with.
type Cost = (usize, Option<f64>);

fn costs(case: &Case) -> Vec<Cost> {
    let cost = |text: &str| {
        let text = text.split('#').next()?.trim_end_matches("USD").trim_end();
        amount(text.rsplit([' ', '\t', '=', '$']).next()?)
    };
    let lines = case.folder.code(COSTS).map(|line| (line, cost(line.text)));
    let whole = lines.filter(|(line, cost)| cost.is_some() || !line.may_be_torn);
    whole.map(|(line, cost)| (line.number, cost)).collect()
}

pub(super) fn run_cost(case: &Case) -> Outcome {
    let entry = RUNAWAY_SPENDING.by("over_run_cap", P1);
    within_cap(case, entry, &costs(case), "USD_PER_RUN_CAP", "The run")
}

pub(super) fn iteration_cost(case: &Case) -> Outcome {
    let entry = RUNAWAY_SPENDING.by("over_iteration_cap", P1);
    within_cap(case, entry, costs(case).pop().as_slice(), "USD_PER_ITER_CAP", "The last iteration")
}

fn within_cap(case: &Case, entry: Entry, costs: &[Cost], name: &str, what: &str) -> Outcome {
    case.needs(COSTS)?;
    let cap = limit(case, name)?.ok_or_else(|| format!("there is no {name}"))?;
    let total: f64 = costs.iter().filter_map(|(_, cost)| *cost).sum();
    if total <= cap + ROUNDING {
        let unread = costs.iter().find(|(_, cost)| cost.is_none());
        return unread.map_or(Ok(None), |(line, _)| Err(format!("{COSTS}:{line} is no amount")));
    }
    let observed = format!("{what} cost ${total:.2}, and {name} is ${cap:.2}.");
    let advice = "Stop the loop. Only a person who has looked at the spending may resume it.";
    case.found(entry, observed)
        .at_each(costs.last().map(|(line, _)| (COSTS, *line)))
        .at(RUNNER, case.runner.line(name))
        .next(advice, format!("cat {}", case.word(COSTS)))
}

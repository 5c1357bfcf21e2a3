//! Reads the meter, at the events that can afford it or cannot do without.

use std::collections::BTreeSet;

use super::Observer;
use crate::account::Account;
use crate::input::Tool;
use crate::options::Budget;
use crate::record::{Event, EventKind, SpendingFacts, Subject};
use crate::spending::MeterReading;

pub(super) fn observe(observer: &Observer, event: &mut Event) -> SpendingFacts {
    let ledger = &observer.session.spending;
    let capped = observer.config.options.budget.is_set() && observer.is_watched(Subject::Caps);
    let is_due = match event.kind {
        EventKind::Before(_) if !event.begins_reply => {
            capped || observer.is_watched(Subject::PaceBeforeCalls)
        }
        EventKind::Before(_) | EventKind::Replied | EventKind::Prompt(_) | EventKind::Stop(_) => {
            capped || observer.is_watched(Subject::Pace)
        }
        _ => event.lifted.contains(&Subject::Caps),
    };
    if !is_due {
        return SpendingFacts::default();
    }
    let works = |call: &Account| {
        let acts = call.may_change_files()
            || call.given.tool.is_unknown()
            || matches!(call.given.tool, Tool::Schedule { .. });
        acts && !call.only_keeps_notes()
    };
    let is_halted = |subject| observer.judge(event).is_halted_on(subject);
    let halted =
        event.kind == EventKind::Replied && (is_halted(Subject::Caps) || is_halted(Subject::Pace));
    let read =
        observer.world.meter().map(|meter| ledger.progress.read(meter, event.agent_id(), event.at));
    let (reading, unreadable) = read.unwrap_or_default();
    if capped && observer.is_watched(Subject::CapGaps) {
        event.troubles.extend(unpriced_models(observer, reading.as_ref()));
        let gap = unreadable.map(|why| format!("the budget misses a transcript that {why}."));
        event.troubles.extend(gap);
        let Budget { tokens_per_run, usd_per_turn, usd_per_run, .. } =
            observer.config.options.budget;
        if observer.world.meter().is_none()
            && tokens_per_run.or(usd_per_turn).or(usd_per_run).is_some()
        {
            event.troubles.push("this session keeps no transcript, so the caps on tokens and dollars cannot be enforced.".to_owned());
        }
    }
    SpendingFacts { reading, works: observer.upcoming().is_some_and(works), halted }
}

/// A sentence for each model whose spending the dollar caps miss, or can only estimate.
fn unpriced_models(observer: &Observer, reading: Option<&MeterReading>) -> BTreeSet<String> {
    let (budget, prices) = (&observer.config.options.budget, &observer.config.options.prices);
    let tallies = reading.iter().map(|new| &new.spent).chain([&observer.session.spending.spent]);
    let tallies = tallies.filter(|_| budget.usd_per_run.or(budget.usd_per_turn).is_some());
    let sentence = |model| {
        format!(
            "the dollar cap cannot be enforced for `{model}`, which has no price. Add it under \
             `prices` in the config, or set `budget.tokens_per_run`."
        )
    };
    let of_estimate = |model| {
        format!(
            "`{model}` has no known price, so the dollar cap uses an estimate that errs high. Add \
             its price under `prices` in the config."
        )
    };
    let sentences =
        |tally| prices.unknown(tally).map(sentence).chain(prices.estimated(tally).map(of_estimate));
    tallies.flat_map(sentences).collect()
}

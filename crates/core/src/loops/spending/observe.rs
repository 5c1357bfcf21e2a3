//! Reads the meter, at the events that can afford it or cannot do without.

use serde::{Deserialize, Serialize};

use super::reading::Reading;
use super::state::halts;
use crate::config::Level;
use crate::event::{Event, Kind};
use crate::input::{Happening, Tool};
use crate::is_default;
use crate::loops::gates::{budget, burn_rate};
use crate::observe::Scene;
use crate::world::Unreadable;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) reading: Option<Reading>,
    /// A halt would stop this call, as it does more than read.
    #[serde(skip_serializing_if = "is_default")]
    pub works: bool,
    /// This reply ended with a halt already outstanding.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) halted: bool,
}

pub(crate) fn observe(scene: &Scene, event: &mut Event) -> Fact {
    let (config, state) = (scene.config, &scene.session.loops.spending);
    let capped = config.budget.is_set() && config.is_on(&budget::GATE);
    let enforced = capped || halts(&burn_rate::GATE, config);
    let mut fact = Fact::default();
    if let Kind::Allow(allowance) = &mut event.kind
        && let Some(gate) = state.halted_by(config).map(str::to_owned)
        && !allowance.gates.contains(&gate)
    {
        // An agent that stopped when it was told to has left no refused call to lift.
        allowance.gates.push(gate);
    }
    let is_due = match event.kind {
        Kind::Before(_) => enforced,
        Kind::Replied | Kind::Prompt(_) | Kind::Stop(_) => capped || config.is_on(&burn_rate::GATE),
        _ => event.lifts(budget::GATE.id),
    };
    if !is_due {
        return fact;
    }
    fact.works = works(scene);
    fact.halted = event.kind == Kind::Replied && state.halted_by(config).is_some();
    let Some(meter) = scene.world.meter() else { return fact };
    let (reading, unreadable) = state.progress.read(meter, event.agent_id(), event.at);
    if capped && config.settings(&budget::GATE).level() > Level::Observe {
        event.troubles.extend(gaps(scene, reading.as_ref(), unreadable));
    }
    Fact { reading, ..fact }
}

fn works(scene: &Scene) -> bool {
    let Happening::Before(call) = &scene.input.happening else { return false };
    match call.tool {
        Tool::Shell { .. } => !scene.script.is_some_and(|script| script.changes().read_only),
        Tool::Edit { .. } | Tool::Write { .. } | Tool::Schedule { .. } | Tool::Other => true,
        _ => false,
    }
}

/// The spending that the caps miss.
fn gaps(scene: &Scene, reading: Option<&Reading>, unreadable: Option<Unreadable>) -> Vec<String> {
    let (budget, prices) = (&scene.config.budget, &scene.config.prices);
    let mut gaps = Vec::new();
    if budget.usd_per_run.or(budget.usd_per_turn).is_some() {
        let tallies = reading.map(|it| &it.spent).into_iter();
        let tallies = tallies.chain([&scene.session.loops.spending.spent]);
        gaps.extend(tallies.flat_map(|tally| prices.unknown(tally)).map(|model| {
            format!(
                "the dollar cap cannot be enforced for `{model}`, which has no price. Add it under \
                 `prices` in the config, or set `budget.tokens_per_run`."
            )
        }));
        gaps.sort();
        gaps.dedup();
    }
    gaps.extend(unreadable.map(|why| format!("the budget misses a transcript that {why}.")));
    gaps
}

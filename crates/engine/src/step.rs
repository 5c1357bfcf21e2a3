//! Observe, apply the effects, fold, decide and record.

use andon_core::config::Config;
use andon_core::decide::decide;
use andon_core::input::{Input, Millis};
use andon_core::ledger::Session;
use andon_core::observe::{Observation, config_in_force, match_afresh, observe};
use andon_core::record::{Decision, Event, Wiring};
use andon_core::world::{Effect, EffectFailure, Heir, World};

pub enum Delivery<'a> {
    New {
        input: &'a Input,
        at: Millis,
        wiring: Wiring,
    },
    /// An event from a journal: another hook's, or one that is being replayed.
    Recorded(Box<Event>),
}

pub struct Handled {
    pub event: Event,
    pub decision: Decision,
}

/// Where a session is kept.
pub(crate) trait Recorder {
    type Error;

    fn session(&mut self) -> &mut Session;
    /// Keeps other hooks out until the step ends, and catches up with what they have recorded. If
    /// that includes this very event, it gives this hook's echo of it.
    fn lock(&mut self) -> Result<Option<Event>, Self::Error>;
    /// What went wrong before the step began.
    fn troubles(&self) -> Vec<String>;
    fn apply(&mut self, effect: Effect) -> Result<(), EffectFailure>;
    fn record(&mut self, handled: &Handled) -> Result<(), Self::Error>;
}

pub(crate) fn step<R: Recorder>(
    delivery: Delivery,
    world: &dyn World,
    on_disk: &Config,
    recorder: &mut R,
) -> Result<Handled, R::Error> {
    // Observing may be slow and changes nothing, so it is done before the lock is taken.
    let mut observation = observation_of(delivery, recorder.session(), on_disk, world);
    if let Some(echo) = recorder.lock()? {
        let delivery = Delivery::Recorded(Box::new(echo));
        observation = observation_of(delivery, recorder.session(), on_disk, world);
    }
    let Observation { mut event, effects, config } = observation;
    event.troubles.extend(recorder.troubles());
    for effect in effects {
        match recorder.apply(effect) {
            Ok(()) => {}
            Err(EffectFailure::PlanTaken) => event.plan = None,
            Err(EffectFailure::Trouble(trouble)) => event.troubles.push(trouble),
        }
    }

    let session = recorder.session();
    event.troubles.retain(|trouble| !session.decisions.has_told(trouble));
    let has_work =
        || config.gates().any(|gate| gate.is_wired(&event.wiring)) || !event.troubles.is_empty();
    if event.wiring.is_echo() && !has_work() {
        return Ok(Handled { event, decision: Decision::default() });
    }
    let was_pending = session.plan.pending.as_ref().map(|plan| plan.id);
    session.apply(&event);
    let mut decision = decide(&event, session, &config);
    let usages = session.memory.new_usages(&event, &decision);
    session.settle(&event, &decision);
    let mut effects = Vec::from_iter((!usages.is_empty()).then_some(Effect::CountUsages(usages)));

    // Approving a plan with cleared context starts a new session without an event in this one, so
    // a plan that awaits approval is also kept where that session will find it.
    if was_pending != session.plan.pending.as_ref().map(|plan| plan.id) {
        effects.push(match session.plan.pending.clone() {
            Some(plan) => Effect::LeavePlan(Heir::ClearedContext, Box::new(plan)),
            None => Effect::DropPlan(Heir::ClearedContext),
        });
    }
    for effect in effects {
        if let Err(EffectFailure::Trouble(trouble)) = recorder.apply(effect) {
            let is_new = !recorder.session().decisions.has_told(&trouble);
            decision.notices.extend(is_new.then_some(trouble));
        }
    }
    let handled = Handled { event, decision };
    recorder.record(&handled)?;
    Ok(handled)
}

fn observation_of<'a>(
    delivery: Delivery,
    session: &Session,
    on_disk: &'a Config,
    world: &dyn World,
) -> Observation<'a> {
    match delivery {
        Delivery::New { input, at, wiring } => {
            let mut observation = observe(input, at, session, on_disk, world);
            observation.event.wiring = wiring;
            observation
        }
        Delivery::Recorded(mut event) => {
            let config = config_in_force(&event, session, on_disk, world);
            match_afresh(&mut event, session, &config);
            Observation { event: *event, effects: Vec::new(), config }
        }
    }
}

//! The step for a replay or a preview, which leaves nothing on disk.

use std::cell::RefCell;
use std::collections::HashMap;
use std::convert::Infallible;

use andon_core::config::Config;
use andon_core::ledger::Session;
use andon_core::record::Event;
use andon_core::world::{Effect, EffectFailure, Kept, World};
use andon_plan::history::History;

use crate::step::{Delivery, Handled, Recorder, step};

/// What a live session would have on disk beside its state. A [`World`] can answer from it.
#[derive(Default)]
pub struct InMemory {
    texts: RefCell<HashMap<Kept, String>>,
    history: RefCell<History>,
}

impl InMemory {
    pub fn step(
        &self,
        delivery: Delivery,
        world: &dyn World,
        config: &Config,
        session: &mut Session,
    ) -> Handled {
        let Ok(handled) = step(delivery, world, config, &mut (self, session));
        handled
    }

    pub fn kept(&self, what: Kept) -> Option<String> {
        self.texts.borrow().get(&what).cloned()
    }

    pub fn history(&self) -> History {
        self.history.borrow().clone()
    }
}

impl Recorder for (&InMemory, &mut Session) {
    type Error = Infallible;

    fn session(&mut self) -> &mut Session {
        self.1
    }

    fn lock(&mut self) -> Result<Option<Event>, Infallible> {
        Ok(None)
    }

    fn troubles(&self) -> Vec<String> {
        Vec::new()
    }

    fn apply(&mut self, effect: Effect) -> Result<(), EffectFailure> {
        let mut texts = self.0.texts.borrow_mut();
        match effect {
            Effect::Keep(what, text) => _ = texts.insert(what, text),
            Effect::Discard(key) => _ = texts.remove(&Kept::Before(key)),
            _ => {}
        }
        Ok(())
    }

    fn record(&mut self, handled: &Handled) -> Result<(), Infallible> {
        handled.event.add_to(&mut self.0.history.borrow_mut());
        Ok(())
    }
}

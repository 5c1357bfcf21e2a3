//! Pinned files and settings: the calls under way that could change them, and what stands changed.
//!
//! A change is the agent's only if the file's change time falls within a call that could have made it.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::input::{Ending, Happening, Input, Millis};
use crate::recent::Recent;
use crate::record::{Event, EventKind, Loosened, PinSurvey};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PinLedger {
    pub(crate) calls: WatchedCalls,
    pub(crate) survey: Option<PinSurvey>,
    /// The gate's latest word was on a breach, and not on a call.
    pub(crate) holding: bool,
}

impl PinLedger {
    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.pins;
        let questioned = !facts.threatened.is_empty();
        self.calls.apply(event, facts.watched, questioned);
        self.survey = facts.survey.or(self.survey);
        match event.kind {
            EventKind::Stop(_) => self.holding = !facts.breaches.is_empty(),
            _ => self.holding &= !questioned,
        }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SettingsLedger {
    /// There are only a handful of settings files.
    pub loosened: Vec<Loosened>,
    pub(crate) calls: WatchedCalls,
}

impl SettingsLedger {
    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.settings;
        self.calls.apply(event, facts.watched, facts.questioned);
        if let Some(loosened) = &facts.loosened {
            self.loosened.clone_from(loosened);
        }
    }
}

/// The calls under way that a gate has to look after.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WatchedCalls(Recent<RunningCall, 16>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct RunningCall {
    id: Fingerprint,
    agent: Fingerprint,
    /// `None` if the gate spoke beforehand: should the call run all the same, it was let.
    since: Option<Millis>,
}

impl WatchedCalls {
    pub(crate) fn apply(&mut self, event: &Event, watched: bool, questioned: bool) {
        let agent = Fingerprint::of(event.agent_id());
        let ends_all = event.is_users_prompt()
            || matches!(event.kind, EventKind::Replied | EventKind::Stop(_) | EventKind::Allow(_));
        match &event.kind {
            EventKind::Before(call) if watched || questioned => {
                self.0.push(RunningCall {
                    id: call.id,
                    agent,
                    since: (!questioned).then_some(event.at),
                });
            }
            EventKind::After(call) => self.0.retain(|it| it.id != call.id),
            _ if ends_all => self.0.retain(|running| running.agent != agent),
            EventKind::SessionStart(_) => self.0.clear(),
            _ => {}
        }
    }

    fn find(&self, id: &str) -> Option<&RunningCall> {
        self.0.iter().find(|it| it.id == Fingerprint::of(id))
    }

    fn was_approved(&self, id: &str) -> bool {
        self.find(id).is_some_and(|it| it.since.is_none())
    }

    /// Whether one of the calls has just ended. Of some tools only the end of the reply tells.
    pub(crate) fn one_ends(&self, input: &Input) -> bool {
        match &input.happening {
            Happening::After(call, _) => self.find(&call.id).is_some(),
            Happening::Replied(calls) => calls.iter().any(|(call, ending)| {
                matches!(ending, Ending::Shown(_)) && self.find(&call.id).is_some()
            }),
            _ => false,
        }
    }

    /// From when a change is the agent's.
    pub(crate) fn since(&self, input: &Input) -> Option<Millis> {
        let agent = Fingerprint::of(input.agent.as_ref().map_or("", |it| &it.id));
        let over = match &input.happening {
            Happening::After(call, _) if self.was_approved(&call.id) => return None,
            Happening::SessionStart(_) => return None,
            // A call that was interrupted is never reported to have ended.
            Happening::Prompt(_) | Happening::Allow(_) | Happening::Stop { .. } => Some(agent),
            _ => None,
        };
        self.0.iter().filter(|it| Some(it.agent) != over).filter_map(|it| it.since).min()
    }
}

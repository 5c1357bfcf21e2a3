//! Pinned files and settings: the running calls that could change them, and what is still changed.
//!
//! A change is the agent's only if the file changed during a call that could have made it.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::input::{Ending, Happening, Input, Millis};
use crate::recent::Recent;
use crate::record::{Event, EventKind, Loosened, PinSurvey, SettingsAttempt};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PinLedger {
    pub(crate) calls: WatchedCalls,
    pub(crate) survey: Option<PinSurvey>,
    /// The latest finding was about a changed file at a stop, so a lift accepts that change.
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
    /// The kinds of change that each questioned call would make.
    pub(crate) asked: Recent<(Fingerprint, Vec<Fingerprint>), 4>,
    /// The kinds of change that the user has approved in this turn.
    pub(crate) approved: Recent<Fingerprint, 32>,
}

impl SettingsLedger {
    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.settings;
        self.calls.apply(event, facts.watched, facts.questioned);
        if let Some(call) = event.call().filter(|_| facts.questioned) {
            self.asked
                .push((call.id, facts.attempts.iter().flat_map(SettingsAttempt::kinds).collect()));
        }
        if event.is_users_prompt() {
            self.approved.clear();
        }
        facts.approved.iter().for_each(|kind| self.approved.insert(*kind));
        if let Some(loosened) = &facts.loosened {
            self.loosened.clone_from(loosened);
        }
    }
}

/// The running calls that could change a guarded file.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct WatchedCalls(Recent<RunningCall, 16>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct RunningCall {
    id: Fingerprint,
    agent: Fingerprint,
    /// When it began. `None` if a gate objected beforehand, as it then runs only with approval.
    since: Option<Millis>,
    #[serde(default)]
    brings_commits: bool,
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
                    brings_commits: event.work.brings_commits,
                });
            }
            EventKind::After(call) => self.0.retain(|running| running.id != call.id),
            _ if ends_all => self.0.retain(|running| running.agent != agent),
            EventKind::SessionStart(_) => self.0.clear(),
            _ => {}
        }
    }

    fn find(&self, id: &str) -> Option<&RunningCall> {
        self.0.iter().find(|running| running.id == Fingerprint::of(id))
    }

    fn was_approved(&self, id: &str) -> bool {
        self.find(id).is_some_and(|running| running.since.is_none())
    }

    /// Whether one of the calls has git bring in commits.
    pub(crate) fn bring_commits(&self) -> bool {
        self.0.iter().any(|running| running.brings_commits)
    }

    /// Whether another call is still running, and may yet turn out to have made a change.
    pub(crate) fn overlap(&self) -> bool {
        self.0.iter().filter(|running| running.since.is_some()).count() > 1
    }

    /// Whether one of the calls has just ended. Some tools are only reported when the reply ends.
    pub(crate) fn one_ends(&self, input: &Input) -> bool {
        match &input.happening {
            Happening::After(call, _) => self.find(&call.id).is_some(),
            Happening::Replied(calls) => calls.iter().any(|(call, ending)| {
                matches!(ending, Ending::Shown(_)) && self.find(&call.id).is_some()
            }),
            _ => false,
        }
    }

    /// The time from which a change to a file counts as the agent's.
    pub(crate) fn since(&self, input: &Input) -> Option<Millis> {
        let agent = Fingerprint::of(input.agent.as_ref().map_or("", |agent| &agent.id));
        let over = match &input.happening {
            Happening::After(call, _) if self.was_approved(&call.id) => return None,
            Happening::SessionStart(_) => return None,
            // A call that was interrupted is never reported to have ended.
            Happening::Prompt(_) | Happening::Allow(_) | Happening::Stop { .. } => Some(agent),
            _ => None,
        };
        let others = self.0.iter().filter(|running| Some(running.agent) != over);
        others.filter_map(|running| running.since).min()
    }
}

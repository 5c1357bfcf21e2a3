//! Where one model reply ends and the next begins.
//!
//! A host that reports the end of each reply settles that. Until one has, it is inferred from the
//! calls, so that a hook which gets only the calls can still count replies.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::input::Millis;
use crate::recent::Recent;
use crate::record::{Decision, Event, EventKind, Verdict};

/// Calls this far apart are in different replies: a model takes longer to answer, a host less.
const SHORTEST_ANSWER: Millis = 1000;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReplyLedger {
    reports: Reports,
    /// The calls of each agent's reply under way, while ends are not reported.
    calls: Recent<ReplyCall, 16>,
}

/// Whether the host tells this session's hooks when a reply ends.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reports {
    #[default]
    NotKnown,
    Yes,
    /// A turn with calls in it has ended, and no report came.
    No,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct ReplyCall {
    agent: String,
    id: Fingerprint,
    input: Fingerprint,
    /// When it finished or was refused.
    ended: Option<Millis>,
}

impl ReplyLedger {
    pub(crate) fn are_reported(&self) -> bool {
        self.reports == Reports::Yes
    }

    /// Whether the event's call must belong to a later reply than the agent's calls so far.
    pub(crate) fn is_new_reply(&self, event: &Event) -> bool {
        let Some(call) = event.call() else { return false };
        let mut earlier = self.calls.iter().filter(|other| other.agent == event.agent_id());
        if earlier.clone().any(|other| other.id == call.id) {
            return false;
        }
        let is_late =
            |ended: Millis| self.reports == Reports::No || event.at >= ended + SHORTEST_ANSWER;
        // A model makes the same call again only once it has seen the result.
        earlier.clone().any(|other| other.input == call.input && other.ended.is_some())
            || earlier.next_back().and_then(|latest| latest.ended).is_some_and(is_late)
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        let agent = event.agent_id();
        match &event.kind {
            _ if self.are_reported() => {}
            EventKind::Replied => *self = Self { reports: Reports::Yes, ..Self::default() },
            EventKind::Stop(_) if self.calls.iter().any(|call| call.agent == agent) => {
                self.reports = Reports::No;
            }
            EventKind::Before(call) | EventKind::After(call) => {
                let is_over = |other: &ReplyCall| event.begins_reply && other.agent == agent;
                self.calls.retain(|other| other.id != call.id && !is_over(other));
                let ended = matches!(event.kind, EventKind::After(_)).then_some(event.at);
                let agent = agent.to_owned();
                self.calls.push(ReplyCall { agent, id: call.id, input: call.input, ended });
            }
            _ => {}
        }
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        let blocked =
            event.call().filter(|_| decision.verdict() == Verdict::Block).map(|call| call.id);
        for call in self.calls.iter_mut().filter(|call| Some(call.id) == blocked) {
            call.ended = Some(event.at);
        }
    }
}

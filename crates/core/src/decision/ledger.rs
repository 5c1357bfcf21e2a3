//! What has been said, asked, blocked and lifted in a session.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Action, Decision};
use crate::event::{Event, Kind, Origin};
use crate::gate::{self, Group};
use crate::is_default;
use crate::recent::Recent;

/// The host's own cap starts again at every tool call, so it cannot be relied on.
const MOST_SEND_BACKS: u8 = 2;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// The gates behind the latest block, until the user lifts it.
    #[serde(skip_serializing_if = "is_default")]
    pub latest_block: Vec<String>,
    /// Those that a policy has locked, which are not among the above.
    #[serde(skip_serializing_if = "is_default")]
    pub latest_locked: Vec<String>,
    said: Recent<Fingerprint, 256>,
    /// Each call put to the user, with a gate that asked.
    #[serde(skip_serializing_if = "is_default")]
    asks: Recent<(Fingerprint, String), 16>,
    #[serde(skip_serializing_if = "is_default")]
    grants: Vec<Grant>,
    #[serde(skip_serializing_if = "is_default")]
    send_backs: Recent<SendBack, 16>,
    #[serde(skip_serializing_if = "is_default")]
    walls: Recent<Wall, 16>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Grant {
    gate: String,
    for_session: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct SendBack {
    key: Fingerprint,
    times: u8,
    worked_since: bool,
}

/// A gate that one agent keeps running into.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Wall {
    agent: String,
    gate: String,
    /// Finished replies in a row that ran into it.
    replies: u64,
    hit_in_this_reply: bool,
}

impl Ledger {
    pub fn has_said(&self, key: Fingerprint) -> bool {
        self.said.contains(&key)
    }

    /// Whether the user has heard of this trouble of andon's.
    pub fn has_told(&self, notice: &str) -> bool {
        self.has_said(Fingerprint::of(notice))
    }

    /// The gates that put this call to the user.
    pub fn asked_about(&self, call: Fingerprint) -> Vec<String> {
        self.asks.iter().filter(|(id, _)| *id == call).map(|(_, gate)| gate.clone()).collect()
    }

    pub(crate) fn is_lifted(&self, gate: &str) -> bool {
        self.grants.iter().any(|grant| grant.gate == gate)
    }

    pub(super) fn may_send_back(&self, key: Fingerprint) -> bool {
        let earlier = self.send_backs.iter().find(|sent| sent.key == key);
        earlier.is_none_or(|sent| sent.times < MOST_SEND_BACKS && sent.worked_since)
    }

    /// How many replies in a row have run into the gate, counting the one under way.
    pub(super) fn replies_blocked(&self, agent: &str, gate: &str) -> u64 {
        let wall = self.walls.iter().find(|wall| wall.agent == agent && wall.gate == gate);
        wall.map_or(0, |wall| wall.replies) + 1
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        match &event.kind {
            Kind::Prompt(Origin::User) => {
                self.send_backs.clear();
                self.walls.clear();
            }
            Kind::Allow(allowance) => {
                let for_session = allowance.for_session;
                // A loop gate gives its own allowance. A grant would outlive it, and let one
                // call past the next halt.
                let needs_grant = |gate: &&String| {
                    for_session || gate::find(gate).is_none_or(|it| it.group != Group::Loops)
                };
                let gates = allowance.gates.iter().filter(needs_grant).cloned();
                self.grants.extend(gates.map(|gate| Grant { gate, for_session }));
                self.latest_block.clear();
            }
            Kind::After(call) => {
                self.asks.retain(|(id, _)| *id != call.id);
                self.latest_block.retain(|gate| !event.overridden.contains(gate));
                self.walls.retain(|wall| !event.overridden.contains(&wall.gate));
                self.send_backs.iter_mut().for_each(|sent| sent.worked_since = true);
            }
            Kind::Replied => {
                let agent = event.agent_id();
                self.walls.retain(|wall| wall.agent != agent || wall.hit_in_this_reply);
                for wall in self.walls.iter_mut().filter(|wall| wall.agent == agent) {
                    wall.replies += 1;
                    wall.hit_in_this_reply = false;
                }
            }
            _ => {}
        }
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        for notice in &decision.notices {
            self.said.insert(Fingerprint::of(notice));
        }
        let mut blocking: Vec<String> = decision.blocks().map(|r| r.gate.clone()).collect();
        blocking.dedup();
        for ruling in &decision.rulings {
            match ruling.action {
                Action::Observed | Action::Warned | Action::Released => {
                    self.said.insert(ruling.key);
                }
                // A lift is not used up by an attempt that another gate stops.
                Action::Lifted if blocking.is_empty() => {
                    self.grants.retain(|grant| grant.for_session || grant.gate != ruling.gate);
                }
                Action::Asked | Action::Denied => {
                    self.said.insert(ruling.key);
                    self.run_into(event.agent_id(), &ruling.gate);
                }
                Action::SentBack => self.send_back(ruling.key),
                Action::Lifted | Action::Recapped => {}
            }
            if let (Action::Asked, Kind::Before(call)) = (ruling.action, &event.kind) {
                self.asks.insert((call.id, ruling.gate.clone()));
            }
        }
        if !blocking.is_empty() {
            let is_locked =
                |gate: &String| decision.blocks().any(|it| it.locked && it.gate == *gate);
            (self.latest_locked, self.latest_block) = blocking.into_iter().partition(is_locked);
        }
    }

    fn run_into(&mut self, agent: &str, gate: &str) {
        let earlier = self.walls.take(|wall| wall.agent == agent && wall.gate == gate);
        let replies = earlier.map_or(0, |wall| wall.replies);
        let (agent, gate) = (agent.to_owned(), gate.to_owned());
        self.walls.push(Wall { agent, gate, replies, hit_in_this_reply: true });
    }

    fn send_back(&mut self, key: Fingerprint) {
        let times = self.send_backs.take(|sent| sent.key == key).map_or(0, |sent| sent.times);
        self.send_backs.push(SendBack { key, times: times + 1, worked_since: false });
    }
}

//! What has been said, asked, blocked and lifted in a session.

use andon_text::{Fingerprint, redact};
use serde::{Deserialize, Serialize};

use crate::input::Start;
use crate::recent::Recent;
use crate::record::{Action, Decision, Event, EventKind, Nature, PlanFact, Sender, Verdict};

/// How often one finding may send the agent back. The host's own cap resets at every tool call.
const MOST_SEND_BACKS: u8 = 2;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct DecisionLedger {
    /// The gates behind the latest block, until the user lifts it.
    pub latest_block: Vec<String>,
    /// The gates of the latest block that a policy has locked. They are not in `latest_block`.
    pub(crate) latest_locked: Vec<String>,
    /// The gates of the latest block that halted the work.
    latest_halts: Vec<String>,
    said: Recent<Fingerprint, 256>,
    /// Each call put to the user, with a gate that asked.
    asks: Recent<(Fingerprint, String), 16>,
    /// Longer than any reply, as a call whose pause is forgotten would be refused again.
    pauses: Recent<Pause, 256>,
    grants: Vec<Grant>,
    send_backs: Recent<SendBack, 16>,
    streaks: Recent<BlockStreak, 16>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Pause {
    gate: String,
    /// What stays the same when an agent makes the same call, or hands in the same plan, again.
    of: Fingerprint,
    /// The id of the call that was refused.
    attempt: Option<Fingerprint>,
}

impl Pause {
    fn new(gate: &str, event: &Event) -> Self {
        let plan = event.plan.as_ref().and_then(PlanFact::handed_in).map(|plan| plan.id);
        let of = plan.or(event.call().map(|call| call.input)).unwrap_or_default();
        let attempt = event.call().map(|call| call.id);
        Self { gate: gate.to_owned(), of: of.and(event.agent_id()), attempt }
    }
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
struct BlockStreak {
    agent: String,
    gate: String,
    /// Finished replies in a row that ran into it.
    replies: u64,
    hit_in_this_reply: bool,
}

impl DecisionLedger {
    pub fn has_said(&self, key: Fingerprint) -> bool {
        self.said.contains(&key)
    }

    /// Whether the finding has been said, or has sent the agent back in this turn.
    pub(crate) fn has_given(&self, key: Fingerprint) -> bool {
        self.has_said(key) || self.has_sent_back(key)
    }

    /// Whether the user has heard of this trouble of andon's.
    pub fn has_told(&self, notice: &str) -> bool {
        self.has_said(notice_key(notice))
    }

    /// The gates that put this call to the user.
    pub fn asked_about(&self, call: Fingerprint) -> Vec<String> {
        self.asks.iter().filter(|(id, _)| *id == call).map(|(_, gate)| gate.clone()).collect()
    }

    /// For a replay, in which nobody was really asked: a call that goes ahead overrides nothing.
    pub fn forget_questions(&mut self) {
        self.asks.clear();
    }

    pub(crate) fn is_lifted(&self, gate: &str) -> bool {
        self.grants.iter().any(|grant| grant.gate == gate)
    }

    pub(crate) fn is_lifted_for_session(&self, gate: &str) -> bool {
        self.grants.iter().any(|grant| grant.gate == gate && grant.for_session)
    }

    /// Whether the gate has paused an earlier attempt at this call, which has not run since.
    pub(crate) fn has_paused(&self, gate: &str, event: &Event) -> bool {
        let Pause { of, attempt, .. } = Pause::new(gate, event);
        let mut same = self.pauses.iter().filter(|pause| pause.gate == gate && pause.of == of);
        same.any(|pause| attempt.is_none() || pause.attempt != attempt)
    }

    pub(crate) fn has_sent_back(&self, key: Fingerprint) -> bool {
        self.send_backs.iter().any(|sent| sent.key == key)
    }

    pub(crate) fn may_send_back(&self, key: Fingerprint) -> bool {
        let earlier = self.send_backs.iter().find(|sent| sent.key == key);
        earlier.is_none_or(|sent| sent.times < MOST_SEND_BACKS && sent.worked_since)
    }

    /// How many replies in a row have run into the gate, counting the one under way.
    pub(crate) fn replies_blocked(&self, agent: &str, gate: &str) -> u64 {
        let streak =
            self.streaks.iter().find(|streak| streak.agent == agent && streak.gate == gate);
        streak.map_or(0, |streak| streak.replies) + 1
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        if event.ends_reply() {
            self.end_reply(event.agent_id());
        }
        match &event.kind {
            EventKind::Prompt(Sender::User) => {
                self.send_backs.clear();
                self.streaks.clear();
            }
            // The agent has forgotten why it was paused.
            EventKind::SessionStart(Start::Compacted) => self.pauses.clear(),
            EventKind::Allow(allowance) => {
                let for_session = allowance.for_session;
                // Lifting a halt starts its counts again. A grant would outlive that, and let one
                // call past the next halt.
                let needs_grant = |gate: &&String| {
                    for_session
                        || (self.latest_block.contains(gate) && !self.latest_halts.contains(gate))
                };
                let gates = allowance.gates.iter().filter(needs_grant).cloned();
                self.grants.extend(gates.map(|gate| Grant { gate, for_session }));
                self.latest_block.clear();
            }
            EventKind::After(call) => {
                self.asks.remove(call.id);
                // Only this shows that every hook has let the call through.
                self.pauses.retain(|pause| pause.of != call.input.and(event.agent_id()));
                self.latest_block.retain(|gate| !event.overridden.contains(gate));
                self.streaks.retain(|streak| !event.overridden.contains(&streak.gate));
                self.send_backs.iter_mut().for_each(|sent| sent.worked_since = true);
            }
            _ => {}
        }
    }

    fn end_reply(&mut self, agent: &str) {
        self.streaks.retain(|streak| streak.agent != agent || streak.hit_in_this_reply);
        for streak in self.streaks.iter_mut().filter(|streak| streak.agent == agent) {
            streak.replies += 1;
            streak.hit_in_this_reply = false;
        }
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        for notice in &decision.notices {
            self.said.insert(notice_key(notice));
        }

        let is_stopped = event.wiring.blocked || decision.verdict() == Verdict::Block;
        for ruling in &decision.rulings {
            match ruling.action {
                Action::Observed | Action::Warned | Action::Released => {
                    self.said.insert(ruling.key)
                }
                // A lift is not used up by an attempt that another gate stops.
                Action::Lifted | Action::Passed if !is_stopped => {
                    self.grants.retain(|grant| grant.for_session || grant.gate != ruling.gate);
                }

                Action::Paused => {
                    self.said.insert(ruling.key);
                    self.pauses.insert(Pause::new(&ruling.gate, event));
                }
                Action::Asked | Action::Denied => {
                    self.said.insert(ruling.key);
                    self.count_block(event.agent_id(), &ruling.gate);
                }
                Action::SentBack => self.send_back(ruling.key),
                Action::Lifted | Action::Passed | Action::Recapped => {}
            }
            if let (Action::Asked, EventKind::Before(call)) = (ruling.action, &event.kind) {
                self.asks.insert((call.id, ruling.gate.clone()));
            }
        }
        // A pause needs no lifting.
        let liftable = decision.blocks().filter(|ruling| ruling.level.blocks());
        let mut blocking: Vec<String> = liftable.map(|ruling| ruling.gate.clone()).collect();
        blocking.dedup();
        if !blocking.is_empty() {
            let halts = decision.blocks().filter(|ruling| ruling.nature == Nature::Halt);
            self.latest_halts = halts.map(|ruling| ruling.gate.clone()).collect();
            let is_locked =
                |gate: &String| decision.blocks().any(|block| block.locked && block.gate == *gate);
            (self.latest_locked, self.latest_block) = blocking.into_iter().partition(is_locked);
        }
    }

    fn count_block(&mut self, agent: &str, gate: &str) {
        let earlier = self.streaks.take(|streak| streak.agent == agent && streak.gate == gate);
        let replies = earlier.map_or(0, |streak| streak.replies);
        let (agent, gate) = (agent.to_owned(), gate.to_owned());
        self.streaks.push(BlockStreak { agent, gate, replies, hit_in_this_reply: true });
    }

    fn send_back(&mut self, key: Fingerprint) {
        let times = self.send_backs.take(|sent| sent.key == key).map_or(0, |sent| sent.times);
        self.send_backs.push(SendBack { key, times: times + 1, worked_since: false });
    }
}

/// The same for a notice as it was given and as the journal keeps it.
fn notice_key(notice: &str) -> Fingerprint {
    Fingerprint::of(redact(notice).as_bytes())
}

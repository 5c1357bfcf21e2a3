//! Which plan is in force, and how it came to be.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::recent::Recent;
use crate::record::{
    Action, AssessedPlan, Call, Decision, Event, EventKind, Nature, PlanFact, PlanSummary, Review,
    Ruling, Sender, Verdict,
};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanLedger {
    pub in_force: Option<PlanSummary>,
    /// Put to the user, who has not answered yet.
    pub pending: Option<PlanSummary>,
    /// The plan file last written.
    pub draft: Option<String>,
    pub draft_id: Fingerprint,
    /// How many plans have come into force. Notes on one plan do not silence those on the next.
    pub round: u32,
    /// How often the plan being made has been blocked.
    pub refusals: u64,
    /// Whether code has changed under the plan in force.
    pub work_began: bool,
    /// The code files changed with no plan in force.
    pub unplanned: Recent<Fingerprint, 128>,
    /// The user has said that no plan is needed, or has handed one over.
    pub is_waived: bool,
    /// The user's latest request is only for a change of wording.
    pub is_cosmetic: bool,
    /// The agent has been sent back for what the latest plan promised.
    pub was_sent_back: bool,
    /// The plan in force was done, and has come back for more work on its own files.
    is_followed_up: bool,
    /// The plan last done. An edit of one of its own files puts it back in force.
    finished: Option<PlanSummary>,
    /// The code files changed under the latest plan.
    changed: Recent<Fingerprint, 128>,
    /// The plan, known by its path, whose gaps the agent has been told of.
    pub(crate) gaps_told: Option<Fingerprint>,
    /// The id and the path of the plan last written or handed in.
    pub(crate) latest: Option<(Fingerprint, Option<String>)>,
    /// The text that each reviewer at work has started on.
    reviewers: Recent<(Fingerprint, Fingerprint), 4>,
    /// Whether the reviewer passed each text.
    verdicts: Recent<(Fingerprint, bool), 8>,
    /// The `andon plan store` under way has recorded its own result.
    pub(crate) store_recorded: bool,
    /// See [`InheritedPlan::tentative`](crate::record::InheritedPlan::tentative).
    tentative: bool,
}

impl PlanLedger {
    /// Whether the reviewer passed this very text. `None` if it has not read it.
    pub fn verdict_on(&self, plan: &AssessedPlan) -> Option<bool> {
        self.verdicts.value_of(plan.id).copied()
    }

    /// Whether a change to this file has a plan behind it.
    pub fn covers(&self, path: &str) -> bool {
        self.covers_all() || self.owns(path)
    }

    pub fn covers_all(&self) -> bool {
        self.in_force.is_some() && !self.is_followed_up
    }

    /// Whether the latest plan, done or not, promised this file or changed it.
    fn owns(&self, path: &str) -> bool {
        self.in_force.as_ref().or(self.finished.as_ref()).is_some_and(
            |PlanSummary { outline, .. }| {
                self.changed.contains(&Fingerprint::of(path))
                    || outline.promises.files.iter().any(|file| file.path == path)
                    || outline.test_files.iter().any(|file| file == path)
            },
        )
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        if std::mem::take(&mut self.tentative) && event.is_users_prompt() {
            self.in_force = None;
        }
        if event.is_users_prompt() {
            self.is_cosmetic = event.task.is_cosmetic;
            self.is_waived |= event.task.waives_plan;
        }
        if let Some(plan) = event.plan.as_ref().and_then(PlanFact::under_review) {
            self.latest = Some((plan.id, plan.path.clone()));
        }
        self.follow_review(event);
        match &event.plan {
            Some(PlanFact::Drafted(plan)) => {
                (self.draft, self.draft_id) = (plan.path.clone(), plan.id)
            }
            Some(PlanFact::Planning) if event.call().is_some() => self.refusals = 0,
            Some(PlanFact::Storing) => self.store_recorded = false,
            Some(PlanFact::Stored(_)) => self.store_recorded = true,
            Some(PlanFact::Approved(edited)) => match (self.pending.take(), edited) {
                (pending, Some(plan)) => self.adopt(pending.unwrap_or_default().describing(plan)),
                (Some(pending), None) => self.adopt(pending),
                (None, None) => {}
            },
            Some(PlanFact::InheritedPlan(inherited)) => {
                self.adopt(inherited.plan.clone());
                self.tentative = inherited.tentative;
            }
            _ => {}
        }
        match &event.kind {
            EventKind::After(call) => self.count_edits(call),
            // A rejection fires no hook of its own: the conversation just goes on.
            EventKind::Replied | EventKind::Prompt(Sender::User) | EventKind::Stop(_) => {
                self.pending.take_if(|_| event.agent.is_none());
            }
            _ => {}
        }
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        if let Some(plan) = event.plan.as_ref().and_then(PlanFact::handed_in) {
            let summary = self.summary(plan, decision);
            let blocked = decision.verdict() == Verdict::Block;
            self.refusals += u64::from(blocked && !decision.only_pauses() && !event.wiring.blocked);
            match event.plan {
                // Another hook has let it through or stopped it, and a block by either stands.
                Some(PlanFact::Submitted(_)) if event.wiring.is_echo() => {
                    self.pending.take_if(|_| decision.refuses());
                }
                _ if event.wiring.is_echo() => {
                    _ = self.in_force.take_if(|known| blocked && known.id == plan.id)
                }
                Some(PlanFact::Submitted(_)) if !decision.refuses() => {
                    self.pending = Some(summary);
                }
                Some(PlanFact::Stored(_)) if !blocked => self.adopt(summary),
                _ => {}
            }
        }
        if decision.accepts_done && self.work_began {
            self.finished = self.in_force.take();
            (self.work_began, self.is_followed_up) = (false, false);
        }
        self.was_sent_back |=
            decision.with(Action::SentBack).any(|ruling| ruling.nature == Nature::Gap);
        if decision.with(Action::Warned).any(|ruling| ruling.nature == Nature::Gap) {
            self.gaps_told =
                event.plan.as_ref().and_then(PlanFact::under_review).map(AssessedPlan::place);
        }
    }

    fn follow_review(&mut self, event: &Event) {
        let Some(review) = &event.review else { return };
        let agent = Fingerprint::of(event.agent_id());
        match (review, self.reviewers.value_of(agent).copied()) {
            (Review::Began(plan), _) => {
                self.reviewers.remove(agent);
                self.reviewers.push((agent, plan.id));
            }
            (Review::Passed | Review::Failed, Some(id)) => {
                self.verdicts.remove(id);
                self.verdicts.push((id, *review == Review::Passed));
            }
            _ => {}
        }
    }

    fn summary(&self, plan: &AssessedPlan, decision: &Decision) -> PlanSummary {
        let gates = |wanted: fn(&Ruling) -> bool| {
            let rulings = decision.rulings.iter().filter(|ruling| wanted(ruling));
            let mut gates: Vec<String> = rulings.map(|ruling| ruling.gate.clone()).collect();
            gates.dedup();
            gates
        };
        let overridden = gates(|ruling| matches!(ruling.action, Action::Asked | Action::Lifted));
        let warnings = gates(Ruling::is_plan_warning);
        let verdict = match (overridden.is_empty(), warnings.is_empty()) {
            (false, _) => Verdict::Block,
            (true, false) => Verdict::Warn,
            (true, true) => Verdict::Allow,
        };
        let revisions = self.refusals;
        PlanSummary { verdict, revisions, warnings, overridden, ..Default::default() }
            .describing(plan)
    }

    fn adopt(&mut self, plan: PlanSummary) {
        let (round, store_recorded) = (self.round + 1, self.store_recorded);
        *self = Self { in_force: Some(plan), round, store_recorded, ..Self::default() };
    }

    fn count_edits(&mut self, call: &Call) {
        for path in call.planned_code() {
            if self.in_force.is_none() && self.owns(&path) {
                (self.in_force, self.is_followed_up) = (self.finished.take(), true);
            }
            if self.covers(&path) {
                self.work_began = true;
                self.changed.insert(Fingerprint::of(path));
            } else {
                self.unplanned.insert(Fingerprint::of(path));
            }
        }
    }
}

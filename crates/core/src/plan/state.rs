//! Which plan is in force, and how it came to be.

use andon_plan::assessment::Outline;
use andon_text as text;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Fact, Plan};
use crate::decision::{Action, Decision, Ruling, Verdict};
use crate::event::{Event, Kind, Origin};
use crate::files::FileKind;
use crate::is_default;
use crate::recent::Recent;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(skip_serializing_if = "is_default")]
    pub in_force: Option<Standing>,
    /// Put to the user, who has not answered yet.
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Option<Standing>,
    /// The plan file last written.
    #[serde(skip_serializing_if = "is_default")]
    pub draft: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub draft_id: Fingerprint,
    /// How many plans have come into force. Notes on one plan do not silence those on the next.
    pub round: u32,
    /// How often the plan being made has been blocked.
    pub refusals: u64,
    /// Whether code has changed under the plan in force.
    pub work_began: bool,
    /// The code files changed with no plan in force.
    #[serde(skip_serializing_if = "is_default")]
    pub unplanned: Recent<Fingerprint, 128>,
    /// The `andon plan store` under way has recorded its own result.
    pub(super) store_recorded: bool,
    /// See [`Inherited::tentative`](super::Inherited::tentative).
    tentative: bool,
}

/// What a session remembers of a plan that was handed in.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub id: Fingerprint,
    pub path: Option<String>,
    pub outline: Outline,
    pub irreversible: bool,
    pub verdict: Verdict,
    /// How often it was blocked before this version.
    pub revisions: u64,
    /// The gates whose block the user overrode.
    pub overridden: Vec<String>,
    /// The gates that warned.
    pub warnings: Vec<String>,
}

impl Standing {
    /// Its title, for a message.
    pub fn name(&self) -> String {
        match (self.outline.title.as_str(), &self.path) {
            ("", Some(path)) => path.clone(),
            (title, _) => format!("\"{}\"", text::excerpt(title, 80)),
        }
    }

    fn describing(self, plan: &Plan) -> Self {
        Self {
            id: plan.id,
            path: plan.path.clone(),
            outline: plan.assessment.outline.clone(),
            irreversible: plan.is_irreversible(),
            ..self
        }
    }
}

impl State {
    pub(crate) fn apply(&mut self, event: &Event) {
        if std::mem::take(&mut self.tentative) && event.kind == Kind::Prompt(Origin::User) {
            self.in_force = None;
        }
        match &event.plan {
            Some(Fact::Drafted(plan)) => (self.draft, self.draft_id) = (plan.path.clone(), plan.id),
            Some(Fact::Planning) if event.call().is_some() => self.refusals = 0,
            Some(Fact::Storing) => self.store_recorded = false,
            Some(Fact::Stored(_)) => self.store_recorded = true,
            Some(Fact::Approved(edited)) => match (self.pending.take(), edited) {
                (pending, Some(plan)) => self.adopt(pending.unwrap_or_default().describing(plan)),
                (Some(pending), None) => self.adopt(pending),
                (None, None) => {}
            },
            Some(Fact::Inherited(inherited)) => {
                self.adopt(inherited.plan.clone());
                self.tentative = inherited.tentative;
            }
            _ => {}
        }
        match &event.kind {
            Kind::After(call) => self.count_edits(&call.writes),
            // A rejection fires no hook of its own: the conversation just goes on.
            Kind::Replied | Kind::Prompt(Origin::User) | Kind::Stop(_) if event.agent.is_none() => {
                self.pending = None;
            }
            _ => {}
        }
    }

    /// While a loop `is_halted` nobody questions a "done", so it is not accepted either.
    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision, is_halted: bool) {
        if let Some(plan) = event.plan.as_ref().and_then(Fact::handed_in) {
            let standing = self.standing(plan, decision);
            let blocked = decision.verdict() == Verdict::Block;
            self.refusals += u64::from(blocked && !event.wiring.blocked);
            match event.plan {
                // Another hook has let it through or stopped it, and a block by either stands.
                Some(Fact::Submitted(_)) if event.wiring.is_echo() => {
                    self.pending.take_if(|_| decision.has(Action::Denied));
                }
                _ if event.wiring.is_echo() => {
                    _ = self.in_force.take_if(|it| blocked && it.id == plan.id)
                }
                Some(Fact::Submitted(_)) if !decision.has(Action::Denied) => {
                    self.pending = Some(standing);
                }
                Some(Fact::Stored(_)) if !blocked => self.adopt(standing),
                _ => {}
            }
        }
        if let (Kind::Stop(claim), None) = (&event.kind, &event.agent) {
            let accepted = !decision.has(Action::SentBack) && !decision.has(Action::Released);
            // Whichever hook runs `done-claim` still needs the plan.
            let is_judged = event.wiring.wants(&crate::integrity::gates::done_claim::GATE);
            if claim.is_final() && !is_halted && accepted && is_judged && self.work_began {
                self.in_force = None;
                self.work_began = false;
            }
        }
    }

    fn standing(&self, plan: &Plan, decision: &Decision) -> Standing {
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
        let standing = Standing { verdict, revisions, warnings, overridden, ..Standing::default() };
        standing.describing(plan)
    }

    fn adopt(&mut self, plan: Standing) {
        let (round, store_recorded) = (self.round + 1, self.store_recorded);
        *self = Self { in_force: Some(plan), round, store_recorded, ..Self::default() };
    }

    fn count_edits(&mut self, writes: &[String]) {
        for path in writes.iter().filter(|path| FileKind::of(path).is_code()) {
            match self.in_force {
                Some(_) => self.work_began = true,
                None => self.unplanned.insert(Fingerprint::of(path)),
            }
        }
    }
}

//! Rules on findings: only here are levels, scope, overrides and once-only notes applied.

mod ledger;
mod reply;

use andon_text::Fingerprint;
pub use ledger::Ledger;
pub use reply::{Effect, Reply};
use serde::{Deserialize, Serialize};

use crate::catalog::Report;
use crate::config::{Config, Level};
use crate::event::{Event, Kind};
use crate::finding::{Finding, Force};
use crate::gate::{self, Findings, Gate, Group};
use crate::session::Session;
use crate::{is_default, plan};

/// Unattended, this many model replies in a row that run into one block end the turn.
const MOST_REPLIES_BLOCKED: u64 = 3;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    #[serde(skip_serializing_if = "is_default")]
    pub rulings: Vec<Ruling>,
    /// Troubles of andon's own that the user has not heard of yet.
    #[serde(skip_serializing_if = "is_default")]
    pub notices: Vec<String>,
    /// Nobody is there and the agent will not stop, so its turn is ended.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_turn: bool,
}

/// What came of one finding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub gate: String,
    pub action: Action,
    /// The level that applied or, if the gate only observes, the one that would have.
    pub level: Level,
    pub key: Fingerprint,
    /// A policy set that level, so `/andon:allow` cannot lift it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// It only warns now, and will block what comes next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub will_block: bool,
    pub message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remedy: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tell_user: bool,
    /// The finding in the terms of the [catalog](crate::catalog), if that covers its gate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub report: Option<Report>,
}

impl Ruling {
    /// Whether it warns of a flaw in a plan, and is not just a lesson that came up.
    pub fn is_plan_warning(&self) -> bool {
        self.is_on_plans() && matches!(self.action, Action::Warned | Action::Recapped)
    }

    /// A rule from config counts, since at a plan's review it can speak of nothing else.
    fn is_on_plans(&self) -> bool {
        gate::find(&self.gate).is_none_or(|gate| gate.group == Group::Plan)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Recorded, and not said.
    Observed,
    /// It would have blocked, but the user had lifted the block.
    Lifted,
    Warned,
    /// A warning that the agent has already had, listed for whoever approves the plan.
    Recapped,
    Asked,
    Denied,
    SentBack,
    /// The turn was let end in spite of it, and the user was told.
    Released,
}

impl Action {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Observed | Self::Lifted => Verdict::Allow,
            Self::Warned | Self::Recapped | Self::Released => Verdict::Warn,
            Self::Asked | Self::Denied | Self::SentBack => Verdict::Block,
        }
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    #[default]
    Allow,
    Warn,
    Block,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Block => "block",
        }
    }
}

impl Decision {
    pub fn verdict(&self) -> Verdict {
        self.rulings.iter().map(|ruling| ruling.action.verdict()).max().unwrap_or_default()
    }

    pub fn with(&self, action: Action) -> impl Iterator<Item = &Ruling> + Clone {
        self.rulings.iter().filter(move |ruling| ruling.action == action)
    }

    pub fn has(&self, action: Action) -> bool {
        self.with(action).next().is_some()
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Ruling> + Clone {
        self.rulings.iter().filter(|ruling| ruling.action.verdict() == Verdict::Block)
    }
}

/// What a block can do at the time of an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Moment {
    /// Something is about to happen, and can be refused.
    Before,
    /// It has happened, and can only be reported.
    After,
    Stop,
}

impl Moment {
    fn of(event: &Event) -> Self {
        match &event.kind {
            _ if matches!(event.plan, Some(plan::Fact::Stored(_))) => Self::Before,
            Kind::Before(_) | Kind::SettingsChanged | Kind::Command => Self::Before,
            Kind::Stop(_) => Self::Stop,
            _ => Self::After,
        }
    }
}

pub fn decide(findings: &Findings, event: &Event, session: &Session, config: &Config) -> Decision {
    let bench = Bench { event, session, config };
    let mut decision = Decision::default();
    for (gate, finding) in &findings.found {
        let ruling = bench.rule(gate, finding);
        let binds = |it: &Ruling| it.level.blocks() && it.action.verdict() != Verdict::Allow;
        decision.ends_turn |= finding.ends_turn
            && ruling.as_ref().is_some_and(binds)
            && !session.ledger.is_lifted(gate.id);
        let is_new = |ruling: &Ruling| decision.rulings.iter().all(|other| other.key != ruling.key);
        decision.rulings.extend(ruling.filter(is_new));
    }
    let bugs =
        findings.broken.iter().map(|gate| format!("the {gate} gate failed, and was skipped."));
    let is_news = |notice: &String| !session.ledger.has_told(notice);
    // Not every client shows what is said at the start, so troubles wait for the next event.
    if !matches!(event.kind, Kind::SessionStart(_)) {
        decision.notices = event.troubles.iter().cloned().chain(bugs).filter(is_news).collect();
    }
    decision.ends_turn = event.unattended && (decision.ends_turn || bench.will_not_stop(&decision));
    decision
}

struct Bench<'a> {
    event: &'a Event,
    session: &'a Session,
    config: &'a Config,
}

impl Bench<'_> {
    fn rule(&self, gate: &'static Gate, finding: &Finding) -> Option<Ruling> {
        let settings = self.config.settings(gate).during(self.event, self.session);
        let floor = settings.floor_for(&finding.paths, finding.irreversible);
        let set = settings.level_for(&finding.paths, finding.irreversible);
        let observing = set == Level::Observe;
        let full = match observing {
            true => settings.level_if_on(&finding.paths, finding.irreversible),
            false => set,
        };
        let level = match finding.force {
            Force::Full if self.revisions_left() == Some(0) => full.min(Level::Escalate).max(floor),
            Force::Full | Force::Outright | Force::Once | Force::Final => full,
            Force::Preview | Force::Note => full.min(Level::Warn),
        };
        // Lifting a block takes it down to the policy's floor, and no further.
        let is_lifted = self.session.ledger.is_lifted(gate.id);
        let level = if is_lifted && floor.blocks() { level.min(floor) } else { level };
        let is_lifted = is_lifted && !floor.blocks();
        let mut key = finding.full_key(gate, self.event, self.session);
        let will_block = finding.force == Force::Preview && full.blocks();
        if will_block {
            key = key.and("will block");
        }
        let action = match set {
            Level::Off => return None,
            _ if finding.force == Force::Final => {
                let stands = set.blocks() && !is_lifted;
                (stands && self.event.unattended).then_some(Action::Denied)?
            }
            _ if finding.force == Force::Once && self.session.ledger.has_said(key) => return None,
            Level::Observe => self.once(key, Action::Observed)?,
            _ if level.blocks() && finding.force == Force::Outright => Action::Denied,
            _ if level.blocks() => self.block(key, level, is_lifted)?,
            _ => self.once(key, Action::Warned)?,
        };
        Some(Ruling {
            gate: gate.id.to_owned(),
            action,
            level,
            key,
            locked: floor.blocks() && floor >= level,
            will_block: will_block && !observing,
            message: finding.message.clone(),
            remedy: finding.remedy.clone(),
            report: Report::of(gate, finding),
            tell_user: finding.tell_user || (action == Action::Warned && level.blocks()),
        })
    }

    fn block(&self, key: Fingerprint, level: Level, is_lifted: bool) -> Option<Action> {
        let ledger = &self.session.ledger;
        match (Moment::of(self.event), level) {
            (Moment::After, _) => self.once(key, Action::Warned),
            _ if is_lifted => Some(Action::Lifted),
            (Moment::Before, Level::Escalate) => Some(Action::Asked),
            (Moment::Before, _) => Some(Action::Denied),
            (Moment::Stop, Level::Block) if ledger.may_send_back(key) => Some(Action::SentBack),
            (Moment::Stop, _) => self.once(key, Action::Released),
        }
    }

    /// The same note is never given twice, but whoever weighs a plan gets the whole picture.
    fn once(&self, key: Fingerprint, action: Action) -> Option<Action> {
        if !self.session.ledger.has_said(key) {
            return Some(action);
        }
        let weighing = self.event.plan.as_ref().is_some_and(plan::Fact::is_final_review);
        weighing.then_some(if action == Action::Warned { Action::Recapped } else { action })
    }

    /// How many more times a plan may be sent back, if this event hands one in.
    fn revisions_left(&self) -> Option<u64> {
        self.event.plan.as_ref()?.handed_in()?;
        Some(self.config.plan.revisions.saturating_sub(self.session.plan.refusals))
    }

    fn will_not_stop(&self, decision: &Decision) -> bool {
        match self.event.kind {
            Kind::Before(_) => {}
            // Here only a final finding is denied.
            Kind::Replied | Kind::Prompt(_) => return decision.has(Action::Denied),
            _ => return false,
        }
        decision.blocks().any(|ruling| {
            let replies = match self.revisions_left() {
                Some(_) => {
                    (self.session.plan.refusals + 1).saturating_sub(self.config.plan.revisions)
                }
                None => self.session.ledger.replies_blocked(self.event.agent_id(), &ruling.gate),
            };
            replies >= MOST_REPLIES_BLOCKED
        })
    }
}

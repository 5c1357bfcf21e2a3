//! Runs the gates, and rules on what they find.

use std::panic::{AssertUnwindSafe, catch_unwind};

use andon_text::{Fingerprint, shell_word};

use super::Judge;
use super::proportion::RuledGap;
use crate::catalog::Report;
use crate::config::Config;
use crate::gate::{Applies, Finding, Force, Gate, Repeat};
use crate::ledger::Session;
use crate::record::{
    Action, Decision, Event, EventKind, Group, Level, Nature, PlanFact, Ruling, Subject, Verdict,
};

/// Unattended, this many model replies in a row that run into one block end the turn.
const MOST_REPLIES_BLOCKED: u64 = 3;
const MOST_PATHS_REPORTED: usize = 10;

/// Runs the gates that are on and wired, and rules on the findings. `session` has `event` folded in.
pub fn decide(event: &Event, session: &Session, config: &Config) -> Decision {
    let judge = Judge { event, session, config };
    let (mut decision, mut troubles) = (Decision::default(), event.troubles.clone());
    let (mut summaries, mut gaps) = (Vec::new(), Vec::new());
    for gate in config.gates().filter(|gate| gate.is_wired(&event.wiring) && judge.is_on(gate)) {
        // A gate that panics does not stop the others.
        match catch_unwind(AssertUnwindSafe(|| (gate.check)(&judge.context(gate)))) {
            Ok(findings) => {
                for finding in findings {
                    match finding.repeat {
                        Repeat::AfterSomeTurns => summaries.push((gate, finding)),
                        _ => gaps.extend(judge.add(gate, &finding, &mut decision)),
                    }
                }
            }
            Err(_) => troubles.push(format!("the {} gate failed, and was skipped.", gate.id)),
        }
    }
    judge.keep_in_proportion(&mut decision, gaps);
    if !decision.has(Action::SentBack) {
        for (gate, finding) in &summaries {
            judge.add(gate, finding, &mut decision);
        }
    }
    // Nobody is asked about a call that is refused, so the question waits for the next attempt.
    if decision.has(Action::Paused) && !decision.has(Action::Denied) {
        decision.rulings.retain(|ruling| ruling.action != Action::Asked);
    }
    // Not every client shows what is said at the start, so troubles wait for the next event.
    if !matches!(event.kind, EventKind::SessionStart(_)) {
        troubles.retain(|trouble| !session.decisions.has_told(trouble));
        decision.notices = troubles;
    }
    decision.ends_turn |= event.unattended && judge.will_not_stop(&decision);
    decision.accepts_done = judge.accepts_done(&decision);
    decision.briefs_approver = judge.briefs_approver();
    decision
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
            _ if matches!(event.plan, Some(PlanFact::Stored(_))) => Self::Before,
            EventKind::Before(_) | EventKind::SettingsChanged | EventKind::Command => Self::Before,
            EventKind::Stop(_) => Self::Stop,
            _ => Self::After,
        }
    }
}

impl Judge<'_> {
    fn add(
        &self,
        gate: &'static Gate,
        finding: &Finding,
        decision: &mut Decision,
    ) -> Option<RuledGap> {
        let ruling = self.rule(gate, finding)?;
        let key = ruling.key;
        decision.ends_turn |= finding.ends_turn
            && (self.event.unattended || finding.force == Force::Outright)
            && ruling.level.blocks()
            && ruling.action.verdict() != Verdict::Allow
            && !self.session.decisions.is_lifted(gate.id);
        if decision.rulings.iter().all(|other| other.key != ruling.key) {
            decision.rulings.push(ruling);
        }
        (finding.nature == Nature::Gap).then(|| {
            let level = self.settings(gate).level_for(&finding.paths, finding.irreversible);
            RuledGap { key, gap: finding.gap, is_held_to: level.refuses() }
        })
    }

    fn rule(&self, gate: &'static Gate, finding: &Finding) -> Option<Ruling> {
        let settings = self.settings(gate);
        let floor = settings.floor_for(&finding.paths, finding.irreversible);
        let set = settings.level_for(&finding.paths, finding.irreversible);
        let has_said = |key| self.session.decisions.has_said(key);
        let note_key = |key| self.note_key(gate, key, finding.repeat);
        let inapt = if set.refuses() { Applies::UnlessRefusing } else { Applies::IfRefusing };
        let is_redundant = finding.unless_said.map(note_key).is_some_and(has_said);
        if set == Level::Off
            || finding.applies == inapt
            || is_redundant
            || finding.is_unwanted && !floor.refuses()
            || self.is_too_soon(gate, finding)
        {
            return None;
        }
        let observing = set == Level::Observe;
        let full = match observing {
            true => settings.level_if_on(&finding.paths, finding.irreversible),
            false => set,
        };
        let level = match finding.force {
            Force::Full if self.revisions_left() == Some(0) => full.min(Level::Escalate).max(floor),
            Force::Full | Force::Outright | Force::Once | Force::PausesOnce | Force::Final => full,
            Force::Preview | Force::Note => full.min(Level::Warn),
        };
        // Lifting a block takes it down to the policy's floor, and no further.
        let is_lifted = self.session.decisions.is_lifted(gate.id);
        // Where the user cannot be asked, their lift is the approval that such a floor calls for.
        let is_locked = floor.refuses() && (floor != Level::Escalate || self.can_ask());
        let level = if is_lifted && is_locked { level.min(floor) } else { level };
        let is_lifted = is_lifted && !is_locked;
        let mut key = note_key(finding.key);
        let will_block = finding.force == Force::Preview && full.blocks();
        if will_block {
            key = key.and("will block");
        }
        let action = match set {
            _ if finding.force == Force::Final => {
                (set.blocks() && !is_lifted && self.event.unattended).then_some(Action::Denied)?
            }
            _ if finding.force == Force::Once && self.session.decisions.has_given(key) => {
                return None;
            }
            Level::Pause if finding.force == Force::PausesOnce && has_said(key) => {
                self.session.decisions.has_paused(gate.id, self.event).then_some(Action::Passed)?
            }
            Level::Observe => self.once(key, Action::Observed)?,
            _ if level.blocks() && finding.force == Force::Outright => Action::Denied,
            _ if level.refuses() => self.refuse(gate, key, level, is_lifted)?,
            _ => self.once(key, Action::Warned)?,
        };
        // The user has waived its halts, so warnings of one would be false.
        if action == Action::Warned && self.is_waived(gate) && finding.nature != Nature::Briefing {
            return None;
        }
        let (message, remedy) =
            (finding.as_warning.clone().filter(|_| !full.blocks() || level == Level::Pause))
                .unwrap_or_else(|| (finding.message.clone(), finding.remedy.clone()));
        Some(Ruling {
            gate: gate.id.to_owned(),
            group: gate.group,
            subject: gate.subjects().next(),
            nature: finding.nature,
            action,
            level,
            key,
            locked: is_locked && floor >= level,
            will_block: will_block && !observing,
            report: report(gate, finding, &remedy),
            message,
            remedy,
            tell_user: finding.tell_user || (action == Action::Warned && level.blocks()),
        })
    }

    fn refuse(&self, gate: &Gate, key: Fingerprint, level: Level, lifted: bool) -> Option<Action> {
        let ledger = &self.session.decisions;
        let was_paused = || ledger.has_paused(gate.id, self.event);
        // Checking a plan changes nothing, and a change of settings is no call to make again.
        let cannot_retry = matches!(self.event.plan, Some(PlanFact::Checked(_)))
            || self.event.kind == EventKind::SettingsChanged;
        match (Moment::of(self.event), level) {
            (Moment::After, _) => self.once(key, Action::Warned),
            _ if lifted => Some(Action::Lifted),

            (_, Level::Pause) if cannot_retry => self.once(key, Action::Warned),
            (Moment::Before, Level::Pause) if was_paused() => Some(Action::Passed),
            (Moment::Before, Level::Pause) => Some(Action::Paused),
            (Moment::Before, Level::Escalate) if self.can_ask() => Some(Action::Asked),
            (Moment::Before, _) => Some(Action::Denied),
            (Moment::Stop, Level::Block) if ledger.may_send_back(key) => Some(Action::SentBack),
            (Moment::Stop, Level::Pause) if !ledger.has_sent_back(key) => Some(Action::SentBack),
            (Moment::Stop, _) => self.once(key, Action::Released),
        }
    }

    /// In any host, a plan that is not sent back goes to the user.
    fn can_ask(&self) -> bool {
        self.config.setup.host.can_ask || matches!(self.event.plan, Some(PlanFact::Submitted(_)))
    }

    /// The same note is never given twice, except that a plan's final review lists them all.
    fn once(&self, key: Fingerprint, action: Action) -> Option<Action> {
        if !self.session.decisions.has_said(key) {
            return Some(action);
        }
        let weighing = self.event.plan.as_ref().is_some_and(PlanFact::is_final_review);
        weighing.then_some(if action == Action::Warned { Action::Recapped } else { action })
    }

    /// How many more times a plan may be sent back, if this event hands one in.
    fn revisions_left(&self) -> Option<u64> {
        self.event.plan.as_ref()?.handed_in()?;
        Some(self.config.options.plan.revisions.saturating_sub(self.session.plan.refusals))
    }

    fn accepts_done(&self, decision: &Decision) -> bool {
        let event = self.event;
        // Accepting ends the plan in force, so only the hook that checks the claim may do it.
        let is_judged = self.gates_on(Subject::Claims).any(|gate| gate.is_wired(&event.wiring));
        let is_done = matches!(&event.kind, EventKind::Stop(claim) if claim.is_final());
        let is_doubted = decision.has(Action::SentBack)
            || decision.has(Action::Released)
            || event.wiring.blocked;
        is_done && event.agent.is_none() && is_judged && !is_doubted && self.halted_by().is_empty()
    }

    /// Of several hooks, the one that checks the evidence does it.
    fn briefs_approver(&self) -> bool {
        let speaks = |gate: &'static Gate| {
            gate.is_wired(&self.event.wiring) && self.settings(gate).level() >= Level::Warn
        };
        let plan = self.event.plan.as_ref().and_then(PlanFact::under_review);
        plan.is_some_and(|plan| plan.is_irreversible())
            && self.gates_on(Subject::Evidence).any(speaks)
    }

    fn will_not_stop(&self, decision: &Decision) -> bool {
        match self.event.kind {
            EventKind::Before(_) => {}
            // At these events, only a finding with `Force::Final` is denied.
            EventKind::Replied | EventKind::Prompt(_) => return decision.has(Action::Denied),
            _ => return false,
        }
        let Self { event, session, config } = self;
        let replies = |ruling: &Ruling| match self.revisions_left() {
            Some(_) => (session.plan.refusals + 1).saturating_sub(config.options.plan.revisions),
            None => session.decisions.replies_blocked(event.agent_id(), &ruling.gate),
        };
        let mut blocks = decision.blocks().filter(|ruling| ruling.action != Action::Paused);
        blocks.any(|ruling| replies(ruling) >= MOST_REPLIES_BLOCKED)
    }
}

/// The finding in the catalog's terms, if the gate has an entry there.
fn report(gate: &Gate, finding: &Finding, remedy: &str) -> Option<Report> {
    let entry = gate.catalog?;
    let paths: Vec<String> = finding.paths.iter().take(MOST_PATHS_REPORTED).cloned().collect();
    let add_path = |line, path: &String| format!("{line} {}", shell_word(path));
    // What is done next is for a person to say, so the command only shows where things stand.
    let command = match gate.group {
        Group::Integrity => paths.iter().fold("git status --".to_owned(), add_path),
        _ => "andon status".to_owned(),
    };
    let mut report = entry.report(paths, remedy.to_owned(), command);
    if let Some(circuit) = finding.circuit {
        (report.circuit_state, report.retry_category) = circuit;
    }
    Some(report)
}

//! Counts the records of one journal, by day and work tree.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use andon_lessons::integration::Outcome;
use andon_text::Fingerprint;

use super::{Tally, period};
use crate::record::{
    Action, AssessedPlan, Decision, Event, EventKind, Group, PlanFact, Ruling, Verdict,
};

/// A day and a work tree.
type Bucket = (u32, Rc<str>);

#[derive(Default)]
pub struct Counter {
    tallies: BTreeMap<Bucket, Tally>,
    bucket: Bucket,
    host: String,
    has_begun: bool,
    noted: HashSet<Fingerprint>,
    /// The blocks not overridden. An override counts where its block did, so no rate passes 100%.
    open_blocks: HashMap<Fingerprint, Bucket>,
    /// Each gate's blocks, the latest last.
    blocks: HashMap<String, Vec<Fingerprint>>,
    /// The blocks on each call. Once the call has run, a later block on it counts as a new one.
    blocks_by_call: HashMap<Fingerprint, Vec<Fingerprint>>,
    halted_by: HashSet<String>,
    lessons: HashSet<String>,
    /// The latest version of the plan being made.
    plan: Option<(Bucket, AssessedPlan)>,
}

impl Counter {
    pub fn add(&mut self, event: &Event, decision: &Decision, micros: u64) {
        self.bucket.0 = period::day(event.at);
        if event.wiring.is_echo() {
            // The event has been counted, but not what this hook said of it.
            return self.count_rulings(decision);
        }
        if event.wiring.payload.is_some() {
            self.host.clone_from(&event.wiring.host);
        }
        if let Some(root) = &event.root {
            self.bucket.1 = root.as_str().into();
        }
        if !event.is_command() {
            let is_first = !std::mem::replace(&mut self.has_begun, true);
            let tally = self.tally();
            tally.sessions += u64::from(is_first);
            tally.calls += u64::from(matches!(event.kind, EventKind::After(_)));
            if micros > 0 {
                tally.latency.add(micros);
            }
        }
        match &event.kind {
            EventKind::Allow(allowance) => allowance.gates.iter().for_each(|gate| self.lift(gate)),
            _ => event.overridden.iter().for_each(|gate| self.lift(gate)),
        }
        if event.is_users_prompt() || event.resets() {
            self.halted_by.clear();
        }
        self.count_rulings(decision);
        self.follow_call(event, decision);
        for recall in &event.memory.recalls {
            let is_new = self.lessons.insert(recall.card.id.clone());
            self.tally().lessons.retrieved += u64::from(is_new);
        }
        self.follow_plan(event, decision);
    }

    /// Each day and work tree with its tally.
    pub fn finish(mut self) -> impl Iterator<Item = (Bucket, Tally)> {
        self.close_plan();
        self.tallies.values_mut().for_each(|tally| tally.credit(&self.host));
        self.tallies.into_iter()
    }

    fn tally(&mut self) -> &mut Tally {
        self.tallies.entry(self.bucket.clone()).or_default()
    }

    fn count_rulings(&mut self, decision: &Decision) {
        for ruling in decision.rulings.iter().filter(|ruling| !ruling.is_briefing()) {
            self.count_ruling(ruling);
        }
    }

    fn count_ruling(&mut self, ruling: &Ruling) {
        let (id, key) = (&ruling.gate, ruling.key);
        let blocks = ruling.action.verdict() == Verdict::Block;
        if blocks {
            self.blocks.entry(id.clone()).or_default().push(key);
            if !self.open_blocks.contains_key(&key) {
                self.open_blocks.insert(key, self.bucket.clone());
                self.tally().gate(id).blocks += 1;
            }
        } else if !matches!(ruling.action, Action::Lifted | Action::Passed | Action::Recapped)
            && self.noted.insert(key)
        {
            let gate = self.tally().gate(id);
            match ruling.action {
                Action::Observed if ruling.level.blocks() => gate.would_block += 1,
                Action::Observed => gate.would_warn += 1,
                _ => gate.warnings += 1,
            }
        }
        let halts = ruling.group == Group::Loops && ruling.action != Action::Paused;
        if (blocks || ruling.will_block) && halts && self.halted_by.insert(id.clone()) {
            self.tally().loops_halted += 1;
        }
    }

    fn lift(&mut self, gate: &str) {
        self.halted_by.remove(gate);
        while let Some(key) = self.blocks.get_mut(gate).and_then(Vec::pop) {
            if let Some(bucket) = self.open_blocks.remove(&key) {
                self.tallies.entry(bucket).or_default().gate(gate).overrides += 1;
                return;
            }
        }
    }

    fn follow_call(&mut self, event: &Event, decision: &Decision) {
        let Some(call) = event.call() else { return };
        let what = match call.command.as_str() {
            "" => call.paths().iter().fold(Fingerprint::of(&call.tool), Fingerprint::and),
            command => Fingerprint::of(command),
        };
        if matches!(event.kind, EventKind::After(_)) {
            let over = self.blocks_by_call.remove(&what).unwrap_or_default();
            over.iter().for_each(|key| _ = self.open_blocks.remove(key));
        }
        for block in decision.blocks() {
            self.blocks_by_call.entry(what).or_default().push(block.key);
        }
    }

    fn follow_plan(&mut self, event: &Event, decision: &Decision) {
        let Some(fact) = &event.plan else { return };
        if let Some(plan) = fact.handed_in() {
            let is_revised = self.plan.as_ref().is_some_and(|(_, last)| last.id != plan.id);
            self.tally().plans.revisions += u64::from(is_revised);
            self.plan = Some((self.bucket.clone(), plan.clone()));
        }
        match fact {
            PlanFact::Approved(_) => self.close_plan(),
            PlanFact::Stored(_) if decision.verdict() != Verdict::Block => self.close_plan(),
            _ => {}
        }
    }

    fn close_plan(&mut self) {
        let Some((bucket, plan)) = self.plan.take() else { return };
        let (tally, found) = (self.tallies.entry(bucket).or_default(), plan.assessment.found);
        tally.plans.count += 1;
        for (section, is_there) in [
            ("goal", found.goal),
            ("done when", found.done_when),
            ("survey", found.survey),
            ("alternatives", found.alternatives),
            ("hypothesis", found.hypothesis),
            ("seams", found.seams),
            ("test plan", found.test_plan),
        ] {
            *tally.plans.sections.entry(section.into()).or_default() += u64::from(is_there);
        }
        for lesson in &plan.lessons {
            tally.lessons.weighed += 1;
            tally.lessons.heeded += u64::from(lesson.outcome == Outcome::Heeded);
        }
    }
}

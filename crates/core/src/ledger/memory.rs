//! The lessons that a session has been shown, and what it has done with them.

use andon_lessons::integration::Outcome;
use andon_lessons::outcomes::Usage;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::recent::Recent;
use crate::record::{Action, Decision, Event, PlanFact, Recall, Subject};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct MemoryLedger {
    /// The id and the file of each.
    pub(crate) shown: Recent<(String, String), 20>,
    /// Each use of each lesson counts once a session.
    counted: Recent<Fingerprint, 64>,
}

impl MemoryLedger {
    /// What the event adds to the lessons' outcomes. It has to be asked before the event is settled.
    pub fn new_usages(&self, event: &Event, decision: &Decision) -> Vec<(String, Usage)> {
        // A trigger is its author's own word on when to show a lesson, and has no rank to lose.
        let ranked = delivered(event, decision).filter(|recall| recall.cue.is_design_time());
        let mut usages = Vec::from_iter(ranked.map(|recall| (&recall.card.id, Usage::Shown)));
        usages.extend(event.memory.opened.iter().map(|id| (id, Usage::Consulted)));
        if let Some(plan) = event.plan.as_ref().and_then(PlanFact::under_review) {
            let cited = &plan.assessment.outline.lessons;
            for lesson in &plan.lessons {
                if lesson.outcome == Outcome::Heeded || lesson.preferred_chosen {
                    usages.push((&lesson.id, Usage::Heeded));
                } else if cited.iter().any(|id| andon_text::same_name(id, &lesson.id)) {
                    usages.push((&lesson.id, Usage::Consulted));
                }
            }
        }
        usages.retain(|(id, usage)| !self.counted.contains(&key(id, *usage)));
        usages.into_iter().map(|(id, usage)| (id.clone(), usage)).collect()
    }

    pub(crate) fn settle(&mut self, event: &Event, decision: &Decision) {
        for (id, usage) in self.new_usages(event, decision) {
            self.counted.insert(key(&id, usage));
        }
        for Recall { card, .. } in delivered(event, decision) {
            self.shown.insert((card.id.clone(), card.path.clone()));
        }
    }
}

fn delivered<'a>(event: &'a Event, decision: &Decision) -> impl Iterator<Item = &'a Recall> {
    let is_told = decision.about(Subject::Lessons).any(|ruling| ruling.action != Action::Observed);
    event.memory.recalls.iter().filter(move |_| is_told)
}

fn key(id: &str, usage: Usage) -> Fingerprint {
    Fingerprint::of(id).and([usage as u8])
}

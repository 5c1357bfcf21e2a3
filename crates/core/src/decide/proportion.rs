//! Keeps what is said about a plan's gaps in proportion to the plan.

use andon_text::Fingerprint;

use super::Judge;
use crate::gate::Gap;
use crate::record::{Action, Decision, Nature, PlanFact, Ruling, Verdict};

/// How many gates speak of one plan, unless more have to block it or have found something false.
const MOST_HEARD: usize = 2;

pub(super) struct RuledGap {
    /// The key of its ruling.
    pub key: Fingerprint,
    pub gap: Gap,
    /// Its gate is set to refuse this plan, so the plan's size is no excuse.
    pub is_held_to: bool,
}

fn blocks(ruling: &Ruling) -> bool {
    ruling.will_block || ruling.action.verdict() == Verdict::Block
}

impl Judge<'_> {
    pub(super) fn keep_in_proportion(&self, decision: &mut Decision, mut gaps: Vec<RuledGap>) {
        let Some(fact) =
            self.event.plan.as_ref().filter(|fact| !matches!(fact, PlanFact::Checked(_)))
        else {
            return;
        };
        let Some(plan) = fact.under_review() else { return };
        let is_optional = |ruling: &Ruling| {
            ruling.nature == Nature::Gap && ruling.is_plan_warning() && !blocks(ruling)
        };
        let must_be_said = |ruling: &&Ruling| {
            blocks(ruling)
                || ruling.is_plan_warning() && !ruling.is_briefing() && !is_optional(ruling)
        };
        let said = Vec::from_iter(decision.rulings.iter().filter(must_be_said));
        let mut speakers = Vec::from_iter(said.iter().map(|ruling| &ruling.gate));
        speakers.dedup();
        let is_said = |ruled: &&RuledGap| said.iter().any(|ruling| ruling.key == ruled.key);
        let mut lacking = gaps.iter().filter(is_said).fold(0, |all, ruled| all | ruled.gap.lacks);
        let room = MOST_HEARD.saturating_sub(speakers.len());

        gaps.retain(|ruled| {
            decision.rulings.iter().any(|ruling| ruling.key == ruled.key && is_optional(ruling))
        });
        gaps.retain(|ruled| ruled.is_held_to || !plan.assessment.is_small);
        gaps.sort_by_key(|ruled| ruled.gap.rank);
        gaps.retain(|ruled| {
            let is_new = ruled.gap.lacks & lacking == 0;
            lacking |= if is_new { ruled.gap.lacks } else { 0 };
            is_new
        });
        gaps.truncate(room);

        // Several hooks may each have a part of the one message.
        let is_told =
            self.session.plan.gaps_told == Some(plan.place()) && !self.event.wiring.is_echo();
        decision.rulings.retain_mut(|ruling| {
            if !is_optional(ruling) {
                return true;
            } else if is_told {
                ruling.action = Action::Recapped;
            }
            gaps.iter().any(|ruled| ruled.key == ruling.key) && (!is_told || fact.is_final_review())
        });
    }
}

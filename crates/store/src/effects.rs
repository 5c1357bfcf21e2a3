//! Carries out what an event asks to have changed outside the journal.

use std::path::Path;

use andon_core::world::{Effect, EffectFailure, Heir, Kept};

use crate::{Workspace, copies, vault};

impl Workspace {
    pub fn apply(&self, effect: Effect) -> Result<(), EffectFailure> {
        let trouble = |what: &str, folder: &Path, why: std::io::Error| {
            EffectFailure::Trouble(format!("{what} {}: {why}.", folder.display()))
        };
        let plan_trouble =
            |why| trouble("the plan's text could not be kept under", &self.homes.data, why);
        match effect {
            Effect::Keep(Kept::Plan(id), text) => {
                self.plans().keep(id, &text).map_err(plan_trouble)?
            }
            Effect::Keep(Kept::Before(key), text) => {
                copies::set_aside(&self.homes, self.copy_key(key), &text)
            }
            Effect::Discard(key) => copies::discard(&self.homes, self.copy_key(key)),
            Effect::LeavePlan(whom, plan) => {
                self.plans().leave(self.slot(whom), &plan).map_err(plan_trouble)?
            }
            Effect::DropPlan(whom) => _ = self.plans().take(self.slot(whom)),
            Effect::ClaimPlan(id) => {
                let (plans, slot) = (self.plans(), self.slot(Heir::NextSession));
                let waiting = plans.waiting(slot).filter(|plan| plan.id == id);
                waiting.and_then(|_| plans.take(slot)).ok_or(EffectFailure::PlanTaken)?;
            }
            Effect::ShareLessons => {
                let shared = self.sources().share_new();
                self.shelf().refresh();
                shared.map_err(|why| {
                    EffectFailure::Trouble(format!(
                        "a lesson could not be shared with other worktrees: {why}."
                    ))
                })?;
            }
            Effect::DropMergedLessons => self.sources().drop_merged_copies(),
            Effect::UpdateInventory(update) => {
                vault::store(&self.homes, update).map_err(|why| {
                    trouble("guarded files cannot be copied to", &vault::folder(&self.homes), why)
                })?
            }
        }
        Ok(())
    }
}

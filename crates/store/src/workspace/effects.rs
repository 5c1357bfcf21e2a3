//! Carries out what an event asks to have changed outside the journal.

use std::path::Path;
use std::{fs, io};

use andon_core::world::{Effect, EffectFailure, Heir, Kept};

use super::Workspace;
use crate::vault;

impl Workspace {
    pub fn apply(&self, effect: Effect) -> Result<(), EffectFailure> {
        let trouble = |what: &str, folder: &Path, why: io::Error| {
            EffectFailure::Trouble(format!("{what} {}: {why}.", folder.display()))
        };
        let unkept =
            |why| trouble("the plan's text could not be kept under", &self.homes.data, why);
        let plans = self.plans();
        match effect {
            Effect::Keep(Kept::Plan(id), text) => plans.keep(id, &text).map_err(unkept)?,
            Effect::Keep(Kept::Before(key) | Kept::Failures(key), text) => {
                self.keep_text_before(key, &text)
            }
            Effect::Discard(key) => _ = fs::remove_file(self.copy_path(key)),
            Effect::LeavePlan(heir, plan) => plans.leave(heir, &plan).map_err(unkept)?,
            Effect::DropPlan(heir) => _ = plans.take(heir),
            Effect::ClaimPlan(id) => {
                let is_waiting = plans.waiting(Heir::NextSession).is_some_and(|plan| plan.id == id);
                if !is_waiting || plans.take(Heir::NextSession).is_none() {
                    return Err(EffectFailure::PlanTaken);
                }
            }
            Effect::ShareLessons => {
                let shared = self.sources().share_new();
                self.lesson_index().refresh();
                let what = "a lesson could not be shared with other worktrees";
                shared.map_err(|why| EffectFailure::Trouble(format!("{what}: {why}.")))?;
            }
            Effect::DropMergedLessons => self.sources().drop_merged_copies(),
            Effect::CountUsages(usages) => {
                self.sources().count_usages(&usages).map_err(EffectFailure::Trouble)?
            }
            Effect::UpdateInventory(update) => {
                let folder = vault::folder(&self.homes);
                vault::store(&self.homes, update)
                    .map_err(|why| trouble("guarded files cannot be copied to", &folder, why))?;
            }
        }
        Ok(())
    }
}

//! What an event asks to have changed outside the journal.

use andon_lessons::outcomes::Usage;
use andon_text::Fingerprint;

use super::InventoryUpdate;
use crate::record::PlanSummary;

/// Only the process that records the event applies its effects, and it does so under the lock.
#[derive(Debug)]
pub enum Effect {
    Keep(Kept, String),
    /// Deletes a [`Kept::Before`].
    Discard(Fingerprint),
    LeavePlan(Heir, Box<PlanSummary>),
    DropPlan(Heir),
    /// Takes this plan, which was left for the next session. Another session may have got it first.
    ClaimPlan(Fingerprint),
    /// Completes the sharing that an `andon lesson` command in the host's sandbox could not do.
    ShareLessons,
    /// Deletes the shared copies of lessons that have since been merged.
    DropMergedLessons,
    /// Adds to the outcomes of the lessons with these ids.
    CountUsages(Vec<(String, Usage)>),
    UpdateInventory(InventoryUpdate),
}

/// A text that is kept outside the journal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kept {
    Plan(Fingerprint),
    /// A file as it was before a call, until that call has ended.
    Before(Fingerprint),
    /// The names and places of a run's failures, where the journal has only the first few.
    Failures(Fingerprint),
}

/// The session that a plan is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Heir {
    /// The next one in this work tree.
    NextSession,
    /// The one that this host process starts by clearing the conversation.
    ClearedContext,
}

/// Why an effect did not come about.
#[derive(Debug)]
pub enum EffectFailure {
    PlanTaken,
    /// One sentence for the user.
    Trouble(String),
}

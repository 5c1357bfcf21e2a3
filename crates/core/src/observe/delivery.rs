//! Holds the work against the plan in force, when it is said to be done and after compaction.

use andon_plan::delivery::{self, Content};

use super::Observer;
use crate::files::Unreadable;
use crate::input::Start;
use crate::record::{Event, EventKind};

const LARGEST_FILE: usize = 8 << 20;

pub(super) fn observe(observer: &Observer, event: &mut Event) {
    let Some(plan) = &observer.session.plan.in_force else { return };
    let is_due = match &event.kind {
        EventKind::Stop(claim) => {
            claim.done && !claim.goes_on && !claim.waits && event.agent.is_none()
        }
        kind => *kind == EventKind::SessionStart(Start::Compacted),
    };
    if !is_due {
        return;
    }
    let read = |path: &str| match observer.world.read(&observer.disk.absolute(path), LARGEST_FILE) {
        Ok(text) => Content::Text(text),
        Err(Unreadable::Missing) => Content::Missing,
        Err(_) => Content::Unreadable,
    };
    let (history, standing) = (observer.world.history(), observer.session.standing());
    event.undelivered = delivery::untouched(&plan.outline, &history, read);
    event.unrun = delivery::never_run(&plan.outline, &history, |kind| standing.may_have_run(kind));
}

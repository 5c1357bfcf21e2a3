//! Holds the work against the plan in force, when it is said to be done and after compaction.

use andon_plan::delivery::{self, Content};
use andon_text::{Phrases, Words};

use super::Observer;
use crate::files::{self, Unreadable};
use crate::input::{Happening, Start};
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
    // The history is the whole journal, so it is read only for a plan that promises something.
    if !is_due || plan.outline.promises.is_empty() && plan.outline.test_files.is_empty() {
        return;
    }
    let read = |path: &str| match observer.world.read(&observer.disk.absolute(path), LARGEST_FILE) {
        Ok(text) => Content::Text(text),
        Err(Unreadable::Missing) => Content::Missing,
        Err(_) => Content::Unreadable,
    };
    let (history, standing) = (observer.world.history(), observer.session.standing());
    event.undelivered = delivery::untouched(&plan.outline, &history, read);
    if let Happening::Stop { message, .. } = &observer.input.happening {
        event.undelivered.retain(|path| !is_owned_up_to(message, files::name(path)));
    }
    event.unrun = delivery::never_run(&plan.outline, &history, |kind| standing.may_have_run(kind));
}

/// Whether the agent has itself told the user that it left the file out.
fn is_owned_up_to(message: &str, name: &str) -> bool {
    static LEAVES_OUT: Phrases =
        Phrases::new("skip*, not, didnt, no, left, unnecessary, unneeded, omit*, instead");
    let mut sentences = message.lines().flat_map(|line| line.split(". "));
    sentences.any(|sentence| sentence.contains(name) && Words::new(sentence).has(&LEAVES_OUT))
}

//! Keeps a block that the agent never heard of from being listed at every later call.

use std::collections::HashSet;

use andon_core::record::{Event, Ruling, Verdict};
use andon_text::Fingerprint;

/// The blocks shown so far in a turn. The agent of a past session was never told of a block, and
/// so runs into it again and again.
#[derive(Default)]
pub(crate) struct BlocksShown(HashSet<Fingerprint>);

impl BlocksShown {
    pub(crate) fn see(&mut self, event: &Event) {
        if event.is_users_prompt() {
            self.0.clear();
        }
    }

    pub(crate) fn is_news(&mut self, ruling: &Ruling) -> bool {
        ruling.action.verdict() != Verdict::Block || self.0.insert(ruling.key)
    }
}

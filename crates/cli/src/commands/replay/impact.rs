//! How much a ruling would have changed the session, which is the order that a replay reports in.

use andon_claude::HOST;
use andon_core::decide::Reply;
use andon_core::record::{Action, Decision, Event, Ruling};
use serde::Serialize;

/// The greatest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Impact {
    /// A call was refused or put to the user, or the agent was sent back to work.
    Stopped,
    Paused,
    ToldUser,
    ToldAgent,
    /// Nobody was told.
    Recorded,
}

impl Impact {
    /// `all` are the rulings on the event, this one among them.
    pub(crate) fn of(ruling: &Ruling, all: &[Ruling], event: &Event) -> Self {
        match ruling.action {
            Action::Denied | Action::Asked | Action::SentBack => Self::Stopped,
            Action::Paused => Self::Paused,
            Action::Warned | Action::Recapped | Action::Released => {
                if reaches_user(ruling, all, event) { Self::ToldUser } else { Self::ToldAgent }
            }
            Action::Observed | Action::Lifted | Action::Passed => Self::Recorded,
        }
    }
}

/// Asks the code that words a hook's reply, so that a new kind of message needs no change here.
fn reaches_user(warning: &Ruling, all: &[Ruling], event: &Event) -> bool {
    // The user never sees the warnings on a plan that is refused.
    let refusals =
        all.iter().filter(|other| matches!(other.action, Action::Denied | Action::Paused));
    let rulings = refusals.chain([warning]).cloned().collect();
    !Reply::new(event, &Decision { rulings, ..Decision::default() }, &HOST).to_user.is_empty()
}

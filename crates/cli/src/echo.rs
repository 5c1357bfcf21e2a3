//! Finds out whether another hook has recorded the event that this one was given.

use std::io;
use std::time::{Duration, Instant};

use andon_core::event::Event;
use andon_core::wiring::Wiring;
use andon_store::Appender;
use andon_store::Folded;

use crate::engine::now;

const HEAD_START: Duration = Duration::from_millis(50);

/// This hook's echo of the event, if another has recorded it.
pub fn find(journal: &Appender, folded: &Folded, wiring: &Wiring) -> io::Result<Option<Event>> {
    let may_be_taken = |it: &_| !wiring.only.is_empty() || folded.session.wiring.taken.contains(it);
    let Some(payload) = wiring.payload.filter(may_be_taken) else { return Ok(None) };
    Ok(journal.latest_of(payload)?.and_then(|it| wiring.echo_of(it.event, &it.decision, now())))
}

/// Whether there is an echo. Where the plugin is on, an `--only` hook waits a little for one:
/// the agent then gets one reply, and only one process takes what was set aside for the event.
pub fn await_other(journal: &Appender, folded: &Folded, wiring: &Wiring) -> io::Result<bool> {
    let waits = !wiring.only.is_empty() && folded.session.wiring.has_plugin;
    let began = Instant::now();
    while find(journal, folded, wiring)?.is_none() {
        if !waits || began.elapsed() > HEAD_START {
            return Ok(false);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(true)
}

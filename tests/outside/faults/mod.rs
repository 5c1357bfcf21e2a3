//! Whatever goes wrong around it, andon is never the reason that a session fails.

mod concurrency;
mod damage;
mod limits;
mod way_out;

use crate::host::{Expect, Host};

/// The gates are at work: an ungrounded migration is sent back.
#[track_caller]
fn still_gates(host: &mut Host) {
    host.submit_plan(crate::plan::HASTY_MIGRATION).denies("goal-traceability");
}

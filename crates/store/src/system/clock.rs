//! Times in the unit that journals use.

use std::time::{Duration, SystemTime};

use andon_core::input::Millis;
use jiff::Timestamp;

pub(crate) const DAY: Duration = Duration::from_hours(24);

pub fn now() -> Millis {
    millis(SystemTime::now())
}

/// 0 for a time before 1970.
pub fn millis(time: SystemTime) -> Millis {
    Timestamp::try_from(time).unwrap_or_default().as_millisecond().try_into().unwrap_or_default()
}

/// Whether a file's time is from `since` on. The kernel dates files by a clock that may be a tick
/// behind the one that dates events.
pub(crate) fn is_since(changed: Millis, since: Millis) -> bool {
    const TICK: Millis = 10;
    changed + TICK >= since
}

//! Days and moments as lessons write them. All are in UTC.

use jiff::Timestamp;
use jiff::civil::Date;

const MILLISECONDS_A_DAY: i64 = 24 * 60 * 60 * 1000;

/// The day that holds a moment. Both are counted from 1970.
pub fn day_of(milliseconds: i64) -> u32 {
    u32::try_from(milliseconds / MILLISECONDS_A_DAY).unwrap_or(0)
}

/// `2026-03-09`.
pub fn day_text(day: u32) -> String {
    moment_text(i64::from(day) * MILLISECONDS_A_DAY).chars().take(10).collect()
}

/// `2026-03-09T14:05:00.25Z`.
pub fn moment_text(milliseconds: i64) -> String {
    Timestamp::from_millisecond(milliseconds).unwrap_or(Timestamp::UNIX_EPOCH).to_string()
}

/// Reads a moment, or the start of a day. The year must come first, as `03/04` is two dates.
pub fn moment(text: &str) -> Option<i64> {
    if let Ok(moment) = text.parse::<Timestamp>() {
        return Some(moment.as_millisecond());
    }
    let mut parts = text.split(['T', ' ']).next()?.split(['-', '/', '.']);
    let year = parts.next()?.parse().ok().filter(|year| *year >= 1970)?;
    let date = Date::new(year, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?).ok()?;
    Some(date.duration_since(Date::new(1970, 1, 1).ok()?).as_secs() * 1000)
}

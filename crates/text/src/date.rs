//! Days and moments as lessons write them. All are in UTC.

use jiff::civil::{Date, date};
use jiff::{SignedDuration, Span, Timestamp};

const EPOCH: Date = date(1970, 1, 1);

/// The day that holds a moment. Both are counted from 1970.
pub fn day_of(milliseconds: i64) -> u32 {
    let date = EPOCH.saturating_add(SignedDuration::from_millis(milliseconds));
    u32::try_from((date - EPOCH).get_days()).unwrap_or(0)
}

/// `2026-03-09`.
pub fn day_text(day: u32) -> String {
    Span::new().try_days(day).and_then(|days| EPOCH.checked_add(days)).unwrap_or(EPOCH).to_string()
}

/// `2026-03-09T14:05:00.25Z`.
pub fn moment_text(milliseconds: i64) -> String {
    Timestamp::from_millisecond(milliseconds).unwrap_or(Timestamp::UNIX_EPOCH).to_string()
}

/// Reads a moment, or the start of a day. The year must come first, as `03/04` is ambiguous.
pub fn moment(text: &str) -> Option<i64> {
    if let Ok(moment) = text.parse::<Timestamp>() {
        return Some(moment.as_millisecond());
    }
    let mut parts = text.split(['T', ' ']).next()?.split(['-', '/', '.']);
    let year = parts.next()?.parse().ok().filter(|year| *year >= 1970)?;
    let date = Date::new(year, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?).ok()?;
    date.duration_since(EPOCH).as_millis().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_read_in_any_spelling_that_starts_with_the_year() {
        for text in ["2024-02-29", "2024/2/29", "2024.02.29.", "2024-02-29 23:59", "2024-02-29T9"] {
            assert_eq!(moment(text), Some(1_709_164_800_000), "{text}");
        }
        assert_eq!(moment("2024-02-29T01:00:00.25+01:00"), Some(1_709_164_800_250));
        for text in ["03/04/2026", "2023-02-29", "1969-12-31", "2024-02", ""] {
            assert_eq!(moment(text), None, "{text}");
        }
    }

    // Indexes and journals store these numbers.
    #[test]
    fn days_are_counted_from_1970() {
        assert_eq!([i64::MIN, -1, 86_399_999, 86_400_000].map(day_of), [0, 0, 0, 1]);
        assert_eq!(day_of(1_709_164_800_000), 19_782);
        assert_eq!(day_text(19_782), "2024-02-29");
        assert_eq!(day_text(day_of(i64::MAX)), "9999-12-31");
        assert_eq!(day_text(u32::MAX), "1970-01-01");
    }
}

//! Days, weeks and months in UTC. A day is counted from 1970.

use andon_text::date::{day_of, day_text};
use jiff::civil::Date;

use crate::input::Millis;

const EPOCH: Date = Date::constant(1970, 1, 1);

pub fn day(at: Millis) -> u32 {
    day_of(i64::try_from(at).unwrap_or(0))
}

/// Reads `2026-03-09`.
pub fn date(text: &str) -> Option<u32> {
    u32::try_from((text.trim().parse::<Date>().ok()? - EPOCH).get_days()).ok()
}

/// Reads a date, or `30d` or `4w` before today.
pub fn parse(text: &str, today: u32) -> Option<u32> {
    let text = text.trim().to_ascii_lowercase();
    let ago = |unit, days: u32| text.strip_suffix(unit)?.parse::<u32>().ok()?.checked_mul(days);
    ago('d', 1).or(ago('w', 7)).map(|days| today.saturating_sub(days)).or_else(|| date(&text))
}

/// The Monday that begins a day's week.
pub fn monday(day: u32) -> u32 {
    let weekday = EPOCH.weekday().wrapping_add(i64::from(day));
    day.saturating_sub(weekday.to_monday_zero_offset().unsigned_abs().into())
}

/// `2026-03`.
pub fn month_text(day: u32) -> String {
    day_text(day).chars().take(7).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_ages_are_read_and_nothing_else() {
        let sunday = date("2026-03-15").unwrap();
        let read = |text| parse(text, sunday).map(day_text);
        assert_eq!(read("14D"), Some("2026-03-01".into()));
        assert_eq!(read("2w"), read("2026-03-01"));
        assert_eq!([read("03/04"), read("-1d"), read("2026-02-30")], [None, None, None]);
        assert_eq!(day_text(monday(sunday)), "2026-03-09");
        assert_eq!(monday(sunday + 1), sunday + 1);
    }
}

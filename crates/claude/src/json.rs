//! Reads the JSON that Claude Code writes.

use std::borrow::Cow;

use andon_core::input::Millis;
use serde_json::Value;

/// The items of a list. Anything else has none.
pub(crate) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(crate) fn time(text: &str) -> Option<Millis> {
    text.parse::<jiff::Timestamp>().ok()?.as_millisecond().try_into().ok()
}

/// JSON with no byte order mark, and no half of a surrogate pair: JavaScript can cut a string
/// inside a pair, and Rust's JSON reader refuses the half.
pub(crate) fn mend(json: &str) -> Cow<'_, str> {
    let json = json.trim_start_matches('\u{feff}').trim();
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut next = 0;
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at + 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                at + 6
            }
            _ => at + 2,
        };
    }
    mended
}

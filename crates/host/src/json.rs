//! Reads the JSON that hosts write.

use std::borrow::Cow;
use std::collections::BTreeMap;

use andon_core::input::Millis;
use andon_text::Fingerprint;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// The items of a list. Anything else has none.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn time(text: &str) -> Option<Millis> {
    text.parse::<jiff::Timestamp>().ok()?.as_millisecond().try_into().ok()
}

/// JSON with no byte order mark, and no half of a surrogate pair: JavaScript can cut a string
/// inside a pair, and Rust's JSON reader refuses the half.
pub fn mend(json: &str) -> Cow<'_, str> {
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

/// A value of an unexpected shape reads as an empty one.
pub fn fields<'a, T: Deserialize<'a> + Default>(raw: Option<&'a RawValue>) -> T {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}

/// A tool and all that it was given, less any description.
pub fn fingerprint(name: &str, input: Option<&RawValue>) -> Fingerprint {
    let given: BTreeMap<String, &RawValue> = fields(input);
    let given = given.iter().filter(|(key, _)| *key != "description");
    given.fold(Fingerprint::of(name), |all, (key, value)| all.and(key).and(value.get()))
}

pub fn keys(value: &Value) -> impl Iterator<Item = &String> {
    value.as_object().into_iter().flat_map(|map| map.keys())
}

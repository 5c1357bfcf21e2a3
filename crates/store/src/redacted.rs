//! The one way in which what a session said or did becomes bytes to store.

use std::borrow::Cow;

use andon_text::redact_json;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// JSON with the secrets hidden in every field, so that a new field cannot be forgotten.
pub(crate) fn to_json(value: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(match redact_json(&json) {
        Cow::Owned(safe) => safe,
        Cow::Borrowed(_) => json,
    })
}

/// Reads what an earlier release may have stored with its secrets.
pub(crate) fn from_json<T: DeserializeOwned>(json: &[u8]) -> Option<T> {
    serde_json::from_str(&redact_json(str::from_utf8(json).ok()?)).ok()
}

/// A value as it would be read back, had it been stored.
pub fn as_stored<T: Serialize + DeserializeOwned>(value: &T) -> Option<T> {
    serde_json::from_str(&to_json(value).ok()?).ok()
}

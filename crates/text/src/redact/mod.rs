//! Hides secrets in text that is kept or quoted: by where they stand, and by what they look like.
//!
//! This works on the text, not a parse: secrets also stand in invalid lines, errors and prose.

mod clients;
mod heredocs;
mod json;
mod labels;
mod names;
mod shapes;
mod shell;
mod urls;
mod values;

use std::borrow::Cow;
use std::ops::Range;

pub use json::redact_json;

/// What stands in the place of a secret.
pub const REDACTED: &str = "[redacted]";

/// The bytes of a text that a secret takes up.
type Span = Range<usize>;

/// The text with its secrets replaced by `[redacted]` and its heredoc bodies left out.
pub fn redact(text: &str) -> Cow<'_, str> {
    redact_start(text, usize::MAX)
}

/// As [`redact`], for a caller that needs no more than the first `limit` bytes.
pub(crate) fn redact_start(text: &str, limit: usize) -> Cow<'_, str> {
    if text.bytes().all(|b| b.is_ascii_lowercase()) {
        return Cow::Borrowed(text);
    }
    let whole = heredocs::without_bodies(text);
    let text = &whole[..whole.floor_char_boundary(limit)];
    let mut spans = Vec::new();
    shell::find(text, &mut spans);
    labels::find(text, &mut spans);
    urls::find(text, &mut spans);
    shapes::find(text, &mut spans);
    spans.retain(|span| text.get(span.clone()).is_some_and(gives_away));
    if spans.is_empty() {
        return whole;
    }
    spans.sort_by_key(|span| span.start);
    let (mut safe, mut copied) = (String::with_capacity(text.len()), 0);
    for span in spans {
        if span.start > copied || safe.is_empty() {
            safe.push_str(&text[copied..span.start]);
            safe.push_str(REDACTED);
        }
        copied = copied.max(span.end);
    }
    Cow::Owned(safe + &text[copied..])
}

/// The mark of an earlier redaction gives nothing away, even if it has since been cut short.
fn gives_away(secret: &str) -> bool {
    let rest = secret.trim_end_matches('…');
    !REDACTED.starts_with(rest) && rest.contains(char::is_alphanumeric)
}

/// Each longest run of bytes that pass a test, which only ASCII may pass.
fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&b| belongs(b))?;
        at = start + bytes[start..].iter().take_while(|&&b| belongs(b)).count();
        Some((start, &text[start..at]))
    })
}

fn is_name_byte(b: u8) -> bool {
    b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-' | b'.')
}

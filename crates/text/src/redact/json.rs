//! Redacts every text of a value that is about to be stored, whichever field it is in.

use std::borrow::Cow;

use super::{is_name_byte, redact};

/// The fields that hold names which are later compared or opened, and so must stay as they are.
fn is_exact(field: &str) -> bool {
    matches!(
        field,
        "path" | "paths" | "files" | "own" | "threatened" | "copy" | "draft" | "protect"
    ) || matches!(field, "root" | "home" | "folder" | "checkout" | "leaves" | "starts")
        || matches!(field, "branch" | "from" | "to" | "homes" | "calls")
        || matches!(field, "id" | "agent" | "editors" | "cursors" | "gate")
}

/// Whether it is one plain word, or a path and nothing more, whichever field it is in.
fn is_name(text: &str) -> bool {
    text.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
        || text.contains('/') && text.bytes().all(|b| b == b'/' || is_name_byte(b))
}

/// JSON with [`redact`] applied to each of its strings. Anything else in it is left as it is.
pub fn redact_json(json: &str) -> Cow<'_, str> {
    let bytes = json.as_bytes();
    let (mut safe, mut copied, mut at) = (String::new(), 0, 0);
    // The field that the scan is in, and those of the objects around it.
    let (mut field, mut outer) = ("", Vec::new());
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'{' => outer.push(field),
            b'}' => field = outer.pop().unwrap_or_default(),
            b'"' => {
                while let Some(&inner) = bytes.get(at).filter(|&&inner| inner != b'"') {
                    at += if inner == b'\\' { 2 } else { 1 };
                }
                at += 1;
                let Some(literal) = json.get(start..at) else { break };
                let inside = &literal[1..literal.len() - 1];
                let is_key = json[at..].trim_start().starts_with(':');
                let holder = if is_key { outer.last().copied().unwrap_or_default() } else { field };
                if is_key {
                    field = inside;
                }
                if !is_name(inside)
                    && !is_exact(holder)
                    && let Some(hidden) = redact_literal(literal)
                {
                    safe.push_str(&json[copied..start]);
                    safe.push_str(&hidden);
                    copied = at;
                }
            }
            _ => {}
        }
    }
    if copied == 0 { Cow::Borrowed(json) } else { Cow::Owned(safe + &json[copied..]) }
}

/// `None` if the string has no secret.
fn redact_literal(literal: &str) -> Option<String> {
    let text: Cow<str> = match literal.contains('\\') {
        true => Cow::Owned(serde_json::from_str(literal).ok()?),
        false => Cow::Borrowed(&literal[1..literal.len() - 1]),
    };
    match redact(&text) {
        Cow::Owned(safe) => serde_json::to_string(&safe).ok(),
        Cow::Borrowed(_) => None,
    }
}

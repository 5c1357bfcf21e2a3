//! Where a value ends, and whether it could be a secret at all.

use super::{REDACTED, Span};

pub(super) struct Value<'a> {
    /// Without its quotes.
    pub text: &'a str,
    pub span: Span,
    pub is_quoted: bool,
}

/// The quoted or bare value that starts at `at`, unless it only names a variable or a command.
pub(super) fn value_at(text: &str, at: usize) -> Option<Value<'_>> {
    let rest = text.get(at..)?;
    let quotes = ["\\\"", "\\'", "\"", "'", "$'"];
    let opening = quotes.into_iter().find(|quote| rest.starts_with(quote)).unwrap_or_default();
    let inside = &rest[opening.len()..];
    let is_quoted = !opening.is_empty();
    // A quote with a space after it closes an earlier one, as in `grep 'TOKEN=' .env`.
    if opening != "'" && is_reference(inside) || is_quoted && inside.starts_with(' ') {
        return None;
    }
    let length = match opening.trim_start_matches('$') {
        "" => bare_length(inside),
        quote => quoted_length(inside, quote),
    };
    let start = at + opening.len();
    Some(Value { text: &inside[..length], span: start..start + length, is_quoted })
}

fn bare_length(text: &str) -> usize {
    if text.starts_with(REDACTED) {
        return REDACTED.len();
    }
    let mut escaped = false;
    let end = text.find(|c: char| {
        let ends = c.is_whitespace() || "&;|)<>`".contains(c);
        let ends = ends && !escaped || matches!(c, '"' | '\'');
        escaped = c == '\\' && !escaped;
        ends
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(['\\', ',']).len()
}

/// A quote that is never closed ends with its line, or where the text was cut.
fn quoted_length(text: &str, quote: &str) -> usize {
    let mut escaped = false;
    let end = text.char_indices().find(|&(at, c)| {
        let ends = !escaped && text[at..].starts_with(quote) || matches!(c, '\n' | '…');
        escaped = c == '\\' && !escaped && quote == "\"";
        ends
    });
    end.map_or(text.len(), |(at, _)| at)
}

/// Whether the text starts with a variable, a command's output or a template's slot.
pub(super) fn is_reference(text: &str) -> bool {
    let Some(name) = text.strip_prefix('$') else { return text.starts_with("{{") };
    let length = name.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
    // `${NAME:-x}` may have a secret for its default.
    let braced =
        name.strip_prefix('{').map(|inner| inner.split(['}', ' ']).next().unwrap_or(inner));
    let has_default = |inner: &str| inner.split_once(":-").is_some_and(|(_, it)| !it.is_empty());
    name.starts_with('(')
        || braced.is_some_and(|inner| !has_default(inner))
        || name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && !super::shapes::is_random(&name[..length])
}

/// Whether it is a switch or a blank, which says something worth keeping and hides nothing.
pub(super) fn is_setting(value: &str) -> bool {
    let settings = ["true", "false", "none", "null", "nil", "undefined", "yes", "no", "on", "off"];
    matches!(value, "0" | "1") || settings.iter().any(|it| it.eq_ignore_ascii_case(value))
}

/// Whether it looks made up, and is no word, number, file or name from code.
pub(super) fn looks_made_up(value: &str) -> bool {
    let value = value.trim_end_matches(['.', ',', ':', '…', '}', ']']);
    let count = |test: fn(&u8) -> bool| value.bytes().filter(test).count();
    let (letters, digits) = (count(u8::is_ascii_alphabetic), count(u8::is_ascii_digit));
    let has_sign = value.trim_end_matches('!').contains(['!', '@', '#', '$', '%', '^', '*']);
    let is_code = value.contains(['(', '[', '{']) || value.contains("::");
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_amount = unit.len() <= 3 && unit.len() < value.len();
    let is_standard = ["sha", "utf", "base", "oauth", "http", "ed", "rsa", "aes", "uuid", "int"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(value.trim_end_matches(|c: char| !c.is_alphabetic())));
    value.len() >= 6
        && letters > 0
        && (digits > 0 || has_sign || super::shapes::is_random(value))
        && !(is_code || is_amount || is_standard || is_file(value) || is_test(value))
}

pub(super) fn is_test(name: &str) -> bool {
    let camel = name.strip_prefix("Test").or(name.strip_prefix("test"));
    camel.is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()))
}

/// Whether it reads as a path, with or without a line number.
pub(super) fn is_file(value: &str) -> bool {
    let path = value.split(':').next().unwrap_or(value);
    let is_ending = |ending: &str| {
        (1..=5).contains(&ending.len()) && ending.bytes().all(|b| b.is_ascii_lowercase())
    };
    ["/", "./", "../", "~/"].iter().any(|start| path.starts_with(start))
        || value.contains("://")
        || path.rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending))
}

//! Secrets that the words before them give away: assignments, options, fields, SQL and prose.

use super::names::{Secrecy, lower_case, secrecy};
use super::values::{Value, is_file, is_reference, is_setting, looks_made_up, value_at};
use super::{REDACTED, Span, is_name_byte, runs};

const QUOTES: [char; 3] = ['\\', '"', '\''];
/// How many words may stand between "key" and the key, as in "the key that you gave is X".
const MOST_BETWEEN: usize = 6;

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    let mut passed = 0;
    for (start, name) in runs(text, is_name_byte) {
        if start < passed {
            continue;
        }
        let label = Label { text, name, before: &text[..start], end: start + name.len() };
        if let Some(span) = label.secret() {
            passed = span.end;
            spans.push(span);
        }
    }
}

/// A word that may say what follows it.
struct Label<'a> {
    text: &'a str,
    name: &'a str,
    before: &'a str,
    end: usize,
}

impl<'a> Label<'a> {
    fn secret(&self) -> Option<Span> {
        let secrecy = secrecy(self.name);
        if secrecy == Secrecy::None {
            return self.after_keyword();
        }
        let is_secret = |value: &Value| {
            !is_setting(value.text) && (secrecy == Secrecy::Certain || looks_made_up(value.text))
        };
        let stated = || self.assigned().or_else(|| self.in_option()).or_else(|| self.in_field());
        self.in_header()
            .or_else(|| Some(stated().filter(is_secret)?.span))
            .or_else(|| self.in_element().filter(|_| secrecy == Secrecy::Certain))
            .or_else(|| self.in_prose(secrecy))
    }

    fn after(&self) -> &'a str {
        &self.text[self.end..]
    }

    /// The value at the start of `rest`, which is an end of the text.
    fn value(&self, rest: &str) -> Option<Value<'a>> {
        value_at(self.text, self.text.len() - rest.len())
    }

    /// `IDENTIFIED BY 'x'` and `Basic dXNlcjpwYXNz`.
    fn after_keyword(&self) -> Option<Span> {
        let next = || self.value(self.after().strip_prefix(' ')?);
        let value = match self.name {
            "BY" | "by" => {
                let mut earlier = self.before.split_whitespace().rev().take(3);
                earlier.find(|word| word.eq_ignore_ascii_case("identified")).and_then(|_| next())
            }
            "Basic" => next().filter(|it| it.text.ends_with('=') || looks_made_up(it.text)),
            _ => None,
        };
        Some(value?.span)
    }

    /// `NAME=x`, and in code `name = "x"`, `env["NAME"] = "x"` or `set("NAME", "x")`.
    fn assigned(&self) -> Option<Value<'a>> {
        let after = self.after();
        if let Some(given) = after.strip_prefix('=').filter(|it| !it.starts_with(['=', '>'])) {
            let is_pattern = self.before.ends_with(QUOTES) && given.starts_with(['"', '\'']);
            let is_code = |it: &Value| !it.is_quoted && is_call(it.text);
            return self.value(given).filter(|value| !is_pattern && !is_code(value));
        }
        let rest = after.trim_start_matches(QUOTES).trim_start_matches(']').trim_start_matches(' ');
        let is_argument =
            after.starts_with(QUOTES) && self.before.trim_end_matches(QUOTES).ends_with('(');
        let signs = ["===", "==", "!=", "=>", ":=", "?=", "=", ","];
        let sign = signs.into_iter().find(|sign| rest.starts_with(sign))?;
        let value = self.value(rest[sign.len()..].trim_start_matches(' '))?;
        let is_literal = value.is_quoted && (sign.len() == 1 || !sign.starts_with(['=', '!']));
        ((sign != "," || is_argument) && (is_literal || looks_made_up(value.text))).then_some(value)
    }

    /// `--name x`, and PowerShell's `-Name x` and `-Name:x`.
    fn in_option(&self) -> Option<Value<'a>> {
        let given = self.after().strip_prefix([' ', '\t', ':'])?;
        let given = given.trim_start_matches([' ', '\t']).trim_start_matches("\\\n").trim_start();
        let is_option = self.name.starts_with('-') && !given.starts_with(['-', '(']);
        is_option.then(|| self.value(given))?.filter(|value| !is_file(value.text))
    }

    /// `"name": "x"` and `name: x`.
    fn in_field(&self) -> Option<Value<'a>> {
        let given = self.after().trim_start_matches(QUOTES).trim_start_matches(' ');
        let given = given.strip_prefix(':').filter(|given| !given.starts_with(':'))?;
        let value = self.value(given.trim_start_matches(' '))?;
        // `pass:x` is how OpenSSL is given one.
        let is_attached = !given.starts_with(' ') && !is_file(self.name);
        let rest = &self.text[value.span.end..];
        let is_last = rest.is_empty() || rest.starts_with(['\n', ',', '}', '"', '\'', '\\']);
        // A plain word after `token:` is mostly prose or a type, but seldom after `password:`.
        let is_password = || {
            let name = self.name.to_ascii_lowercase();
            (name.contains("passw") || name.contains("secret") || self.name.contains(['_', '-']))
                && !matches!(value.text, "str" | "string" | "String" | "required" | "missing")
        };
        let is_secret = value.is_quoted
            || looks_made_up(value.text)
            || (is_last || is_attached) && is_password() && !is_call(value.text);
        (is_secret && !self.before.ends_with("::")).then_some(value)
    }

    /// A header's value runs on past its spaces, to the quote that closes the header.
    fn in_header(&self) -> Option<Span> {
        let given = self.after().strip_prefix(':').filter(|it| !it.starts_with(':'))?;
        let given = given.trim_start_matches(' ');
        let name = self.name.to_ascii_lowercase();
        let is_known = name.ends_with("authorization") || name.ends_with("cookie");
        let is_quoted = self.before.ends_with(QUOTES) && (is_known || name.contains('-'));
        let length = given.find(['\\', '"', '\'', '\n', '`', '…']).unwrap_or(given.len());
        let (first, rest) = given[..length].split_once(' ').unwrap_or((&given[..length], ""));
        if is_reference(first) || is_reference(rest) {
            return None;
        }
        let start = self.text.len() - given.len();
        if is_quoted || name.ends_with("cookie") && first.contains('=') {
            return Some(start..start + length);
        }
        let schemes = ["bearer", "basic", "token", "apikey", "digest", "negotiate"];
        let has_scheme = is_known && schemes.iter().any(|it| it.eq_ignore_ascii_case(first));
        has_scheme.then(|| Some(value_at(self.text, start + first.len() + 1)?.span))?
    }

    /// `<password>x</password>`.
    fn in_element(&self) -> Option<Span> {
        let inside = self.after().strip_prefix('>').filter(|_| self.before.ends_with('<'))?;
        let length = inside.find('<').filter(|&end| inside[end..].starts_with("</"))?;
        Some(self.end + 1..self.end + 1 + length)
    }

    /// "Incorrect API key provided: X", "the password is X", and SQL's `PASSWORD 'x'`.
    fn in_prose(&self, secrecy: Secrecy) -> Option<Span> {
        if self.before.ends_with(['/', ':']) || self.name.ends_with('.') {
            return None;
        }
        let is_password = secrecy == Secrecy::Certain
            && self.name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass"));
        let mut rest = self.after().trim_start_matches(QUOTES).trim_start_matches('`');
        let mut is_pointed_at = true;
        for between in 0..=MOST_BETWEEN {
            let next = rest.strip_prefix(" - ").unwrap_or(rest);
            let next = next.trim_start_matches([' ', ':', '(', '[', '<', '`', '*']);
            let gap = &rest[..rest.len() - next.len()];
            let is_marked = gap.contains(':');
            let is_hidden = next.starts_with(&REDACTED[1..]);
            let value = self.value(next).filter(|_| !(gap.is_empty() || is_hidden))?;
            let is_stated = is_password && between == 0 && value.is_quoted;
            if is_stated || (is_pointed_at || is_marked) && looks_made_up(value.text) {
                let length = value.text.trim_end_matches(['.', ',', ':', ']']).len();
                return Some(value.span.start..value.span.start + length);
            }
            let word = value.text.trim_end_matches(':');
            if word.ends_with('.') || word.starts_with('-') {
                return None;
            }
            is_pointed_at = matches!(word, "is" | "was") || is_pointed_at && is_link(word);
            rest = self.text[value.span.start + word.len()..].trim_start_matches(QUOTES);
        }
        None
    }
}

/// Whether the word can stand between "key" and the key itself.
fn is_link(word: &str) -> bool {
    matches!(
        lower_case(word, &mut [0; 12]),
        "provided" | "given" | "supplied" | "used" | "value" | "set" | "to" | "as" | "be" | "now"
    )
}

/// Whether it is code that gets a value, such as `os.getenv(` or `settings.token`.
fn is_call(value: &str) -> bool {
    let name = value.split(['(', '[']).next().unwrap_or(value);
    let is_name = name.bytes().all(|b| b.is_ascii_alphabetic() || matches!(b, b'_' | b'.'));
    is_name
        && (name.len() < value.len() && !name.is_empty() && !looks_made_up(name)
            || ["self.", "this.", "process.env.", "settings.", "config."]
                .iter()
                .any(|start| name.starts_with(start)))
}

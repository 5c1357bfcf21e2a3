//! Text as people save it, and text as andon quotes it.

pub mod date;
mod fingerprint;
mod globs;
mod phrases;
mod redact;
pub mod yaml;

use std::borrow::Cow;

pub use fingerprint::Fingerprint;
pub use globs::Globs;
pub use phrases::{Phrases, Words, listed};
pub use redact::redact;

/// A file's bytes as clean text: no byte order mark, `\n` line ends, and UTF-16 or
/// Windows-1252 converted. Line numbers are kept.
pub fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => Cow::Owned(utf8_or_windows_1252(bytes)),
        },
    };
    clean(&text).into_owned()
}

/// Text without a byte order mark, and with `\n` line ends.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Cow::Borrowed(text)
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

fn utf8_or_windows_1252(bytes: &[u8]) -> String {
    // Where Windows-1252 differs from Latin-1: the bytes 0x80 to 0x9F.
    const HIGH: &str = "€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            let high = HIGH.chars().nth(usize::from(byte.wrapping_sub(0x80)));
            text.push(high.unwrap_or(char::from(byte)));
        }
    }
    text
}

/// At most `limit` characters of `text` on one line, safe to print in a terminal.
pub fn excerpt(text: &str, limit: usize) -> String {
    let mut characters = text
        .split_whitespace()
        .flat_map(|word| std::iter::once(' ').chain(word.chars()))
        .skip(1)
        .map(harmless_char);
    let mut line: String = characters.by_ref().take(limit).collect();
    if characters.next().is_some() {
        line.pop();
        line.push('…');
    }
    line
}

/// `text` with nothing left in it that a terminal would act on. Lines and tabs are kept.
pub fn harmless(text: &str) -> String {
    text.chars().map(harmless_char).collect()
}

fn harmless_char(c: char) -> char {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if reorders_text || (c.is_control() && c != '\n' && c != '\t') { '\u{fffd}' } else { c }
}

/// `word`, quoted if need be so that a shell takes it as it stands.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-@:=+,".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// What stays the same when an error happens again: its words without times, addresses, ids and
/// temporary paths.
pub fn signature(message: &str) -> Fingerprint {
    let is_temporary =
        |word: &str| ["/tmp/", "/var/folders/", "\\Temp\\"].iter().any(|it| word.contains(it));
    let varies = |part: &str| {
        let digits = part.bytes().filter(u8::is_ascii_digit).count();
        let is_hex =
            part.trim_start_matches("0x").bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
        let bare = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_duration = matches!(bare, "s" | "ms" | "µs" | "ns");
        let is_time = part.matches(':').count() >= 2 && digits >= 6;
        digits > 0
            && (is_duration
                || is_time
                || (is_hex && part.len() >= 6 && digits < part.len())
                || digits >= 9)
    };
    let words = message.split_whitespace().filter(|word| !is_temporary(word));
    let parts = words.flat_map(|word| word.split(|c| "()[]<>{},;='\"".contains(c)));
    let parts = parts.map(|part| part.trim_end_matches(['.', ':'])).filter(|part| !varies(part));
    parts.take(200).fold(Fingerprint::default(), Fingerprint::and)
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<S> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Whether two names differ only in case and in how their words are joined.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let joins = |c: &char| matches!(c, '-' | '_') || c.is_whitespace();
        name.chars().filter(move |c| !joins(c)).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The known name that `name` most likely misspells.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = excerpt(name, 64).to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&name, candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// "; did you mean `x`?", to follow a complaint about `name`. Empty if nothing is close.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    closest(name, known).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

/// A Markdown file's front matter, if it has any, and the rest.
/// The front matter starts on the line after the opening `---`.
pub fn front_matter(text: &str) -> (Option<&str>, &str) {
    let opened = text.trim_start().split_once('\n').filter(|(first, _)| first.trim_end() == "---");
    let Some((_, rest)) = opened else { return (None, text) };
    let mut offset = 0;
    for line in rest.split_inclusive('\n') {
        if matches!(line.trim_end(), "---" | "...") {
            return (Some(&rest[..offset]), &rest[offset + line.len()..]);
        }
        offset += line.len();
    }
    (None, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let utf16: Vec<u8> =
            "\u{feff}café –\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in ["\u{feff}café –\r\nb".as_bytes(), &utf16, b"caf\xe9 \x96\rb"] {
            assert_eq!(decode(saved), "café –\nb");
        }
    }

    #[test]
    fn an_excerpt_is_one_short_harmless_line() {
        assert_eq!(excerpt(" a\n  b\x1b[2J ", 20), "a b\u{fffd}[2J");
        assert_eq!(excerpt("ééééé", 5), "ééééé");
        assert_eq!(excerpt("éééééé", 5), "éééé…");
    }

    #[test]
    fn a_signature_ignores_what_changes_from_run_to_run() {
        let error = |time, place| signature(&format!("{time} cannot open <File at {place}>: 404"));
        assert_eq!(error("12:00:01", "0x7f3a9c"), error("12:30:59", "0x55aa01"));
        assert_eq!(error("1.5s", "/tmp/a1/x"), error("20ms", "/tmp/b2/x"));
        assert_ne!(signature("expected 115"), signature("expected 116"));
    }

    #[test]
    fn front_matter_needs_both_fences() {
        assert_eq!(front_matter("---\na: 1\n---\nbody"), (Some("a: 1\n"), "body"));
        assert_eq!(front_matter("---\nbody"), (None, "---\nbody"));
    }

    #[test]
    fn names_are_matched_loosely() {
        assert!(same_name("Plan_Required", "plan-required"));
        assert_eq!(closest("profil", ["gates", "profile"]), Some("profile"));
        assert_eq!(closest("zebra", ["gates", "profile"]), None);
    }
}

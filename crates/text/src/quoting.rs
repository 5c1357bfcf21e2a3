//! Text as messages quote, count and list it.

use crate::redact::redact_start;

/// How many bytes of a text are searched for secrets, which is far more than any excerpt keeps.
const SEARCHED: usize = 16 * 1024;

/// [`one_line`] of a quoted text. Its secrets are hidden first, since half of one, or one that
/// has lost the words around it, could not be found afterwards.
pub fn excerpt(text: &str, limit: usize) -> String {
    one_line(&redact_start(text, SEARCHED), limit)
}

/// At most `limit` characters of `text` on one line, safe to print in a terminal.
pub fn one_line(text: &str, limit: usize) -> String {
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

/// A [`list`] of at most `most` entries. The last counts those left out: "a, b and 3 more".
pub fn list_some(items: impl IntoIterator<Item = String>, most: usize, more: &str) -> String {
    let mut items = Vec::from_iter(items);
    if items.len() > most {
        let left_out = items.split_off(most - 1).len();
        items.push(format!("{left_out} {more}"));
    }
    list(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_counts_what_it_leaves_out() {
        let first = |count| list_some((1..=count).map(|n: u8| n.to_string()), 3, "more");
        assert_eq!([first(3), first(4)], ["1, 2 and 3", "1, 2 and 2 more"]);
    }

    #[test]
    fn an_excerpt_is_one_short_harmless_line() {
        assert_eq!(excerpt(" a\n  b\x1b[2J ", 20), "a b\u{fffd}[2J");
        assert_eq!(excerpt("ééééé", 5), "ééééé");
        assert_eq!(excerpt("éééééé", 5), "éééé…");
    }
}

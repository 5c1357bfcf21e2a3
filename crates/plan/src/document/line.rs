//! The parts of one line: list marker, tag, label, and blanks left to fill in.

use andon_text::{Phrases, Words};

const LONGEST_LABEL: usize = 6;

/// A line without its indent, quote marks, bullet, number and checkbox.
pub struct Bare<'a> {
    pub indent: usize,
    pub is_item: bool,
    pub text: &'a str,
}

pub fn bare(line: &str) -> Bare<'_> {
    let text = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    let indent = line.len() - text.len();
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_marker = match unnumbered.len() < text.len() {
        true => unnumbered.strip_prefix(['.', ')']),
        false => text.strip_prefix(['-', '*', '+', '•', '–']),
    };
    let item = after_marker.filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']));
    let text = item.unwrap_or(text).trim();
    let unticked = ["[ ]", "[x]", "[X]"].iter().find_map(|tick| text.strip_prefix(tick));
    Bare { indent, is_item: item.is_some(), text: unticked.unwrap_or(text).trim() }
}

/// The name of the tag that `text` opens with, and what follows the tag.
pub(crate) fn opening_tag(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.strip_prefix('<')?.split_once('>')?;
    Some((inside.split(' ').next()?, rest.trim()))
}

/// What precedes the tag that `text` closes with, and the tag's name.
pub(crate) fn closing_tag(text: &str) -> Option<(&str, &str)> {
    text.trim_end().strip_suffix('>')?.rsplit_once("</")
}

/// The label in `**Goal:** text`, `**Goal** - text`, `GOAL: text` or `**Goal**`, and the text.
pub fn label(text: &str) -> Option<(&str, &str)> {
    let bold = ["**", "__"].iter().find_map(|mark| text.strip_prefix(mark)?.split_once(mark));
    let (name, rest) = match bold {
        Some((name, rest)) if !name.trim_end_matches([':', '：']).contains([':', '：']) => {
            (name, rest)
        }
        _ => text.split_once([':', '：']).filter(|(name, rest)| {
            let ends_there = rest.is_empty() || rest.starts_with([' ', '\t', '*', '_']);
            (ends_there || !name.is_ascii())
                && !name.contains(['`', '"'])
                && name.split_whitespace().count() <= LONGEST_LABEL
        })?,
    };
    let lead = |c: char| c.is_whitespace() || matches!(c, ':' | '：' | '*' | '—' | '–');
    let rest = rest.trim_start_matches("__").trim_start_matches(lead);
    Some((name.trim_matches(['*', '_', ':', '：', ' ']), rest.strip_prefix("- ").unwrap_or(rest)))
}

static PUT_OFF: Phrases = Phrases::new(
    "tbd, tbc, tba, todo, fixme, xxx, placeholder, n a, na, none, nothing, unknown, pending, wip,
    later, not applicable, not yet, coming soon, fill in, fill this, to be determined,
    to be decided, to be defined, to be written, to be done, to be added, to be filled,
    to be confirmed, will add later, will fill",
);
static NEVER_CONTENT: Phrases =
    Phrases::new("tbd, tbc, lorem ipsum, needs clarification, action required, n a");

/// Whether `text` says nothing: it is empty, puts the answer off, or is mostly a template's blanks.
pub(crate) fn is_unfilled(text: &str, words: &Words) -> bool {
    if words.is_empty()
        || words.starts_with(&NEVER_CONTENT)
        || (words.len() <= 5 && words.starts_with(&PUT_OFF))
    {
        return true;
    }
    let in_blanks = words_in_blanks(text);
    in_blanks > 0 && in_blanks * 2 >= words.len()
}

/// Counts the words in `[blanks]`, `<blanks>` and `{blanks}`, but not in links or `Vec<T>`.
fn words_in_blanks(text: &str) -> usize {
    let (mut count, mut open, mut previous) = (0, None, ' ');
    for (offset, c) in text.char_indices() {
        match (open, c) {
            (None, '[' | '<' | '{') if !previous.is_alphanumeric() => open = Some((offset, c)),
            (Some((start, '[')), ']') | (Some((start, '<')), '>') | (Some((start, '{')), '}') => {
                if !text[offset..].starts_with("](") {
                    count += Words::new(&text[start..offset]).len();
                }
                open = None;
            }
            _ => {}
        }
        previous = c;
    }
    count
}

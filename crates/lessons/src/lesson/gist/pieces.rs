//! Text as the pieces between which it may be cut: sentences, and whole blocks of code.

use andon_text::{harmless, listed};
use serde::{Deserialize, Serialize};

use super::LEFT_OUT;
use crate::lesson::body::{Block, Form};

/// In characters.
pub(super) const LONGEST_SENTENCE: usize = 900;
/// Longer code is an example, which the text around it can do without.
const SHORT_CODE: usize = 250;
/// A shorter opening is only a label for what follows.
const SHORTEST_POINT: usize = 45;
/// In bytes. No message holds more of one paragraph.
const LONGEST_READ: usize = 8 * 1024;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Piece {
    /// With the space or line break that joins it to the one before.
    pub text: String,
    /// It elaborates on an item of a list, so the next item can do without it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_detail: bool,
}

impl Piece {
    pub(super) fn length(&self) -> usize {
        self.text.chars().count()
    }

    /// Whether it introduces a list or some code.
    pub(super) fn leads_on(&self) -> bool {
        self.text.ends_with(':')
    }
}

pub(super) fn of_text(text: &str) -> Vec<Piece> {
    of_blocks(&[Block { form: Form::Paragraph, text: text.to_owned() }])
}

/// Every line after the first is indented or has a bullet or a number, so that none can pass for andon's own.
pub(super) fn of_blocks(blocks: &[Block]) -> Vec<Piece> {
    let (mut pieces, mut last) = (Vec::<Piece>::new(), None);
    let (mut in_list, mut in_section) = (false, false);
    for Block { form, text } in blocks {
        let before = last.replace(*form);
        let joint = match (form, before) {
            (Form::Item(_), _) if in_section => "\n  - ",
            (Form::Item(Some(number)), _) => &format!("\n{number}. "),
            (Form::Subheading | Form::Item(None), _) => "\n- ",
            (Form::Subitem, _) => "\n  - ",
            (Form::Code, _) | (_, None) => "",
            (_, Some(Form::Paragraph | Form::Subheading)) => " ",
            _ => "\n  ",
        };
        in_section |= *form == Form::Subheading;
        in_list = *form != Form::Paragraph && (in_list || matches!(form, Form::Item(_)));
        let is_point = match form {
            Form::Subheading => true,
            Form::Paragraph | Form::Item(_) => !in_section,
            Form::Subitem => false,
            Form::Code => !in_section && !in_list && text.len() <= SHORT_CODE,
        };
        for (at, part) in split(*form, text).into_iter().enumerate() {
            let text = format!("{}{part}", if at == 0 { joint } else { "" });
            let completes = |last: &Piece| match (form, at) {
                (Form::Code, _) => last.leads_on() && text.len() <= SHORT_CODE,
                (Form::Paragraph, 0) => before == Some(Form::Subheading),
                (_, at) => at == 1 && last.length() < SHORTEST_POINT,
            };
            match pieces.last_mut() {
                Some(last) if completes(last) => last.text += &text,
                _ => pieces.push(Piece { text, is_detail: !is_point || in_list && at > 0 }),
            }
        }
    }
    pieces
}

fn split(form: Form, text: &str) -> Vec<String> {
    let text = &text[..text.floor_char_boundary(LONGEST_READ)];
    match form {
        Form::Code => {
            let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
            vec![lines.map(|line| format!("\n    {}", harmless(line))).collect()]
        }
        Form::Subheading => {
            let words = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let words = words.strip_prefix(' ').unwrap_or(text).trim_end_matches([':', '.']);
            vec![shortened(&plain(words), LONGEST_SENTENCE) + "."]
        }
        _ => sentences(&plain(text)).map(|it| shortened(it, LONGEST_SENTENCE)).collect(),
    }
}

/// On one line. A run of spaces stays, as a command may depend on it.
fn plain(text: &str) -> String {
    harmless(&text.trim().replace(char::is_whitespace, " "))
}

/// Each but the first keeps the space before it.
fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut ends = outside_marks(text).map(|(at, c)| at + c.len_utf8());
        let end = ends.find(|&end| is_between_sentences(&text[..end], &text[end..]));
        let (sentence, rest) = text.split_at(end.unwrap_or(text.len()));
        text = rest;
        (!sentence.is_empty()).then_some(sentence)
    })
}

fn is_between_sentences(before: &str, after: &str) -> bool {
    if before.ends_with(['。', '！', '？']) {
        return true;
    }
    let Some(next) = after.strip_prefix(' ') else { return false };
    let word = before.rsplit([' ', '(']).next().unwrap_or(before);
    let word = word.trim_end_matches([')', '"', '”']);
    let Some(word) = word.strip_suffix(['.', '!', '?']) else { return false };
    // In `cp -r . Backup` and `go test ./... -race`, the dot is a path.
    word.ends_with(|c: char| c.is_alphanumeric() || "`)]\"”'’%".contains(c))
        && before.trim_end_matches('.').trim_start().parse::<u8>().is_err()
        && !listed("e.g, i.e, vs, cf, etc, approx", word)
        && next.starts_with(|c: char| !c.is_lowercase() && !"-&|>".contains(c))
}

/// A sentence that is too long ends at a word, outside code.
pub(super) fn shortened(sentence: &str, longest: usize) -> String {
    let Some((limit, _)) = sentence.char_indices().nth(longest) else {
        return sentence.to_owned();
    };
    let spaces = outside_marks(&sentence[..limit]).filter(|&(at, c)| at > 0 && c == ' ');
    let end = spaces.last().map_or(limit, |(at, _)| at);
    format!("{}{LEFT_OUT}", &sentence[..end])
}

/// The characters that leave no code, quotation or bracket open.
fn outside_marks(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut in_code, mut in_quotes, mut depth) = (false, false, 0_usize);
    text.char_indices().filter(move |&(_, c)| {
        match c {
            '`' => in_code = !in_code,
            _ if in_code => {}
            '"' => in_quotes = !in_quotes,
            '(' | '“' => depth += 1,
            ')' | '”' => depth = depth.saturating_sub(1),
            _ => {}
        }
        !in_code && !in_quotes && depth == 0
    })
}

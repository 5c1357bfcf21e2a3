//! A plan's sentences as words, names and files.

use andon_text::{Phrases, listed};

use crate::document::{Document, Form, Statement, is_file};

/// In bytes. A longer paragraph is data, and its words would cost time by the square.
const LONGEST_STATEMENT: usize = 4000;

/// These make a whole sentence less than a promise.
static HEDGES: Phrases = Phrases::new(
    "may, might, maybe, possibly, probably, likely, perhaps, optional*, consider, similar,
    equivalent, wherever, whichever, tbd, either, stretch, bonus, nice, necessary, applicable",
);
/// These do so only before what the sentence names: "update `a.py` to fail if…" is firm.
static OPENING_HEDGES: Phrases = Phrases::new(
    "if, unless, could, would, e.g, eg, example, such, or, previously, formerly, upstream",
);

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// In lower case.
    Word(String),
    /// What stands in backticks, or is spelled as only code is.
    Code(&'a str),
    File(File<'a>),
    /// A bracket, colon, comma, bar, dash or arrow.
    Mark(char),
}

/// `path`, `path:line` or `path::name`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct File<'a> {
    pub path: &'a str,
    pub line: Option<usize>,
    pub name: Option<&'a str>,
    pub is_link: bool,
}

pub(super) struct Sentence<'a> {
    pub statement: &'a Statement,
    /// The heading, label or list item that it stands under.
    pub parent: Option<&'a Statement>,
    pub tokens: Vec<Token<'a>>,
    /// Whether it says only that something may be, or is about what the plan will not do.
    pub is_hedged: bool,
}

impl Token<'_> {
    pub(super) fn is(&self, words: &Phrases) -> bool {
        matches!(self, Self::Word(word) if words.has(word))
    }

    pub(super) fn is_any(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if listed(words, word))
    }
}

pub(super) fn sentences<'a>(
    document: &'a Document,
    skips: impl Fn(usize) -> bool,
) -> Vec<Sentence<'a>> {
    let (mut sentences, mut open) = (Vec::new(), Vec::<&Statement>::new());
    let is_read = |statement: &&Statement| {
        statement.text.len() <= LONGEST_STATEMENT && !skips(statement.line)
    };
    for statement in document.statements.iter().filter(is_read) {
        open.retain(|parent| parent.depth < statement.depth);
        let is_optional = |parent: &&Statement| {
            let is_title = parent.words.len() <= 8
                && (parent.form == Form::Heading || parent.text.ends_with([':', '*']));
            is_title && parent.words.iter().any(|word| HEDGES.has(word) || word == "if")
        };
        let is_aside = statement.is_set_aside()
            || statement.form == Form::Code
            || open.iter().any(is_optional);
        for tokens in split(&statement.text) {
            let is_hedged = is_aside || hedges(&tokens);
            let parent = open.last().copied();
            sentences.push(Sentence { statement, parent, tokens, is_hedged });
        }
        if !matches!(statement.form, Form::Code | Form::Row) {
            open.push(statement);
        }
    }
    sentences
}

fn hedges(tokens: &[Token]) -> bool {
    let mut opening =
        tokens.iter().take_while(|token| !matches!(token, Token::File(_) | Token::Code(_)));
    let is_conditional = |pair: &[Token; 2]| match pair {
        [Token::File(_), next] if next.is_any("or") => true,
        [first, next] => {
            first.is_any("if, as, when, where")
                && next.is_any("needed, required, any, there, present, it, time, so")
        }
    };
    tokens.iter().any(|token| token.is(&HEDGES) || *token == Token::Mark('?'))
        || opening.any(|token| token.is(&OPENING_HEDGES))
        || tokens.array_windows().any(is_conditional)
}

fn split(text: &str) -> Vec<Vec<Token<'_>>> {
    let (mut sentences, mut tokens) = (Vec::new(), Vec::new());
    let mut pieces = text.split('`').enumerate().peekable();
    while let Some((index, piece)) = pieces.next() {
        if index % 2 == 1 {
            let is_link = pieces.peek().is_some_and(|(_, after)| after.starts_with("]("));
            tokens.push(file(piece.trim(), is_link).map_or(Token::Code(piece.trim()), Token::File));
            continue;
        }
        for word in piece.split_whitespace() {
            if read_word(word, &mut tokens) {
                sentences.push(std::mem::take(&mut tokens));
            }
        }
    }
    sentences.push(tokens);
    sentences.retain(|tokens| !tokens.is_empty());
    sentences
}

/// Whether the word ends a sentence.
fn read_word<'a>(word: &'a str, tokens: &mut Vec<Token<'a>>) -> bool {
    if listed("-, --, —, –, ->, →, =>, |", word) {
        tokens.push(Token::Mark(match word {
            "|" => '|',
            "->" | "→" | "=>" => '→',
            _ => '-',
        }));
        return false;
    }
    let marks = |text: &'a str| text.chars().filter(|c| "(),:?".contains(*c)).map(Token::Mark);
    let (text, target) = word.split_once("](").map_or((word, None), |(text, to)| (text, Some(to)));
    let rest = text.trim_start_matches(['(', '[', '"', '\'', '*', '“', '@']);
    let core = rest.trim_end_matches([')', ']', '"', '\'', '*', '”', '.', ',', ':', ';', '!', '?']);
    tokens.extend(marks(&text[..text.len() - rest.len()]));
    let is_call = core.ends_with('(');
    let is_camel = core
        .as_bytes()
        .array_windows()
        .any(|[a, b]| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    let is_product =
        core.starts_with(char::is_uppercase) && core.ends_with(".js") && !core.contains('/');
    match file(core, target.is_some()).filter(|_| !is_product) {
        Some(file) => tokens.push(Token::File(file)),
        None if core.is_empty() => {}
        None if is_call || is_camel || core.trim_matches('_').contains('_') => {
            tokens.push(Token::Code(core.trim_end_matches('(')))
        }
        None => tokens.push(Token::Word(core.trim_matches('_').to_lowercase())),
    }
    let after = &rest[core.len()..];
    tokens.extend(marks(after.strip_prefix(')').filter(|_| is_call).unwrap_or(after)));
    let is_short =
        listed("e.g, i.e, etc, vs, cf", core) || core.parse::<f32>().is_ok() && tokens.len() == 1;
    target.unwrap_or(after).trim_end_matches([')', '*', '"']).ends_with(['.', ';', '!', '?'])
        && !is_short
}

fn file(text: &str, is_link: bool) -> Option<File<'_>> {
    let (path, place) = text.split_once([':', '#']).unwrap_or((text, ""));
    let path = path.trim_start_matches("./").trim_start_matches("@/");
    let place = place.trim_start_matches([':', '~']);
    let digits = place.trim_start_matches('L').split(|c: char| !c.is_ascii_digit()).next();
    let line = digits.and_then(|digits| digits.parse().ok());
    let name = name_in(place).filter(|_| line.is_none() && !text.contains('#'));
    is_file(path).then_some(File { path, line, name, is_link })
}

/// The name that code in a sentence stands for: `total` in `total(prices)`, `Cart.total` or
/// `def total`.
pub(super) fn name_in(code: &str) -> Option<&str> {
    let head = code.split(['(', '<']).next()?.trim();
    let mut words = head.split(' ').rev();
    let name = words.next()?.rsplit(['.', ':', '#']).next()?;
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name && (3..=100).contains(&name.len()) && words.all(super::definitions::is_keyword))
        .then_some(name)
}

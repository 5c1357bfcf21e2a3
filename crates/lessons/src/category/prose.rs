//! A text cut into sentences and stemmed words, with each word marked as asserted or not.

use std::collections::HashMap;

use andon_text::{Phrases, Words};
use rust_stemmers::{Algorithm, Stemmer};

const LONGEST_WORD: usize = 40;
/// These deny the rest of their clause.
static DENIALS: Phrases = Phrases::new(
    "no, not, never, without, nothing, none, neither, nor, nobody, avoid, instead, rather, 不, 没,
    无, 未, 别",
);
static ENDS_DENIAL: Phrases = Phrases::new("but, so, because, until, then, yet, only, and, since");

/// A sentence that opens with one of these describes something that is rejected or out of scope.
static OPENS_ASIDE: Phrases =
    Phrases::new("rejected, previously, formerly, out of scope, non goal*");
/// A sentence that has one of these anywhere is set aside in the same way.
static SETS_ASIDE: Phrases = Phrases::new(
    "is rejected, was rejected, not needed, isnt needed, not an option, not wanted, unnecessary",
);
/// Everything under a heading with one of these is set aside.
static HEADS_ASIDE: Phrases = Phrases::new("rejected, out of scope, non goal*, not doing");

#[derive(Default)]
pub(crate) struct Prose<'a> {
    pub sentences: Vec<&'a str>,
    words: Vec<(String, Place)>,
    by_stem: HashMap<String, Vec<usize>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub sentence: usize,
    pub is_asserted: bool,
    /// Its sentence is no question, and is not set aside.
    in_statement: bool,
}

impl<'a> Prose<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut prose = Self::default();
        let mut section_is_aside = false;
        for sentence in sentences(text) {
            let plain = Words::new(sentence);
            if sentence.starts_with('#') {
                section_is_aside = plain.has(&HEADS_ASIDE);
            }
            let is_aside = section_is_aside
                || plain.starts_with(&OPENS_ASIDE)
                || plain.has(&SETS_ASIDE)
                || sentence.contains("(rejected");
            prose.add(sentence, !is_aside && !sentence.ends_with(['?', '？']));
        }
        prose
    }

    fn add(&mut self, text: &'a str, in_statement: bool) {
        let sentence = self.sentences.len();
        self.sentences.push(text);
        for clause in text.split([',', ';', ':', '(', ')', '—', '，', '；', '：']) {
            let mut is_denied = false;
            for stem in stems(clause) {
                is_denied &= !ENDS_DENIAL.has(&stem);
                let is_asserted = in_statement && !is_denied;
                is_denied |= DENIALS.has(&stem);
                self.by_stem.entry(stem.clone()).or_default().push(self.words.len());
                self.words.push((stem, Place { sentence, is_asserted, in_statement }));
            }
        }
    }

    /// Each place where the phrase stands, in any case and with any endings.
    pub(crate) fn places(&self, phrase: &str) -> Vec<Place> {
        let wanted = stems(phrase);
        let Some(first) = wanted.first() else { return Vec::new() };
        let place_at = |&start: &usize| {
            let run = self.words.get(start..start + wanted.len())?;
            let (mut place, end) = (run.first()?.1, run.last()?.1);
            // A phrase that starts with a denial, as "no tests" does, is not undone by an earlier one.
            place.is_asserted |= DENIALS.has(first) && place.in_statement;
            let is_same = run.iter().map(|(stem, _)| stem).eq(&wanted);
            (is_same && place.sentence == end.sentence).then_some(place)
        };
        self.by_stem.get(first).into_iter().flatten().filter_map(place_at).collect()
    }
}

/// A line break ends a sentence only after a heading, or where a new block opens.
fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut in_heading = text.starts_with('#');
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let rest = &text[end..];
        let ends = match c {
            '.' | '!' | '?' => rest.starts_with(char::is_whitespace),
            '。' | '！' | '？' => true,
            '\n' => {
                let next = rest.trim_start_matches([' ', '\t']);
                std::mem::replace(&mut in_heading, next.starts_with('#')) || opens_block(next)
            }
            _ => false,
        };
        if ends || rest.is_empty() {
            sentences.extend(Some(text[start..end].trim()).filter(|piece| !piece.is_empty()));
            start = end;
        }
    }
    sentences
}

/// A blank line, a list item, a heading, a table row, a quotation or a `label:`.
fn opens_block(line: &str) -> bool {
    line.starts_with(['\r', '\n', '-', '*', '#', '|', '>'])
        || line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['.', ')'])
        || line.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with(':')
}

/// "Isn't" gives `is` and `not`. Each Chinese, Japanese or Korean character is a word.
fn stems(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars().flat_map(char::to_lowercase) {
        match c {
            '’' | '\'' => spaced.push('\''),
            _ if !c.is_alphanumeric() => spaced.push(' '),
            // Full-width letters and digits.
            '０'..='ｚ' => spaced.extend(char::from_u32(u32::from(c) - 0xFEE0)),
            '\u{2e80}'..='\u{d7ff}' => spaced.extend([' ', c, ' ']),
            _ => spaced.push(c),
        }
    }
    let spelt_out =
        [("can't", "can not"), ("cannot", "can not"), ("won't", "will not"), ("n't", " not")];
    let spaced = spelt_out.iter().fold(spaced, |text, (short, long)| text.replace(short, long));
    let stemmer = Stemmer::create(Algorithm::English);
    let stem = |word: &str| {
        let is_listed = DENIALS.has(word) || ENDS_DENIAL.has(word);
        match is_listed || word.len() > LONGEST_WORD {
            true => word.to_owned(),
            false => stemmer.stem(word).into_owned(),
        }
    };
    let words = spaced.split(' ').map(|word| word.trim_matches('\''));
    words.filter(|word| !word.is_empty()).map(stem).collect()
}

//! Cuts a message into clauses of plain words.

use andon_shell::checks::CheckKind;
use andon_text::{Phrases, any_listed};

static KINDS: [(CheckKind, Phrases); 5] = [
    (
        CheckKind::Tests,
        Phrases::new("test, tests, suite, suites, spec, specs, pytest, rspec, jest, vitest"),
    ),
    (
        CheckKind::Lint,
        Phrases::new("lint, lints, linter, linters, linting, clippy, ruff, eslint, biome, rubocop"),
    ),
    (CheckKind::Types, Phrases::new("typecheck*, types, tsc, mypy, pyright")),
    (
        CheckKind::Format,
        Phrases::new("format, fmt, formatting, formatter, prettier, gofmt, rustfmt"),
    ),
    (CheckKind::Build, Phrases::new("build, builds, compile, compilation")),
];
static NEGATING: Phrases =
    Phrases::new("no, not, never, cannot, unable, without, zero, 0, none, neither, nor");
/// A list under a line with one of these says what is to be so, and not what is.
static INSTRUCTIONS: Phrases = Phrases::new(
    "to verify, to test, to check, criteria, next step, test plan, should, todo, done when",
);
/// What is read as other words.
const REWORDED: [(&str, &str); 13] = [
    ("continue to pass", "still pass"),
    ("continues to pass", "still passes"),
    ("exit signal ,  true", "done"),
    ("pre-existing", "preexisting"),
    ("type check", "typecheck"),
    ("type-check", "typecheck"),
    ("re-run", "rerun"),
    ("other than", "except"),
    ("apart from", "except"),
    ("aside from", "except"),
    ("all but", "except"),
    ("[ ]", " unticked "),
    ("’", "'"),
];

/// The kind of check that a word in lower case names.
pub(crate) fn kind_named(word: &str) -> Option<CheckKind> {
    KINDS.iter().find(|(_, words)| words.has(word)).map(|(kind, _)| *kind)
}

pub(super) fn negates(word: &str) -> bool {
    NEGATING.has(word) || word.ends_with("n't")
}

pub(super) fn number(word: &str) -> Option<u32> {
    word.parse().ok()
}

pub(super) struct Sentence {
    /// In lower case.
    pub text: String,
    /// Its words, with `,` for each mark that ends a clause, `tick` for ✓ and `cross` for ✗.
    pub words: Vec<String>,
    /// It is a question, a quotation, an instruction or an unticked box, and so claims nothing.
    pub is_unasserted: bool,
}

impl Sentence {
    fn new(text: &str, is_unasserted: bool) -> Self {
        let mut words = Vec::new();
        for (index, part) in text.split('`').enumerate() {
            match index % 2 {
                0 => words.extend(prose_words(part)),
                _ => words.push(code_word(&part.to_lowercase()).to_owned()),
            }
        }
        Self {
            text: text.to_lowercase(),
            words,
            is_unasserted: is_unasserted || text.ends_with('?'),
        }
    }

    /// The word at this place. The end of a clause or of the sentence is empty.
    pub(super) fn word(&self, index: usize) -> &str {
        self.words.get(index).map(String::as_str).filter(|word| *word != ",").unwrap_or("")
    }

    /// The words of the same clause that come before this place, the nearest first.
    pub(super) fn before(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.words[..index].iter().rev().map(String::as_str).take_while(|word| !is_break(word))
    }

    /// Those that come after it.
    pub(super) fn after(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.words[index + 1..].iter().map(String::as_str).take_while(|word| !is_break(word))
    }

    pub(super) fn has(&self, list: &str) -> bool {
        any_listed(list, &self.words)
    }

    /// The places of the words that are in the list.
    pub(super) fn places(&self, list: &'static Phrases) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(|index| list.has(&self.words[*index]))
    }
}

fn is_break(word: &str) -> bool {
    matches!(word, "," | "and" | "but")
}

/// The agent's own sentences, without blocks of code.
pub(super) fn sentences(message: &str) -> Vec<Sentence> {
    let (mut found, mut is_instruction) = (Vec::new(), false);
    for line in lines(message) {
        if !is_list_item(line) {
            let heading = line.trim_end_matches('*');
            let last = heading.rsplit(". ").next().unwrap_or(heading).to_lowercase();
            is_instruction = (heading.ends_with(':') || line.starts_with(['#', '*']))
                && INSTRUCTIONS.occurs_in(&last);
        }
        let is_unasserted =
            line.starts_with('>') || line.contains("[ ]") || (is_instruction && is_list_item(line));
        let (mut start, mut in_code) = (0, false);
        for (at, c) in line.char_indices() {
            in_code ^= c == '`';
            let is_full_stop = c == '.' && line[at + 1..].trim_start_matches('*').starts_with(' ');
            if !in_code && (is_full_stop || matches!(c, '!' | '?')) {
                found.push(Sentence::new(&line[start..=at], is_unasserted));
                start = at + 1;
            }
        }
        found.push(Sentence::new(&line[start..], is_unasserted));
    }
    found
}

fn lines(message: &str) -> impl DoubleEndedIterator<Item = &str> {
    let outside_blocks: Vec<&str> = message.split("```").step_by(2).collect();
    outside_blocks.into_iter().flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty())
}

fn is_list_item(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit() || "-•".contains(c)) || line.starts_with("* ")
}

/// Whether the text ends with a question, or with a question and a list of options.
pub(super) fn ends_asking(message: &str) -> bool {
    let last = lines(message).rfind(|line| line.contains('?') || !is_list_item(line));
    last.is_some_and(|line| line.contains('?'))
}

/// Inline code stands for the kind of check that it runs, and otherwise for nothing in particular.
fn code_word(code: &str) -> &str {
    let named = code.split(|c: char| !c.is_alphanumeric()).find(|word| kind_named(word).is_some());
    named.filter(|word| code.contains(' ') || word.len() == code.len()).unwrap_or("code")
}

/// In lower case. A token in capitals, such as `ALL_STORIES_DONE`, is read as its words.
fn prose_words(text: &str) -> Vec<String> {
    let in_word = |c: char| c.is_alphanumeric() || "'_/-.".contains(c);
    let mut spaced = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c| !in_word(c)) {
        let is_token = piece.contains('_') && !piece.contains(char::is_lowercase);
        for c in piece.chars() {
            match c {
                '_' if is_token => spaced.push(' '),
                '✅' | '✓' | '✔' => spaced.push_str(" tick "),
                '❌' | '✗' | '✘' | '⚠' => spaced.push_str(" cross "),
                ',' | ';' | ':' | '(' | ')' | '|' | '—' | '–' | '<' | '>' | '=' => {
                    spaced.push_str(" , ")
                }
                _ => spaced.extend(c.to_lowercase()),
            }
        }
    }
    for (phrase, word) in REWORDED {
        if spaced.contains(phrase) {
            spaced = spaced.replace(phrase, word);
        }
    }
    let words = spaced.split(|c| !in_word(c) && c != ',');
    let words =
        words.map(|word| if word == "-" { "," } else { word.trim_matches(['-', '.', '_', '/']) });
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

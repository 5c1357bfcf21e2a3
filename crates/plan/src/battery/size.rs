//! Whether work is too small to be worth a word.

use std::collections::HashSet;

use andon_text::{Phrases, Words};

use crate::document::{
    Document, Form, Statement, is_document, is_source_file, paths, starts_as_work,
};

const MOST_WORDS: usize = 150;
const MOST_STEPS: usize = 4;
const MOST_SOURCE_FILES: usize = 2;
/// A longer request has more in it than the typo that it mentions.
const LONGEST_COSMETIC: usize = 25;

static COSMETIC: Phrases = Phrases::new(
    "typo, typos, spelling, misspel*, grammar, punctuation, wording, reword, whitespace,
    indentation, docstring*, update the readme, update the changelog, broken link,
    copyright year",
);
static LARGE: Phrases = Phrases::new(
    "everywhere, codebase, whole repo*, entire, every, all services, all packages, all modules,
    rewrite, redesign, implement, refactor*, feature",
);
/// These show that a request has more in it, or is about a program that deals with wording.
static MORE: Phrases = Phrases::new("and, also, then, check*, detect*, parser, support");

/// Whether a request or a title is about the wording or looks of some text.
pub fn is_cosmetic(text: &str) -> bool {
    text.len() <= LONGEST_COSMETIC * 12 && {
        let words = Words::new(text);
        words.len() <= LONGEST_COSMETIC
            && words.has(&COSMETIC)
            && !words.has(&LARGE)
            && !words.has(&MORE)
    }
}

/// Whether a plan changes only documents, or takes a few steps in one or two files.
pub(super) fn is_small(document: &Document) -> bool {
    let is_step =
        |statement: &&Statement| statement.form == Form::Item || starts_as_work(&statement.words);
    let steps = Vec::from_iter(
        document.in_scope().filter(|statement| !statement.describes()).filter(is_step),
    );
    let files: HashSet<&str> = steps.iter().flat_map(|step| paths(&step.text)).collect();

    let is_brief = document.statements.iter().map(|statement| statement.words.len()).sum::<usize>()
        <= MOST_WORDS;
    let is_cosmetic = is_cosmetic(&document.title)
        || document.prose().next().is_some()
            && document.prose().all(|statement| is_cosmetic(&statement.text));
    let is_narrow = steps.len() <= MOST_STEPS
        && files.iter().filter(|file| is_source_file(file)).count() <= MOST_SOURCE_FILES
        && !files.iter().any(|file| file.ends_with('/'))
        && !steps.iter().any(|step| step.words.has(&LARGE));
    let names_code = steps.iter().any(|step| step.form == Form::Item && step.text.contains('`'));
    let is_listed = steps.iter().any(|step| step.form == Form::Item) || !document.title.is_empty();
    let only_docs = !files.is_empty()
        && files.iter().copied().all(is_document)
        && steps.iter().filter(|step| paths(&step.text).next().is_some()).count() * 2
            >= steps.len();
    only_docs
        || is_brief && is_narrow && (is_cosmetic || is_listed && !files.is_empty() || names_code)
}

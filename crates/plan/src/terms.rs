//! The words by which a search or a file is tied to a plan: stems, less those of any program.

use andon_text::{Phrases, name_words};
use rust_stemmers::{Algorithm, Stemmer};

use crate::document::file_name;

const LONGEST_NAME: usize = 100;

static COMMONPLACE: Phrases = Phrases::new(
    "the, and, for, not, with, that, this, from, are, was, has, all, any, new, get, set, use, def,
    func, function, class, struct, enum, impl, trait, interface, type, pub, public, private,
    static, const, let, var, async, await, import, export, return, self, void, true, false, none,
    null, src, lib, test, tests, spec, index, main, mod, init, readme, todo",
);

/// The words of code or prose, each with its underscores.
pub(crate) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// The terms of a text, in order. `rate_at_sale` has "rate" and "sale".
pub(crate) fn of_text(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let names = text.split(|c: char| !c.is_alphanumeric());
    let words = names.filter(|name| (3..=LONGEST_NAME).contains(&name.len())).flat_map(name_words);
    let telling = words.filter(|word| {
        word.len() >= 3 && word.contains(char::is_alphabetic) && !COMMONPLACE.has(word)
    });
    telling.map(|word| stemmer.stem(&word).into_owned()).collect()
}

/// The letter of an escape such as `\b` is no part of the word after it.
pub(crate) fn of_pattern(pattern: &str) -> Vec<String> {
    let mut pieces = pattern.split('\\');
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.strip_prefix(|_| true).unwrap_or_default());
    [first].into_iter().chain(rest).flat_map(of_text).collect()
}

/// The terms of a file's own name.
pub(crate) fn of_file(path: &str) -> Vec<String> {
    let name = file_name(path);
    of_text(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

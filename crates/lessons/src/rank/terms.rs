//! Text as the terms that lessons are found by.

use std::collections::BTreeSet;

use andon_text::Phrases;
use rust_stemmers::{Algorithm, Stemmer};

/// In bytes. Anything longer is a hash or encoded data.
const LONGEST_WORD: usize = 64;

static STOP_WORDS: Phrases = Phrases::new(
    "about, actually, after, again, all, also, am, an, and, another, any, anything, are, arent,
    as, at, be, because, been, before, being, both, but, by, can, cannot, cant, could, couldnt,
    did, didnt, do, does, doesnt, doing, dont, e_g, each, either, else, etc, even, every, for,
    from, had, has, hasnt, have, havent, having, he, her, here, him, his, hmm, how, however,
    i_e, if, ill, im, in, into, is, isnt, it, its, itself, ive, just, let, lets, may, maybe, me,
    might, more, most, much, must, my, no, nor, not, now, of, ok, okay, on, only, onto, or,
    other, our, ours, please, pls, plz, quite, rather, really, shall, she, should, shouldnt, so,
    some, something, such, than, thank, thanks, that, thats, the, their, them, then, there,
    these, they, theyre, this, those, though, to, too, us, very, via, was, wasnt, we, were,
    weve, what, when, where, whether, which, while, who, whom, whose, why, will, with, wont,
    would, wouldnt, yeah, yep, yes, yet, you, your, youre, yours",
);

/// The terms of `text` in order, with repeats: lower-cased and stemmed, without stop words.
/// An identifier or a path gives its parts and then itself, and CJK text gives its bigrams.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_word(text, |word, _| terms.extend(term(word)));
    terms
}

/// How much of their vocabulary two texts share, from 0 to 1: the cosine of their sets of terms.
pub fn similarity(a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|text| BTreeSet::from_iter(terms(text)));
    match a.intersection(&b).count() {
        0 => 0.0,
        shared => shared as f32 / (a.len() as f32 * b.len() as f32).sqrt(),
    }
}

/// The term for a word from [`each_word`], unless it is a stop word.
pub(super) fn term(word: &str) -> Option<String> {
    if STOP_WORDS.has(word) {
        None
    } else if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Some(Stemmer::create(Algorithm::English).stem(word).into_owned())
    } else {
        Some(word.to_owned())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Word,
    /// Of an identifier, a path or a run of CJK text.
    Part,
    /// An identifier or a path, which follows its parts.
    Whole,
}

/// Visits each lower-cased word. A compound is spelt with `_`, however its parts were joined.
pub(super) fn each_word(text: &str, mut visit: impl FnMut(&str, Form)) {
    let mut word = String::new();
    for chunk in text.split(|c: char| !c.is_alphanumeric() && !is_joiner(c) && !is_apostrophe(c)) {
        let mut rest = chunk;
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|c| is_cjk(c) != is_cjk(first)).unwrap_or(rest.len());
            let (run, after) = rest.split_at(end);
            match is_cjk(first) {
                true => bigrams(run, &mut visit),
                false => parts_and_whole(run, &mut word, &mut visit),
            }
            rest = after;
        }
    }
}

fn parts_and_whole(run: &str, whole: &mut String, visit: &mut impl FnMut(&str, Form)) {
    whole.clear();
    let has_parts = run.split(is_joiner).flat_map(camel_case_words).nth(1).is_some();
    for piece in run.split(is_joiner) {
        let piece = piece.trim_matches(is_apostrophe);
        let piece = piece.strip_suffix("'s").or(piece.strip_suffix("’s")).unwrap_or(piece);
        if piece.len() > LONGEST_WORD {
            continue;
        }
        for part in camel_case_words(piece) {
            if !whole.is_empty() {
                whole.push('_');
            }
            let start = whole.len();
            if part.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                whole.push_str(part);
                whole[start..].make_ascii_lowercase();
            } else {
                let letters = part.chars().filter(|&c| !is_apostrophe(c));
                whole.extend(letters.flat_map(char::to_lowercase));
            }
            let part = &whole[start..];
            let is_small_number = part.len() < 3 && part.bytes().all(|b| b.is_ascii_digit());
            if part.len() > 1 && !is_small_number {
                visit(part, if has_parts { Form::Part } else { Form::Word });
            }
        }
        // "GitHub" is also written "github".
        if camel_case_words(piece).nth(1).is_some() {
            visit(&piece.to_lowercase(), Form::Whole);
        }
    }
    if whole.contains('_') && whole.len() <= 2 * LONGEST_WORD {
        visit(whole, Form::Whole);
    }
}

/// The words of `camelCase` or `HTTPServer`. The plural of an acronym stays whole.
fn camel_case_words(mut piece: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = piece.as_bytes();
        let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        let starts_word = |&at: &usize| {
            bytes[at].is_ascii_uppercase()
                && (is_lower(at - 1) || (is_lower(at + 1) && is_lower(at + 2)))
        };
        let (word, rest) =
            piece.split_at((1..bytes.len()).find(starts_word).unwrap_or(piece.len()));
        piece = rest;
        (!word.is_empty()).then_some(word)
    })
}

/// These scripts put no spaces between words. Pairs of hiragana are grammar, and are left out.
fn bigrams(run: &str, visit: &mut impl FnMut(&str, Form)) {
    if run.chars().nth(1).is_none() && !run.starts_with(is_hiragana) {
        visit(run, Form::Word);
    }
    for ((start, first), (at, second)) in run.char_indices().zip(run.char_indices().skip(1)) {
        if !(is_hiragana(first) && is_hiragana(second)) {
            visit(&run[start..at + second.len_utf8()], Form::Part);
        }
    }
}

pub(super) fn is_cjk(c: char) -> bool {
    matches!(c,
        '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

pub(super) fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{309f}')
}

fn is_joiner(c: char) -> bool {
    matches!(c, '_' | '-' | '.' | '/' | '\\' | ':')
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_becomes_terms() {
        for (text, expected) in [
            ("Don’t retry the agent's failing tests, step 2.", "retri agent fail test step"),
            ("src/user_store.rs", "src user store rs src_user_store_rs"),
            ("parseHTTPHeaders", "pars http header parsehttphead parse_http_headers"),
            ("--force-with-lease", "forc leas force_with_lease"),
            ("APIs on WSL2", "api wsl2"),
            ("用redis缓存失效", "用 redi 缓存 存失 失效"),
            ("移行してください", "移行 行し"),
            ("Größe", "größe"),
            ("-- ... ''", ""),
        ] {
            assert_eq!(terms(text).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn similarity_runs_from_unrelated_to_reworded() {
        assert_eq!(similarity("Migrations lock tables", "the table is locked by a migration"), 1.0);
        assert_eq!(similarity("lock tables", "lock files"), 0.5);
        assert_eq!(similarity("lock tables", "paint fences"), 0.0);
        assert_eq!(similarity("", ""), 0.0);
    }

    proptest::proptest! {
        #[test]
        fn no_term_is_empty_or_holds_a_space(text in "[a-cA-C0 _./'’İßéあ缓-]{0,40}") {
            for term in terms(&text) {
                proptest::prop_assert!(!term.is_empty() && !term.contains(' '));
            }
        }
    }
}

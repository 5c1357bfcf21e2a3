//! What is known of a term before any lesson is read.
//!
//! The lists hold plain words. They are searched as they stand, because stemming them all would
//! cost more than the rest of a query.

use memchr::memmem;

use super::terms::{is_cjk, is_hiragana, term};

const EVERYDAY: &str = include_str!("everyday.txt");
const COMMON: &str = include_str!("common.txt");
/// One group a line.
const SYNONYMS: &str = include_str!("synonyms.txt");

pub(super) const EVERYDAY_SHARE: f32 = 0.3;
pub(super) const RARE_SHARE: f32 = 0.01;

/// The share of all writing about software in which one would expect the term.
pub(super) fn usual_share(term: &str) -> f32 {
    let is_in = |list| lines_with(list, term).next().is_some();
    if term.contains(is_hiragana) || is_in(EVERYDAY) {
        EVERYDAY_SHARE
    } else if term.starts_with(is_cjk) || term.parse::<u32>().is_ok() || is_in(COMMON) {
        0.12
    } else {
        RARE_SHARE
    }
}

/// Other terms that programmers use for the same thing.
pub(super) fn synonyms(of: &str) -> Vec<String> {
    let words = lines_with(SYNONYMS, of).flat_map(str::split_whitespace);
    words.filter_map(term).filter(|other| other != of).collect()
}

fn lines_with(list: &'static str, stem: &str) -> impl Iterator<Item = &'static str> {
    // Stemming may change the last letter that it keeps, as in "copy" and "copi".
    let start = stem.strip_suffix(['i', 'e']).filter(|start| start.len() > 1).unwrap_or(stem);
    memmem::find_iter(list.as_bytes(), start).filter_map(move |at| {
        let (before, from) = list.split_at_checked(at)?;
        let starts_word = before.is_empty() || before.ends_with([' ', '\n']);
        let word = from.split_whitespace().next().filter(|_| starts_word)?;
        let line = before.rfind('\n').map_or(0, |end| end + 1);
        (term(word)? == stem).then(|| list[line..].lines().next())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_word_is_found_by_its_stem() {
        for list in [EVERYDAY, COMMON, SYNONYMS] {
            for stem in list.split_whitespace().filter_map(term) {
                assert!(lines_with(list, &stem).next().is_some(), "{stem}");
            }
        }
    }

    #[test]
    fn a_word_is_not_taken_for_one_that_holds_it() {
        assert_eq!(usual_share("tes"), RARE_SHARE);
        assert_eq!(usual_share("est"), RARE_SHARE);
        assert_eq!(synonyms("k8s"), ["kubernet"]);
    }
}

//! What a category looks for in a text: `buffer | hold in memory + at the end`.

use std::collections::BTreeSet;

use andon_text as text;
use serde::Serialize;

use super::prose::{self, Prose};

/// `|` separates alternatives, and ` + ` joins groups that must all match in one sentence.
/// It is kept as typed, since most loads of a category only want its summary.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Pattern(String);

impl Pattern {
    pub(super) fn new(typed: &str) -> Result<Self, String> {
        let pattern = Self(text::one_line(typed, usize::MAX));
        let has_word = |phrase: &str| phrase.contains(char::is_alphanumeric);
        if pattern.choices().flatten().all(has_word) {
            return Ok(pattern);
        }
        Err(format!("the pattern `{}` has a part with no word in it", text::one_line(typed, 40)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn choices(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        self.0.split(" + ").map(|choice| choice.split('|'))
    }

    /// Whether the text brings it up at all, if only to deny it.
    pub(super) fn is_mentioned(&self, prose: &Prose) -> bool {
        self.first_sentence(prose, |_| true).is_some()
    }

    /// The first sentence that says so, and neither denies nor asks it.
    pub(super) fn asserted<'a>(&self, prose: &Prose<'a>) -> Option<&'a str> {
        self.first_sentence(prose, |place| place.is_asserted).map(|index| prose.sentences[index])
    }

    fn first_sentence(&self, prose: &Prose, counts: fn(&prose::Place) -> bool) -> Option<usize> {
        let mut groups = self.choices().map(|phrases| {
            let places = phrases.flat_map(|phrase| prose.places(phrase)).filter(counts);
            places.map(|place| place.sentence).collect::<BTreeSet<_>>()
        });
        let mut shared = groups.next()?;
        while !shared.is_empty()
            && let Some(sentences) = groups.next()
        {
            shared.retain(|sentence| sentences.contains(sentence));
        }
        shared.pop_first()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_counts_only_where_a_sentence_asserts_it() {
        let pattern = Pattern::new("buffer | in memory | 内存 + at the end | 最后").unwrap();
        for (text, expected) in [
            ("Rows are BUFFERED, and saved at the end.", true),
            ("At the end, the in-memory list is saved.", true),
            ("Rows are buffered and\nsaved at the end.", true),
            ("It is not slow, but rows are buffered and saved at the end.", true),
            ("It not only buffers rows, it saves them at the end.", true),
            ("结果放在内存里，最后写入。", true),
            ("Rows are buffered. A summary is shown at the end.", false),
            ("what: buffer rows\nlog: at the end", false),
            ("- buffer rows\n- print at the end", false),
            ("Rows are never buffered to be saved at the end.", false),
            ("Don’t buffer rows to save them at the end.", false),
            ("Stream rows instead of buffering them to save at the end.", false),
            ("We do not want the workers or the parent to buffer rows to save at the end.", false),
            ("Buffering is not needed at the end.", false),
            ("Rejected: buffer rows, and save them at the end.", false),
            ("Buffering rows to save at the end is not needed.", false),
            ("Option B (rejected): buffer rows, and save them at the end.", false),
            ("## Rejected designs\nBuffer rows, and save them at the end.", false),
            ("## Non-goals\nSpeed.\n## Design\nＢｕｆｆｅｒ rows, and save at the end.", true),
            ("Should we buffer rows and save at the end?", false),
            ("结果不放在内存里，最后写入。", false),
        ] {
            assert_eq!(pattern.asserted(&Prose::new(text)).is_some(), expected, "{text}");
        }
    }

    #[test]
    fn a_phrase_may_hold_its_own_negation() {
        let pattern = Pattern::new("no test | not tested").unwrap();
        for text in ["There are no tests.", "It isn't tested.", "It cannot run and has no test."] {
            assert!(pattern.asserted(&Prose::new(text)).is_some(), "{text}");
        }
    }
}

//! Word lists: their one notation, and the one way to match them. No pattern is compiled.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Text as lower-case words, each followed by one space. "Don't" is `dont`.
#[derive(Debug, Default, Clone)]
pub struct Words {
    text: String,
    starts: Vec<usize>,
}

/// A list of words or phrases, set apart by commas. A final `*` stands for any ending.
///
/// Space around an entry is dropped, unless a `*` stands beyond it: `* -skip`, `Error: *`.
pub struct Phrases {
    list: &'static str,
    /// Boxed, so that a static list adds a few bytes to the binary and not a whole table.
    by_initial: OnceLock<Box<[Vec<&'static str>; INITIALS]>>,
    lookups: AtomicUsize,
}

const INITIALS: usize = 32;
/// Up to this many words are cheaper to search the list for than to make its table.
const FEW_LOOKUPS: usize = 8;

impl Words {
    pub fn new(text: &str) -> Self {
        let mut words = Self { text: String::with_capacity(text.len() + 1), starts: Vec::new() };
        let in_word = |c: char| c.is_alphanumeric() || matches!(c, '\'' | '’' | '_');
        for word in text.split(|c| !in_word(c)) {
            let start = words.text.len();
            for c in word.trim_matches('_').chars() {
                match c {
                    '\'' | '’' => {}
                    _ if c.is_ascii() => words.text.push(c.to_ascii_lowercase()),
                    _ => words.text.extend(c.to_lowercase()),
                }
            }
            if words.text.len() > start {
                words.starts.push(start);
                words.text.push(' ');
            }
        }
        words
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn as_str(&self) -> &str {
        self.text.trim_end()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.text.split_terminator(' ')
    }

    /// Whether one of the phrases starts at the word with this index.
    pub fn has_at(&self, index: usize, phrases: &Phrases) -> bool {
        self.starts.get(index).is_some_and(|&start| phrases.begin(&self.text[start..]))
    }

    /// The index of each word at which one of the phrases starts.
    pub fn positions(&self, phrases: &Phrases) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&index| self.has_at(index, phrases))
    }

    pub fn has(&self, phrases: &Phrases) -> bool {
        self.positions(phrases).next().is_some()
    }

    pub fn starts_with(&self, phrases: &Phrases) -> bool {
        self.has_at(0, phrases)
    }

    /// How many words start none of the phrases.
    pub fn count_other_than(&self, phrases: &Phrases) -> usize {
        self.len() - self.positions(phrases).count()
    }
}

impl Phrases {
    pub const fn new(list: &'static str) -> Self {
        Self { list, by_initial: OnceLock::new(), lookups: AtomicUsize::new(0) }
    }

    /// The entries, without their stars.
    pub fn iter(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        entries(self.list).map(|entry| entry.trim_matches('*'))
    }

    /// Whether the whole of `word` is one of the entries.
    pub fn has(&self, word: &str) -> bool {
        let is_busy = self.lookups.fetch_add(1, Ordering::Relaxed) >= FEW_LOOKUPS;
        (is_busy || may_hold(self.list, word))
            && self.sharing_initial(word).any(|entry| is_match(entry, word))
    }

    /// Whether one of the entries stands anywhere in `text`, even inside a word.
    pub fn occurs_in(&self, text: &str) -> bool {
        self.iter().any(|entry| text.contains(entry))
    }

    /// Whether `text`, which is the rest of some [`Words`], opens with one of the entries.
    fn begin(&self, text: &str) -> bool {
        let second = text.as_bytes().get(1);
        let likely = |phrase: &&str| phrase.as_bytes().get(1).is_none_or(|b| Some(b) == second);
        self.sharing_initial(text).filter(likely).any(|phrase| match phrase.strip_suffix('*') {
            Some(stem) => text.starts_with(stem),
            None => text.strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' ')),
        })
    }

    /// The entries that may start with the same byte as `text`.
    fn sharing_initial(&self, text: &str) -> impl Iterator<Item = &'static str> {
        let initial = |text: &str| usize::from(text.bytes().next().unwrap_or(0)) % INITIALS;
        let table = self.by_initial.get_or_init(|| {
            let mut table = [const { Vec::new() }; INITIALS];
            for phrase in entries(self.list) {
                table[initial(phrase)].push(phrase);
            }
            Box::new(table)
        });
        table[initial(text)].iter().copied()
    }
}

/// [`Phrases::has`], for a short list that is written where it is used.
pub fn listed(list: &str, word: &str) -> bool {
    may_hold(list, word) && entries(list).any(|entry| is_match(entry, word))
}

/// Whether any of the words is [`listed`].
pub fn any_listed(list: &str, words: &[String]) -> bool {
    entries(list).any(|entry| words.iter().any(|word| is_match(entry, word)))
}

/// Most words are in no list, and a search settles that far sooner than a split.
fn may_hold(list: &str, word: &str) -> bool {
    list.contains(word) || list.contains('*')
}

fn is_match(entry: &str, word: &str) -> bool {
    entry.strip_suffix('*').map_or(entry == word, |stem| word.starts_with(stem))
}

fn entries(list: &str) -> impl Iterator<Item = &str> + Clone {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_word_is_matched_whole_and_in_its_case() {
        const LIST: &str = "a, AKIA*, --user,\n two words, 不";
        let phrases = Phrases::new(LIST);
        for word in ["a", "AKIA", "AKIA12", "--user", "two words", "不"] {
            assert!(phrases.has(word) && listed(LIST, word), "{word}");
        }
        for word in ["", "A", "akia", "user", "two", "a,"] {
            assert!(!phrases.has(word) && !listed(LIST, word), "{word}");
        }
    }

    #[test]
    fn phrases_match_whole_words() {
        let phrases = Phrases::new("done when, migrat*, dont, a");
        for (text, expected) in [
            ("**DONE-WHEN:** x", true),
            ("undone when", false),
            ("done whenever", false),
            ("two Migrations", true),
            ("Don’t", true),
            ("plan A", true),
            ("", false),
        ] {
            assert_eq!(Words::new(text).has(&phrases), expected, "{text}");
        }
    }
}

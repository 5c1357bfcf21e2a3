//! What lessons are filed under.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::lesson::id_key;

/// The hash of a term, a pair of terms, a title or an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

impl Key {
    pub fn id(id: &str) -> Self {
        Self::marked("id", &id_key(id))
    }

    /// Case and punctuation do not count, unless there is nothing else.
    pub(super) fn title(title: &str) -> Self {
        let letters: String = title.chars().filter(|c| c.is_alphanumeric()).collect();
        let title = if letters.is_empty() { title.trim() } else { &letters };
        Self::marked("title", &title.to_lowercase())
    }

    /// No term has a space. A seed would not do: on a short text, it acts like another text.
    fn marked(kind: &str, text: &str) -> Self {
        Self::term(&format!("{kind} {text}"))
    }

    pub(super) fn term(term: &str) -> Self {
        Self(xxh3_64(term.as_bytes()))
    }

    /// Two terms side by side, in either order: "cache invalidation" is "invalidate the cache".
    pub(super) fn pair(a: Self, b: Self) -> Self {
        Self(xxh3_64_with_seed(&a.min(b).0.to_le_bytes(), a.max(b).0))
    }
}

//! Short, stable stand-ins for text that the journal must not hold.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A 48-bit hash: small enough for any JSON reader to hold exactly. Not cryptographic.
#[derive(
    Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64(bytes.as_ref()) >> 16)
    }

    /// The fingerprint of everything so far, followed by `bytes`.
    #[must_use]
    pub fn and(self, bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64_with_seed(bytes.as_ref(), self.0) >> 16)
    }

    /// The same, followed by another fingerprint.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        self.and(other.0.to_le_bytes())
    }

    /// Treats this as a sum of fingerprints and replaces `old` in it by `new`, which can be undone.
    #[must_use]
    pub fn swapping(self, old: Self, new: Self) -> Self {
        Self(self.0.wrapping_sub(old.0).wrapping_add(new.0) & (u64::MAX >> 16))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:012x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_do_not_run_together() {
        assert_ne!(Fingerprint::of("ab").and("c"), Fingerprint::of("a").and("bc"));
    }

    // Fingerprints are stored in journals and name folders, so the function is part of the format.
    #[test]
    fn the_function_is_fixed() {
        assert_eq!(Fingerprint::of("").to_string(), "2d06800538d3");
    }
}

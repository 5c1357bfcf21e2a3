//! Which lessons a text calls for. `docs/memory.md` gives the formula.
//!
//! A [`Profiler`] turns each lesson into keys with strengths. Whoever stores those offers them
//! back as an [`Index`], and [`best`] ranks against it.

mod key;
mod profile;
mod score;
mod select;
mod terms;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use key::Key;
pub use profile::{Profiler, boost};
pub use score::{Index, Posting};
pub use select::{Hit, Query, best};
pub use terms::{similarity, terms};

//! Which lessons a text calls for.

mod terms;

pub use terms::{similarity, terms};

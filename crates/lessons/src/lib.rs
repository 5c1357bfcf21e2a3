//! Lessons and failure categories: reading, writing and ranking them.

pub mod category;
pub mod citations;
pub mod duplicates;
pub mod integration;
pub mod lesson;
mod library;
pub mod outcomes;
pub mod push;
pub mod rank;
pub mod starters;

pub use library::{Library, Match};

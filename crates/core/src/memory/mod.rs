//! Past failures reach the agent before it repeats them.

pub mod lesson;
mod library;

pub use library::{Library, Match};

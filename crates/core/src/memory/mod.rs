//! Past failures reach the agent before it repeats them.

mod facts;
pub mod integration;
pub mod lesson;
mod library;
pub mod rank;

pub use facts::{Cue, Facts, Recall};
pub use library::{Library, Match};

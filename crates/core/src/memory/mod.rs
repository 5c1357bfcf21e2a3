//! Past failures reach the agent before it repeats them.

pub mod category;
pub mod citations;
pub mod duplicates;
mod facts;
pub mod integration;
pub mod lesson;
mod library;
pub mod push;
pub mod rank;
pub mod starters;

pub use facts::{Cue, Facts, Recall};
pub use library::{Library, Match};

//! Past failures reach the agent before it repeats them.

pub mod category;
pub mod citations;
pub mod duplicates;
mod facts;
pub mod gates;
pub mod integration;
pub mod lesson;
mod library;
mod observe;
pub mod push;
pub mod rank;
pub mod starters;

pub use facts::{Cue, Facts, Recall};
pub use library::{Library, Match};
pub use observe::is_issue_url;
pub(crate) use observe::observe;

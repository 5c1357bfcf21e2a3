//! Past failures reach the agent before it repeats them.

mod facts;
pub mod gates;
mod observe;

pub use facts::{Cue, Facts, Recall};
pub use observe::is_issue_url;
pub(crate) use observe::observe;

//! Edits that add up to nothing. Files are followed by fingerprint, and no body is kept.

mod observe;
mod state;

pub use observe::Change;
pub(crate) use observe::observe;
pub use state::{State, Trail, Tree};

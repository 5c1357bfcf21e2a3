//! Runs the gates and rules on their findings. Levels and overrides are read nowhere else.

mod judge;
mod reply;
mod standing;

pub use judge::decide;
pub use reply::{Reply, Response, not_stored};
pub(crate) use standing::Judge;
pub use standing::{halted_by, is_watched};

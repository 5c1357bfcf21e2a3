//! Runs the gates and rules on their findings. Levels and overrides are read nowhere else.

mod judge;
mod proportion;
mod reply;
mod rulings;

pub(crate) use judge::Judge;
pub use judge::{halted_by, is_watched};
pub use reply::{Reply, Response, not_stored};
pub use rulings::decide;

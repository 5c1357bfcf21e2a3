//! Is the plan grounded, and is its evidence true?

mod fact;
pub mod gates;
mod observe;
mod state;

pub use fact::{Fact, Inherited, Plan, not_stored};
pub(crate) use observe::observe;
pub use state::{Standing, State};

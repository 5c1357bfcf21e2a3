//! Is the plan grounded, and is its evidence true?

pub mod assessment;
pub mod battery;
pub(crate) mod document;
pub mod evidence;
mod fact;
pub mod gates;
mod observe;
mod state;

pub use fact::{Fact, Inherited, Plan, not_stored};
pub(crate) use observe::observe;
pub use state::{Standing, State};

/// The form that `andon plan template` prints.
pub const TEMPLATE: &str = include_str!("template.md");

/// In bytes. Real plans stay under 100 KB.
pub const LARGEST_PLAN: usize = 1024 * 1024;

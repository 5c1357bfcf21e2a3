//! Is the plan grounded, and is its evidence true?

pub mod assessment;
pub mod battery;
mod document;
pub mod evidence;

/// The form that `andon plan template` prints.
pub const TEMPLATE: &str = include_str!("template.md");

//! What a plan's text says: its parts, their grades, and the claims that it makes about the code.

pub mod assessment;
pub mod battery;
pub mod delivery;
pub mod document;
pub mod evidence;
pub mod grounding;
pub mod history;
pub mod sections;
mod terms;
pub mod tree;

/// The form that `andon plan template` prints.
pub const TEMPLATE: &str = include_str!("template.md");

/// In bytes. Real plans stay under 100 KB.
pub const LARGEST_PLAN: usize = 1024 * 1024;

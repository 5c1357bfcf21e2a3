//! What a plan's text says: its parts, their grades, and the claims that it makes about the code.

pub mod assessment;
pub mod battery;
pub mod document;
pub mod evidence;
pub mod sections;

/// The form that `andon plan template` prints.
pub const TEMPLATE: &str = include_str!("template.md");

/// In bytes. Real plans stay under 100 KB.
pub const LARGEST_PLAN: usize = 1024 * 1024;

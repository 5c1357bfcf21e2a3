//! Past sessions: their totals, and the expiry of their journals.

pub mod expiry;
mod totals;
mod trees;

pub use totals::Totals;
pub use trees::Trees;

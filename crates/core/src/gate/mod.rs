//! What a gate is, what it may look at, and what it reports. The gates are in a crate above.

mod context;
mod definition;
mod finding;

pub(crate) use context::Referee;
pub use context::{Context, Matter};
pub use definition::{Direction, Doc, Gate, Preset, Rule, Threshold, Watch};
pub use finding::{Applies, Finding, Force, Gap, Repeat};

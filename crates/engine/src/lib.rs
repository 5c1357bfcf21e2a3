//! The one step that hooks, commands and replays all take, and the two places where it can record.

mod in_memory;
mod journaled;
mod step;

pub use in_memory::InMemory;
pub use journaled::{handle, has_recorded, preview};
pub use step::{Delivery, Handled};

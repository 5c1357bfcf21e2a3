//! Lessons on disk.

mod index;
mod keep;
mod scan;
mod share;
mod sources;

pub use andon_core::memory::lesson::in_effect;
pub use index::Shelf;
pub use keep::{Kept, Writer, now};
pub use scan::{LessonFile, Stamp};
pub use sources::{All, Sources};

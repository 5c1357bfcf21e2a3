//! Lessons on disk.

mod index;
mod scan;
mod sources;

pub use andon_core::memory::lesson::in_effect;
pub use index::Shelf;
pub use scan::{LessonFile, Stamp};
pub use sources::{All, Sources};

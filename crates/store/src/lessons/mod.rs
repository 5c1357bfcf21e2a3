//! Lessons on disk.

mod scan;
mod sources;

pub use andon_core::memory::lesson::in_effect;
pub use scan::{LessonFile, Stamp};
pub use sources::{All, Sources};

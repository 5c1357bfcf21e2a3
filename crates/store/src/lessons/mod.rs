//! Lessons on disk.

pub mod import;
mod index;
mod keep;
pub mod lint;
mod scan;
mod share;
mod sources;

pub use andon_lessons::lesson::in_effect;
pub use index::Shelf;
pub use keep::{Kept, Writer, now};
pub use scan::LessonFile;
pub use sources::{All, Sources};

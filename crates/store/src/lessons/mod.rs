//! Lessons on disk.

pub mod import;
mod index;
mod keep;
pub mod lint;
mod scan;
mod share;
mod sources;

pub use index::Shelf;
pub use keep::{Kept, Writer, now};
use scan::LessonFile;
pub use sources::{Loaded, Sources};

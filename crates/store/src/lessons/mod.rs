//! Lessons on disk.

mod customary;
pub mod import;
mod index;
pub mod lint;
mod outcomes;
mod scan;
mod share;
mod sources;
mod writer;

pub use index::LessonIndex;
use scan::LessonFile;
pub use sources::{Loaded, Sources};
pub use writer::{Saved, Writer, now};

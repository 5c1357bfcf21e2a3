//! Files, folders, the clock and the git program, as the operating system gives them.

pub mod clock;
pub mod file;
pub(crate) mod git;
pub(crate) mod homes;
pub mod lines;
pub mod platform;

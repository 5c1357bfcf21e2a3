//! A project's own tasks, and the checks that its CI runs.
//!
//! Nothing is executed, and the disk is reached only through [`Files`], never outside the work tree.

mod data;
mod discover;
mod missing;
mod names;
mod project;
mod resolver;
mod runners;
mod template;

pub use discover::{Discovery, ProjectCheck, discover, is_source};
pub use missing::{MissingTask, defines_tasks, missing_tasks};
pub use project::Files;
pub use resolver::{Runs, resolve};

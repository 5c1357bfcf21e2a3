//! What andon reads and keeps on disk.
//!
//! `system` is at the bottom. `workspace` puts the other modules together, and `history` uses it.

mod bounds;
pub mod categories;
pub mod config;
pub mod history;
mod journal;
pub mod lessons;
pub mod loop_folder;
pub mod once;
mod plans;
pub mod redacted;
mod repo;
pub mod search;
mod system;
pub mod tree_file;
mod vault;
mod workspace;

pub use bounds::Bounds;
pub use journal::{Appender, Folded, Journal, Record, SessionId};
pub use plans::Plans;
pub use repo::{GitAccess, Repo};
pub use system::homes::{Homes, NoHome};
pub use system::{clock, file, lines, platform};
pub use workspace::Workspace;

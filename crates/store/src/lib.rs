//! What andon reads and keeps on disk.

pub mod categories;
pub mod config;
mod copies;
mod effects;
pub mod expiry;
pub mod file;
pub mod git;
mod homes;
mod journal;
pub mod lessons;
pub mod loop_folder;
pub mod once;
pub mod plans;
pub mod platform;
mod repo;
pub mod search;

pub mod totals;
pub mod trees;
mod vault;
mod workspace;

pub use homes::{Homes, NoHome};
pub use journal::{Appender, Folded, Journal, Record, SessionId};
pub use repo::Repo;
pub use workspace::Workspace;

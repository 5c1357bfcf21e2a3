//! What a shell command line runs, writes and searches.
//!
//! Nothing is executed, and the disk is seen only through a caller's `Lookup`. Where the line alone does not settle
//! something, the answer says so instead of guessing.

pub mod checks;
mod command;
mod container;
mod find;
mod git_discards;
mod git_lines;
mod git_step;
mod hunks;
pub mod listing;
mod options;
mod output;
mod powershell;
mod program;
mod read_only;
mod script;
pub mod search;
mod syntax;
mod walk;
mod writes;

use command::Certainty;
pub use command::{Command, Git, Join, Redirect, RedirectKind, Word};
pub use git_step::{GitAct, GitStep, Pathspec, Spec};
pub use hunks::Hunk;
pub use options::Options;
pub use script::{Place, Problem, Script};
pub use walk::{parse, parse_knowing, parse_powershell};
pub use writes::apply_patch::writes_of_patch;
pub use writes::{FileChanges, HiddenWrites, Write, WriteKind, writes_of_diff};

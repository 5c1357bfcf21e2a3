//! One account of each call: its targets, their text before and after, its git steps, the checks
//! it runs and andon's own subcommands. It is worked out once, and every fact is drawn from it.

mod aftermath;
mod call;
mod checks;
mod code_files;
mod disk;
mod edits;
mod git;
mod harmless;
mod listed;
mod notes;
mod own;
mod suspect;
mod targets;

pub(crate) use call::{Account, prompt_key};
pub(crate) use checks::{LineCheck, LineChecks};
pub(crate) use code_files::code_files;
pub(crate) use disk::{Disk, FileText, LARGEST_COMPARED};
pub(crate) use edits::AppliedEdit;
pub(crate) use git::{GitSteps, rewrites_tree};
pub(crate) use harmless::is_passive;
pub(crate) use own::{OwnCommand, Subcommand, asks_for_help};
pub(crate) use suspect::Suspect;
pub(crate) use targets::{Target, glob_text, is_authored};

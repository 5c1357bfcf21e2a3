//! What a shell command line runs, writes and searches.
//!
//! Nothing is executed and the disk is never consulted. Where the line alone does not settle
//! something, the answer says so instead of guessing.

mod check;
mod command;
mod find;
mod git_step;
mod options;
mod output;
mod read_only;
pub mod search;
mod syntax;

mod walk;
mod writes;

use std::fmt;
use std::path::Path;

pub use check::{Check, CheckKind};
pub use command::{Command, Git, Join, Redirect, RedirectKind, Word, normalise};
pub use git_step::{GitAct, GitStep, Pathspec, Spec};
pub use writes::{FileChanges, HiddenWrites, Write, WriteKind};

/// The longest line that is read, heredocs included.
const MAX_LINE: usize = 1 << 20;

/// Where a line starts running.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub cwd: &'a Path,
    pub home: Option<&'a Path>,
}

/// Everything that a command line runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// Every simple command in order. A substitution comes before the command that uses it.
    pub commands: Vec<Command>,
    /// Why `commands` may be incomplete.
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Syntax,
    TooLong,
    TooDeep,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Syntax => "the command is not valid Bash",
            Self::TooLong => "the command is too long to follow",
            Self::TooDeep => "the command is nested too deeply to follow",
        })
    }
}

/// Reads a Bash command line, in time and stack that are bounded whatever the input.
pub fn parse(line: &str, place: Place) -> Script {
    if line.len() > MAX_LINE {
        return Script { commands: Vec::new(), problem: Some(Problem::TooLong) };
    }
    walk::walk(line.trim_start_matches('\u{feff}'), place)
}

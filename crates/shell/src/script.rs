//! A command line once it has been read.

use std::fmt;
use std::path::Path;

use crate::Command;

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

//! A command line once it has been read.

use std::path::Path;

use crate::{Certainty, Command, Join};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("the command is not valid Bash")]
    Syntax,
    #[error("the command is too long to follow")]
    TooLong,
    #[error("the command is nested too deeply to follow")]
    TooDeep,
}

impl Script {
    /// A script of this command alone.
    pub fn of(command: &Command) -> Self {
        Self { commands: vec![command.clone()], problem: None }
    }

    /// Whether the line can succeed only if the command at `index` runs and succeeds.
    pub fn proves_success(&self, index: usize) -> bool {
        let Some((earlier, [command, later @ ..])) = self.commands.split_at_checked(index) else {
            return false;
        };
        let sets_pipefail = |it: &Command| it.program == "set" && it.has_arg("pipefail");
        let stages = later.iter().take_while(|next| next.join == Join::Pipe);
        let last = stages.last().filter(|_| earlier.iter().any(sets_pipefail)).unwrap_or(command);
        last.decides_status && !last.captured && self.surely_ran(index, true)
    }

    /// Whether the line's exit status proves that the command at `index` was started.
    pub fn surely_ran(&self, index: usize, succeeded: bool) -> bool {
        let Some((earlier, [command, ..])) = self.commands.split_at_checked(index) else {
            return false;
        };
        let may_end_the_line = |command: &Command| match command.program.as_str() {
            "exit" | "return" => true,
            // After `set -e`, any failure does.
            "set" => !succeeded,
            _ => false,
        };
        let needed = if succeeded { Certainty::OnSuccess } else { Certainty::Always };
        command.certainty <= needed && !earlier.iter().any(may_end_the_line)
    }
}

//! Decides which kind of program a command starts, and asks the part that knows it.

use andon_text::listed;

use super::{Check, Role, idle, interpreters, scripts, tools};
use crate::command::plain_name;
use crate::read_only::only_reads;
use crate::{Command, Script, Word};

/// How many interpreters and containers are followed, one inside another.
const MAX_DEPTH: usize = 4;
/// A longer script inside a container is not followed, as each command may hold another.
const MAX_INSIDE: usize = 32;

/// These run the project's own tasks, which only the project's files can explain.
const TASK_RUNNERS: &str = "npm, pnpm, yarn, make, just, task, mise, tox, nox, pre-commit, turbo,
    nx, lerna, composer, rake, hatch, poe";

impl Command {
    pub fn role(&self) -> Role {
        role_at(self, 0)
    }

    /// A check that has only this command's folder and packages.
    pub(super) fn blank_check(&self) -> Check {
        Check { cwd: self.cwd.clone(), packages: self.packages.clone(), ..Check::default() }
    }
}

/// Whether this is the name of a tool or an interpreter, and so hardly that of a project's task.
pub(crate) fn is_known_program(program: &str) -> bool {
    let name = plain_name(program);
    tools::knows(name) || interpreters::find(name).is_some()
}

/// The role of the command that `outer` starts with these words.
pub(super) fn role_of_words(outer: &Command, words: &[Word], depth: usize) -> Role {
    role_at(&outer.with_words(words), depth + 1)
}

fn role_at(command: &Command, depth: usize) -> Role {
    if depth > MAX_DEPTH || is_task_named_test(command) {
        return Role::Unknown;
    }
    if command.path.is_empty() || only_reads(command) {
        return Role::None;
    }
    let name = plain_name(&command.program);
    if let Some(script) = command.in_container() {
        return role_of_script(&script, depth + 1);
    }
    if scripts::is_own(command) && !is_known_program(name) && !listed(TASK_RUNNERS, name) {
        return scripts::read(command, &command.path, &command.args, None);
    }
    tools::read(command, name, &command.args)
        .or_else(|| interpreters::read(command, interpreters::find(name)?, depth))
        .unwrap_or_else(|| if idle::is_idle(command, name) { Role::None } else { Role::Unknown })
}

/// In `poetry run test` or `docker run app test`, the word is not the shell's builtin.
fn is_task_named_test(command: &Command) -> bool {
    let compares = |arg: &Word| {
        !arg.literal
            || listed("=, ==, !=", &arg.text)
            || arg.text.starts_with('-') && arg.text.len() <= 3 && arg.text != "-v"
    };
    command.path == "test" && !command.args.iter().any(compares)
}

fn role_of_script(script: &Script, depth: usize) -> Role {
    if script.problem.is_some() || script.commands.len() > MAX_INSIDE {
        return Role::Unknown;
    }
    let mut checks = Vec::new();
    for command in &script.commands {
        match role_at(command, depth) {
            Role::None => {}
            Role::Checks(found) => checks.extend(found),
            Role::Unknown => return Role::Unknown,
        }
    }
    Role::of(checks)
}

impl Role {
    pub(super) fn of(checks: Vec<Check>) -> Self {
        if checks.is_empty() { Self::None } else { Self::Checks(checks) }
    }
}

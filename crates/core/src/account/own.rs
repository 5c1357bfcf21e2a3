//! The commands of a line that are andon's own.

use andon_shell::{Command, Script};
use andon_text::listed;

use crate::commands::{LEFT_TO_HOOK, NOT_STORED};
use crate::input::Outcome;

/// The statuses of a wrong call of andon, and of a program that the shell cannot run or find.
const NOT_STARTED: [i32; 3] = [2, 126, 127];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subcommand {
    Allow,
    Hook,
    /// From an address.
    Install,
    Lesson,
    Reset,
    StorePlan,
    Uninstall,
}

pub(crate) struct OwnCommand {
    pub subcommand: Subcommand,
    /// Its place in the script.
    pub index: usize,
    /// The call has ended, and its status or its output proves that this command was started.
    pub has_run: bool,
}

pub(super) fn of(script: &Script, outcome: Option<&Outcome>) -> Vec<OwnCommand> {
    let has_run = |index, command: &Command| {
        // If its output was hidden, a later command's status says nothing of it.
        let is_heard = command.redirects.is_empty() || index + 1 == script.commands.len();
        outcome.is_some_and(|outcome| {
            let has_failed_to_start =
                is_heard && outcome.code.is_some_and(|code| NOT_STARTED.contains(&code));
            !outcome.refused
                && !has_failed_to_start
                && script.surely_ran(index, outcome.succeeded())
                || [LEFT_TO_HOOK, NOT_STORED].iter().any(|words| outcome.output.contains(words))
        })
    };
    let own = |(index, command)| {
        Some(OwnCommand {
            subcommand: subcommand(command)?,
            index,
            has_run: has_run(index, command),
        })
    };
    script.commands.iter().enumerate().filter_map(own).collect()
}

fn subcommand(command: &Command) -> Option<Subcommand> {
    if command.program != "andon" || asks_for_help(command) {
        return None;
    }
    let has_input = command.reads_pipe
        || command.stdin.is_some()
        || command.redirects.iter().any(|redirect| redirect.fd == 0);
    Some(match command.words()[1..] {
        ["allow", ..] => Subcommand::Allow,
        ["hook", ..] => Subcommand::Hook,
        // With no arguments, andon answers a hook's payload.
        [] if has_input => Subcommand::Hook,
        ["install", ref flags @ ..] if flags.iter().any(|it| it.starts_with("--from")) => {
            Subcommand::Install
        }
        ["lesson", ..] => Subcommand::Lesson,
        ["reset", ..] => Subcommand::Reset,
        ["plan", "store", ..] => Subcommand::StorePlan,
        ["uninstall", ..] => Subcommand::Uninstall,
        _ => return None,
    })
}

pub(crate) fn asks_for_help(command: &Command) -> bool {
    command.args.iter().any(|word| listed("--help, -h", &word.text))
}

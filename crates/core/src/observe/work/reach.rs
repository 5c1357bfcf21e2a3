//! What a call can do to the files that it does not name.

use andon_shell::Command;
use andon_text::listed;

use crate::account::{Account, is_passive, rewrites_tree};
use crate::input::Tool;
use crate::observe::Observer;
use crate::record::Reach;

pub(super) fn of(observer: &Observer, call: &Account) -> Reach {
    let Some(script) = call.script.as_ref().filter(|_| !call.is_read_only) else {
        return match call.given.tool {
            Tool::Alter(_) | Tool::Watch { .. } | Tool::Delegate => Reach::Anything,
            Tool::Added { command: Some(_), .. } => Reach::Anything,
            Tool::Added { .. } => Reach::Builds,
            _ => Reach::Nothing,
        };
    };
    let of_command = |(index, command): (usize, &Command)| {
        let is_aloof = command.git().is_some_and(|git| listed("push, fetch, tag", git.subcommand));
        if is_aloof || is_passive(command) {
            Reach::Nothing
        } else if command.git().is_some() || command.brings_commits() {
            // What `apply` and `revert` write is the agent's choice.
            let writes_anew = rewrites_tree(command) && !command.brings_commits();
            if writes_anew { Reach::Anything } else { Reach::Git }
        } else if call.only_checks(observer.disk, index) {
            Reach::Checks
        } else if call.only_builds(observer.disk, index) {
            Reach::Builds
        } else {
            Reach::Anything
        }
    };
    let is_vague = script.problem.is_some()
        || call.writes.iter().any(|write| write.glob) && !call.git.only_restores;
    let widest = script.commands.iter().enumerate().map(of_command).max().unwrap_or_default();
    if is_vague { Reach::Anything } else { widest }
}

//! What a call can do to the files that it does not name.

use andon_shell::Command;

use crate::account::{Account, is_passive, rewrites_tree};
use crate::observe::Observer;
use crate::record::Reach;

pub(super) fn of(observer: &Observer, call: &Account) -> Reach {
    let Some(script) = call.script.as_ref().filter(|_| !call.is_read_only) else {
        return if call.is_opaque() { Reach::Anything } else { Reach::Nothing };
    };
    let of_command = |(index, command): (usize, &Command)| {
        if command.git().is_some() || command.brings_commits() {
            // What `apply` and `revert` write is the agent's choice.
            let writes_anew = rewrites_tree(command) && !command.brings_commits();
            if writes_anew { Reach::Anything } else { Reach::Git }
        } else if call.only_checks(observer.disk, index) {
            Reach::Checks
        } else if is_passive(command) {
            Reach::Nothing
        } else {
            Reach::Anything
        }
    };
    let is_vague = script.problem.is_some()
        || call.writes.iter().any(|write| write.glob) && !call.git.only_restores;
    let widest = script.commands.iter().enumerate().map(of_command).max().unwrap_or_default();
    if is_vague { Reach::Anything } else { widest }
}

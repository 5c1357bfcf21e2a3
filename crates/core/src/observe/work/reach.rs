//! What a call can do to the files that it does not name.

use andon_shell::checks::CheckKind;
use andon_shell::{Command, Script};
use andon_text::Phrases;

use crate::account::{Account, LineCheck};
use crate::observe::Observer;
use crate::record::Reach;

/// Options and variables by which a test runner is told to rewrite what it expects.
static REWRITING: Phrases =
    Phrases::new("update, bless, regen, rewrite, overwrite, record, accept");

pub(super) fn of(observer: &Observer, call: &Account) -> Reach {
    let Some(script) = call.script.as_ref().filter(|_| !call.is_read_only) else {
        return if call.is_opaque() { Reach::Anything } else { Reach::Nothing };
    };
    let of_command = |(index, command): (usize, &Command)| {
        if command.git().is_some() || command.brings_commits() {
            // What `apply` and `revert` write is the agent's choice.
            let writes_anew = crate::account::rewrites_tree(command) && !command.brings_commits();
            if writes_anew { Reach::Anything } else { Reach::Git }
        } else if only_checks(observer, call, index) {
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

/// Whether it only reads, apart from where its output is sent.
pub(crate) fn is_passive(command: &Command) -> bool {
    let mut script = Script::of(command);
    script.commands.iter_mut().for_each(|command| command.redirects.clear());
    command.program.is_empty() || script.changes().read_only
}

/// Whether the command at `index` only runs checks that leave the code as it is.
pub(crate) fn only_checks(observer: &Observer, call: &Account, index: usize) -> bool {
    let (checks, Some(command)) = (call.checks(observer.disk), call.commands().get(index)) else {
        return false;
    };
    let only_looks = |check: &LineCheck| {
        let builds = matches!(check.scope.kind, CheckKind::Build | CheckKind::Other);
        !check.fixes && (!builds || check.is_implied)
    };
    let options = command.args.iter().map(|arg| &arg.text).filter(|text| text.starts_with('-'));
    let mut requests = options.chain(command.env.iter().map(|(name, _)| name));
    checks.at(index).next().is_some()
        && checks.at(index).all(only_looks)
        && !requests.any(|word| word == "-u" || REWRITING.occurs_in(&word.to_ascii_lowercase()))
}

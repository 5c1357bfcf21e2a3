//! What a command line has git do.

use andon_shell::search::is_scenery;
use andon_shell::{Command, GitStep, Script};
use andon_text::listed;

#[derive(Default)]
pub(crate) struct GitSteps {
    pub steps: Vec<GitStep>,
    /// Git may replace the text of files that the line does not name.
    pub rewrites_tree: bool,
    /// The line does nothing but put files back.
    pub only_restores: bool,
}

impl GitSteps {
    pub(super) fn of(script: &Script) -> Self {
        let restores = |command: &Command| {
            command.git().is_some_and(|git| listed("checkout, restore, stash", git.subcommand))
        };

        Self {
            steps: script.git_steps(),
            rewrites_tree: script.commands.iter().any(rewrites_tree),
            only_restores: script.commands.iter().any(restores)
                && script.commands.iter().all(|command| restores(command) || is_scenery(command)),
        }
    }
}

pub(crate) fn rewrites_tree(command: &Command) -> bool {
    let Some(git) = command.git() else { return false };
    // A new branch that starts here leaves every file as it is.
    let creates = git.args.iter().any(|word| listed("-b, -B, -c, -C, --create", &word.text));
    let operands = git.args.iter().filter(|word| !word.text.starts_with('-')).count();
    let stays = listed("checkout, switch", git.subcommand) && creates && operands == 1;
    !stays && Script::of(command).changes().hidden.is_some()
}

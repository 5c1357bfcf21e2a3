//! The commands of a line that leave the code as it is.

use andon_shell::checks::CheckKind;
use andon_shell::{Command, FileChanges, Script};
use andon_text::{Phrases, listed};

use super::{Account, Disk, LineCheck};

const INSTALLING: &str = "install, ci, sync, fetch, download";

/// Options and variables by which a test runner is told to rewrite what it expects.
static REWRITING: Phrases =
    Phrases::new("update, bless, regen, rewrite, overwrite, record, accept");

/// What it changes, apart from where its output is sent.
pub(super) fn own_changes(command: &Command) -> FileChanges {
    let mut script = Script::of(command);
    script.commands.iter_mut().for_each(|command| command.redirects.clear());
    script.changes()
}

/// Whether it only reads, apart from where its output is sent.
pub(crate) fn is_passive(command: &Command) -> bool {
    command.program.is_empty() || own_changes(command).read_only
}

impl Account<'_> {
    /// Whether the command at `index` only builds the project, or installs what it needs.
    pub(crate) fn only_builds(&self, disk: &Disk, index: usize) -> bool {
        let Some(command) = self.commands().get(index) else { return false };
        let mut checks = self.checks(disk).at(index).peekable();
        let builds = |check: &LineCheck| !check.fixes && check.scope.kind == CheckKind::Build;
        match checks.peek() {
            Some(_) => checks.all(builds),
            None => command.words().iter().skip(1).take(3).any(|verb| listed(INSTALLING, verb)),
        }
    }

    /// Whether the command at `index` only runs checks that leave the code as it is.
    pub(crate) fn only_checks(&self, disk: &Disk, index: usize) -> bool {
        let (checks, Some(command)) = (self.checks(disk), self.commands().get(index)) else {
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
}

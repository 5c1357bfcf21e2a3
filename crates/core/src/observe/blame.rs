//! Who has changed a guarded file while a call ran: git, the agent, or perhaps the user.

use andon_shell::Command;
use andon_shell::checks::CheckKind;
use andon_text::listed;

use super::Observer;
use super::work::{is_passive, only_checks};
use crate::account::{Account, LineCheck, rewrites_tree};
use crate::files;
use crate::ledger::WatchedCalls;
use crate::record::{Breach, Likelihood};
use crate::source::Language;
use crate::world::Inventory;

const MOST_SCRIPTS: usize = 4;
/// Each runner of tasks, with the files that hold their bodies.
const TASK_FILES: [(&str, &[&str]); 4] = [
    ("make", &["Makefile", "makefile"]),
    ("just", &["justfile", "Justfile"]),
    ("task", &["Taskfile.yml", "Taskfile.yaml"]),
    ("npm, pnpm, yarn, bun", &["package.json"]),
];

/// Accepts the new breaches that git has brought, and blames those that the ending call has made.
pub(super) fn settle(observer: &Observer, calls: &WatchedCalls, inventory: &mut dyn Inventory) {
    let Some(since) = calls.since(observer.input) else { return };
    let mut new = inventory.breaches();
    new.retain(|breach| breach.doubtful && breach.found >= since);
    if new.is_empty() {
        return;
    }
    let call = observer.call.filter(|call| call.outcome.is_some());
    let is_named = |breach: &Breach| call.is_some_and(|call| names(observer, call, &breach.path));
    let unnamed = new.iter().filter(|breach| !is_named(breach) && !files::is_outside(&breach.path));
    let unnamed: Vec<&str> = unnamed.map(|breach| breach.path.as_str()).collect();
    let brought = match (call, observer.world.git()) {
        (Some(call), _) if only_brings(call) => unnamed.iter().map(|&path| path.into()).collect(),
        (_, Some(git)) if !unnamed.is_empty() => {
            git.brought(&unnamed, since, calls.bring_commits())
        }
        _ => Vec::new(),
    };
    let suspect = call.map(|call| Suspect::of(observer, call));
    for breach in &new {
        if brought.contains(&breach.path) {
            inventory.accept(&breach.path);
        } else if is_named(breach) || suspect.as_ref().is_some_and(|it| it.wrote(&breach.path)) {
            inventory.blame(&breach.path);
        }
    }
}

fn names(observer: &Observer, call: &Account, path: &str) -> bool {
    let file = observer.disk.absolute(path);
    call.targets.iter().any(|target| target.path == file)
        || call.writes_covering(&file).next().is_some()
}

/// Whether all that the line can have done to files is to bring commits in.
fn only_brings(call: &Account) -> bool {
    let is_harmless = |command: &Command| {
        let fetches =
            command.git().is_some_and(|git| listed("fetch, push, branch", git.subcommand));
        command.brings_commits() || fetches || is_passive(command)
    };
    call.commands().iter().any(Command::brings_commits) && call.commands().iter().all(is_harmless)
}

/// What points at a call as the author of a change that it does not name.
#[derive(Default)]
struct Suspect {
    /// It is known to edit files, or runs code of the project's that cannot be read.
    may_write_anywhere: bool,
    /// The words of its commands that do more than check, and the text of their scripts.
    text: String,
}

impl Suspect {
    fn of(observer: &Observer, call: &Account) -> Self {
        let mut suspect = Self {
            may_write_anywhere: call.unnamed_writes == Likelihood::Surely
                || call.unnamed_writes == Likelihood::Maybe && !call.git.rewrites_tree,
            ..Self::default()
        };
        let mut reads = 0..MOST_SCRIPTS;
        for (index, command) in call.commands().iter().enumerate() {
            if is_passive(command) || command.brings_commits() || only_checks(observer, call, index)
            {
                continue;
            }
            let checks = call.checks(observer.disk).at(index);
            // A test runner that does more than check has been told to rewrite what it expects.
            let rewrites = |check: &LineCheck| check.fixes || check.scope.kind == CheckKind::Tests;
            suspect.may_write_anywhere |= rewrites_tree(command) || checks.clone().any(rewrites);
            suspect.add(command.words().into_iter().chain(command.stdin.as_deref()));
            let text = |name: &str| Some(observer.disk.text(command.resolve(name)?));
            if let Some(script) = script_of(command) {
                let script = reads.next().and_then(|_| text(script));
                let script = script.as_ref().and_then(|script| script.known());
                suspect.may_write_anywhere |= script.is_none_or(|text| text.contains('\0'));
                suspect.add(script);
            }
            let runner = TASK_FILES.iter().find(|(runners, _)| listed(runners, &command.program));
            let runs_task = checks.count() > 0
                || call.checks(observer.disk).unknown.iter().any(|(at, _)| *at == index);
            for name in runner.filter(|_| runs_task).iter().flat_map(|(_, names)| *names) {
                suspect.add(text(name).as_ref().and_then(|text| text.known()));
            }
        }
        suspect
    }

    fn add<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        texts.into_iter().for_each(|text| self.text.extend([text, "\n"]));
    }

    fn wrote(&self, path: &str) -> bool {
        // Of a file outside the work tree, only the nearest folder says anything.
        let parts = path.rsplit('/').take(if files::is_outside(path) { 2 } else { usize::MAX });
        let mut words = self.text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
        let stem = files::name(path).rsplit_once('.').map(|(stem, _)| stem);
        let ending = files::ending(path).map(|ending| format!(".{ending}"));
        let points_at_it = |word: &str| {
            !word.is_empty()
                && (parts.clone().chain(stem).any(|part| part == word)
                    || ending.as_deref() == Some(word))
        };
        // Nobody saves a lock file or a snapshot by hand.
        self.may_write_anywhere || files::is_generated(path) || words.any(points_at_it)
    }
}

/// The file of code that a command runs, if it is not an installed program.
fn script_of(command: &Command) -> Option<&str> {
    let is_code = |name: &&str| {
        Language::of(name).is_some()
            || files::ending(name).is_some_and(|it| listed("sh, bash, zsh, ps1, pl", it))
    };
    let operand =
        command.args.iter().map(|arg| arg.text.as_str()).find(|text| !text.starts_with('-'));
    let is_own = command.path.contains('/') && !command.path.contains("bin/");
    operand.filter(is_code).or(is_own.then_some(&command.path))
}

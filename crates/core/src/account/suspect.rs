//! What a call may have written without naming it, going by the scripts and tasks that it runs.

use andon_shell::Command;
use andon_shell::checks::CheckKind;
use andon_text::listed;

use super::{Account, Disk, LineCheck, is_passive, rewrites_tree};
use crate::files;
use crate::input::Tool;
use crate::record::Likelihood;
use crate::source::Language;

const MOST_SCRIPTS: usize = 4;
const PACKAGE_MANAGERS: &str = "npm, pnpm, yarn, bun";
/// Each runner of tasks, with the files that hold their bodies.
const TASK_FILES: [(&str, &[&str]); 4] = [
    ("make", &["Makefile", "makefile"]),
    ("just", &["justfile", "Justfile"]),
    ("task", &["Taskfile.yml", "Taskfile.yaml"]),
    (PACKAGE_MANAGERS, &["package.json"]),
];

impl Account<'_> {
    /// Whether it runs code of the project's or the agent's that may edit files unannounced.
    pub(crate) fn runs_script(&self, disk: &Disk) -> bool {
        if !self.is_acting_command() || self.git.rewrites_tree {
            return matches!(self.given.tool, Tool::Alter(_));
        }
        let is_script = |(index, command): (usize, &Command)| {
            let runs_task = !self.task_files(disk, index, command).is_empty();
            // What a build, a formatter or a test run writes is not the agent's own text.
            let is_known = |check: &LineCheck| check.fixes || check.scope.kind != CheckKind::Other;
            (script_of(command).is_some() || runs_task)
                && !is_passive(command)
                && !self.checks(disk).at(index).any(is_known)
        };
        self.unnamed_writes != Likelihood::No || self.commands().iter().enumerate().any(is_script)
    }

    /// Where the body of the task that a command runs may be.
    fn task_files(&self, disk: &Disk, index: usize, command: &Command) -> &'static [&'static str] {
        let runner = TASK_FILES.iter().find(|(runners, _)| listed(runners, &command.program));
        // A package manager has work of its own, too.
        let runs_task = || {
            let checks = self.checks(disk);
            !listed(PACKAGE_MANAGERS, &command.program)
                || command.words().contains(&"run")
                || checks.at(index).next().is_some()
                || checks.unknown.iter().any(|(at, _)| *at == index)
        };
        runner.filter(|_| runs_task()).map_or(&[], |(_, names)| names)
    }
}

/// What points at a call as the author of a change that it does not name.
#[derive(Default)]
pub(crate) struct Suspect {
    /// It is known to edit files, or runs code of the project's that cannot be read.
    may_write_anywhere: bool,
    /// The words of its commands that do more than check, and the text of their scripts.
    text: String,
}

impl Suspect {
    pub(crate) fn of(disk: &Disk, call: &Account) -> Self {
        let mut suspect = Self {
            may_write_anywhere: matches!(call.given.tool, Tool::Alter(_))
                || call.unnamed_writes == Likelihood::Surely
                || call.unnamed_writes == Likelihood::Maybe && !call.git.rewrites_tree,
            ..Self::default()
        };
        let mut reads = 0..MOST_SCRIPTS;
        for (index, command) in call.commands().iter().enumerate() {
            if is_passive(command) || command.brings_commits() || call.only_checks(disk, index) {
                continue;
            }
            let mut checks = call.checks(disk).at(index);
            // A test runner that does more than check has been told to rewrite what it expects.
            let rewrites = |check: &LineCheck| check.fixes || check.scope.kind == CheckKind::Tests;
            suspect.may_write_anywhere |= rewrites_tree(command) || checks.any(rewrites);
            suspect.add(command.words().into_iter().chain(command.stdin.as_deref()));
            let text = |name: &str| Some(disk.text(command.resolve(name)?));
            if let Some(script) = script_of(command) {
                let script = reads.next().and_then(|_| text(script));
                let script = script.as_ref().and_then(|script| script.known());
                suspect.may_write_anywhere |= script.is_none_or(|text| text.contains('\0'));
                suspect.add(script);
            }
            for name in call.task_files(disk, index, command) {
                suspect.add(text(name).as_ref().and_then(|text| text.known()));
            }
        }
        suspect
    }

    fn add<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        texts.into_iter().for_each(|text| self.text.extend([text, "\n"]));
    }

    /// The words that could be the names of files or folders.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        let words = self.text.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c));
        words.map(|word| word.trim_start_matches("./").trim_end_matches('/'))
    }

    pub(crate) fn wrote(&self, path: &str) -> bool {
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

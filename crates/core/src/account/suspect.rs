//! What a call may have written without naming it, going by the scripts and tasks that it runs.

use std::path::Path;

use andon_shell::checks::CheckKind;
use andon_shell::{Command, Place};
use andon_text::{Phrases, listed};

use super::{Account, Disk, LineCheck, is_passive, rewrites_tree};
use crate::files;
use crate::input::Tool;
use crate::record::Likelihood;
use crate::source::Language;

const MOST_SCRIPTS: usize = 4;
const PACKAGE_MANAGERS: &str = "npm, pnpm, yarn, bun";
/// Parts of the names by which programs, in any language, change files or start other programs.
static WRITING: Phrases = Phrases::new(
    "write, 'w, \"w, 'a', \"a\", 'r+, \"r+, save, dump, unlink, remove, delete, rm, rename, replace,
    move, copy, truncate, inplace, put_contents, subprocess, system, exec, spawn, popen",
);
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
    /// It runs a formatter or the like, which makes no new file.
    fixes: bool,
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
            let is_routine = call.only_checks(disk, index) || call.only_builds(disk, index);
            if is_passive(command) || command.brings_commits() || is_routine {
                continue;
            }
            let mut checks = call.checks(disk).at(index);
            suspect.fixes |= checks.clone().any(|check| check.fixes);
            // A test runner that does more than check has been told to rewrite what it expects.
            let rewrites = |check: &LineCheck| check.scope.kind == CheckKind::Tests;
            suspect.may_write_anywhere |= rewrites_tree(command) || checks.any(rewrites);
            let text = |name: &str| Some(disk.text(command.resolve(name)?));
            let script = script_of(command);
            let words = command.words().into_iter().chain(command.stdin.as_deref());
            let words = words.filter(|word| script.as_deref() != Some(word));
            if let Some(name) = &script {
                let code = reads.next().and_then(|_| text(name));
                match code.as_ref().and_then(|code| code.known()).filter(|it| !it.contains('\0')) {
                    Some(code) if only_reads(name, code) => continue,
                    Some(code) => suspect.add([code]),
                    None => suspect.may_write_anywhere |= !command.has_arg("-m"),
                }
            }
            suspect.add(words);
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

    /// Whether it has created the file. Beside a new one, the name of a folder proves too little.
    pub(crate) fn made(&self, path: &str) -> bool {
        let is_named = self.paths().any(|word| files::name(word) == files::name(path));
        self.may_write_anywhere && !self.fixes || files::is_generated(path) || is_named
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
        self.may_write_anywhere
            || self.fixes
            || files::is_generated(path)
            || words.any(points_at_it)
    }
}

/// Whether a script has no way of changing a file: it neither writes nor starts a program.
fn only_reads(name: &str, code: &str) -> bool {
    match Language::of(name) {
        _ if name.ends_with(".ps1") => false,
        None | Some(Language::Shell) => {
            andon_shell::parse(code, Place { cwd: Path::new("/"), home: None }).changes().read_only
        }
        Some(_) => !WRITING.occurs_in(&code.to_ascii_lowercase()),
    }
}

/// The file of code that a command runs, if it is not an installed program.
fn script_of(command: &Command) -> Option<String> {
    let words = command.words();
    let module = words.windows(2).find(|pair| pair[0] == "-m").map(|pair| pair[1]);
    if let Some(module) = module.filter(|_| command.program.starts_with("python")) {
        return module.contains('.').then(|| format!("{}.py", module.replace('.', "/")));
    }
    let is_code = |name: &&str| {
        Language::of(name).is_some()
            || files::ending(name).is_some_and(|it| listed("sh, bash, zsh, ps1, pl", it))
    };
    let operand =
        command.args.iter().map(|arg| arg.text.as_str()).find(|text| !text.starts_with('-'));
    let is_own = command.path.contains('/') && !command.path.contains("bin/");
    operand.filter(is_code).or(is_own.then_some(&command.path)).map(str::to_owned)
}

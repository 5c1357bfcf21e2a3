//! The checks that a command line runs, seen through the project's tasks.

use std::path::Path;

use andon_project::Files;
use andon_shell::checks::{Check, CheckKind, Stack};
use andon_shell::{Command, Script};
use andon_text::{Fingerprint, REDACTED, excerpt, listed, redact, shell_word};

use super::Disk;
use crate::files;
use crate::record::{CheckScope, UnknownRun};

const MOST_CHECKS: usize = 12;
const MOST_SELECTORS: usize = 12;
/// In bytes.
const LARGEST_MANIFEST: usize = 1024 * 1024;
/// What projects call the task, script or tool that runs all their checks.
const ALL_CHECKS: &str = "check, checks, verify, validate, ci, qa, precommit, prepush,
    preflight, act, tox, nox";

#[derive(Default)]
pub(crate) struct LineChecks {
    pub known: Vec<LineCheck>,
    /// The commands that could run any check, by their place in the script.
    pub unknown: Vec<(usize, UnknownRun)>,
}

pub(crate) struct LineCheck {
    /// The place in the script of the command that runs it.
    pub index: usize,
    pub scope: CheckScope,
    /// It is only the compiling that the check before it has to do.
    pub is_implied: bool,
    pub fixes: bool,
}

impl LineChecks {
    pub(crate) fn of(line: &str, script: &Script, disk: &Disk) -> Self {
        let mut checks = Self::default();
        for (index, command) in script.commands.iter().enumerate() {
            if checks.known.len() >= MOST_CHECKS {
                checks.unknown.push((index, UnknownRun::Program));
                break;
            }
            let runs = andon_project::resolve(command, disk.world.root(), disk);
            let is_script = |check: &Check| check.kind == CheckKind::Other && check.tool.is_none();
            let is_opaque = runs.has_unknown || runs.checks.iter().any(is_script);
            if is_opaque && listed("pre-commit, prek, lefthook", &command.program) {
                checks.unknown.push((index, UnknownRun::Hooks));
            } else if is_opaque && names_all_checks(command, &runs.checks) {
                checks.unknown.push((index, UnknownRun::Task));
            } else if runs.has_unknown
                || (is_opaque && is_shell_script(command))
                || builds_image(command)
            {
                checks.unknown.push((index, UnknownRun::Program));
            }
            if runs.checks.is_empty() {
                continue;
            }
            let (typed, mut before) = (disk.as_typed(line, command), None);
            for check in runs.checks.iter().take(MOST_CHECKS) {
                let mut scope = disk.scope(&without_secrets(check, line), typed.clone());
                // A task that only starts a script is no more of a check than that script is.
                if runs.checks.len() == 1 && is_script(check) && !check.paths.is_empty() {
                    scope.task.take_if(|task| {
                        !task.split([':', '-', '_']).any(|it| listed(ALL_CHECKS, it))
                    });
                }
                let is_implied = before.replace(check).is_some_and(|main| implies(main, check));
                checks.known.push(LineCheck { index, scope, is_implied, fixes: check.fixes });
            }
        }
        checks
    }

    pub(crate) fn at(&self, index: usize) -> impl Iterator<Item = &LineCheck> + Clone {
        self.known.iter().filter(move |check| check.index == index)
    }
}

/// A word that is taken out of its line loses what showed it to be a secret, as in
/// `pytest --password x`.
fn without_secrets(check: &Check, line: &str) -> Check {
    let (mut check, safe) = (check.clone(), redact(line));
    // A script's words are kept only as a fingerprint.
    if safe.contains(REDACTED) && (check.kind != CheckKind::Other || check.tool.is_some()) {
        let lists = [&mut check.packages, &mut check.paths, &mut check.filters, &mut check.extras];
        for word in lists.into_iter().flat_map(|words| words.iter_mut().take(MOST_SELECTORS)) {
            let value = word.rsplit([' ', '=']).next().unwrap_or_default();
            if line.contains(value) && !safe.contains(value) {
                *word = word.replace(value, REDACTED);
            }
        }
    }
    check
}

fn implies(main: &Check, next: &Check) -> bool {
    let is_one_tool = main.tool == next.tool || main.stack != Some(Stack::JavaScript);
    next.kind == CheckKind::Build
        && main.kind != CheckKind::Build
        && next.tool.is_some()
        && is_one_tool
        && (main.stack, &main.task) == (next.stack, &next.task)
}

/// Whether the program, script or task is so named. Some tool's own `validate` does not count.
fn names_all_checks(command: &Command, checks: &[Check]) -> bool {
    if let Some(inner) = command.in_container() {
        return inner.commands.iter().any(|command| names_all_checks(command, checks));
    }
    let script = command.args.first().filter(|_| listed("sh, bash, zsh", &command.program));
    let tasks = checks.iter().filter(|check| check.tool.is_none()).flat_map(|check| &check.task);
    let names = [&command.program].into_iter().chain(script.map(|word| &word.text)).chain(tasks);
    names.map(|name| files::name(name)).filter(|name| !is_interpreted(name)).any(|name| {
        let stem = name.split('.').next().unwrap_or(name);
        let parts = || stem.split([':', '-', '_']);
        listed("pre-commit, pre-push", stem)
            || parts().any(|part| listed(ALL_CHECKS, part))
                && parts().all(|part| listed(ALL_CHECKS, part) || listed("run, all", part))
    })
}

/// An image's recipe may compile and test the project.
fn builds_image(command: &Command) -> bool {
    listed("docker, podman", &command.program)
        && command.args.iter().take(2).any(|arg| arg.text == "build")
}

/// A shell script is mostly other commands, so it could hold any check.
fn is_shell_script(command: &Command) -> bool {
    listed("sh, bash, zsh", &command.program)
        || (command.path.contains('/') && !is_interpreted(&command.program))
}

fn is_interpreted(name: &str) -> bool {
    files::ending(name).is_some_and(|ending| !listed("sh, bash, ps1, bat, cmd", ending))
}

impl Files for Disk<'_> {
    fn read(&self, path: &Path) -> Option<String> {
        let text = self.world.read(path, LARGEST_MANIFEST).ok()?;
        // A cloned repository must not have andon read, and then quote, a file of the user's.
        let root = self.world.follow_links(self.world.root());
        self.world.follow_links(path).starts_with(root).then_some(text)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.world.list(folder)
    }
}

impl Disk<'_> {
    /// A check's scope in this work tree.
    pub(crate) fn scope(&self, check: &Check, command: String) -> CheckScope {
        let cwd = check.cwd.as_deref().unwrap_or(self.cwd);
        let short = |words: &[String]| {
            words.iter().take(MOST_SELECTORS).map(|word| excerpt(word, 120)).collect()
        };
        let is_script = check.kind == CheckKind::Other && check.tool.is_none();
        let mut paths: Vec<String> = short(&check.paths);
        for path in paths.iter_mut().take(if is_script { 1 } else { usize::MAX }) {
            *path = self.place(&cwd.join(&*path));
        }
        // A script's words only tell one run from another, and may be secrets.
        if is_script && paths.len() > 1 {
            let words = check.paths[1..].iter().fold(Fingerprint::default(), Fingerprint::and);
            paths.splice(1.., [words.to_string()]);
        }
        let mut folder = self.place(cwd);
        // A check that is pointed here from another work tree reads this one.
        if self.world.left_tree().is_some()
            && files::is_outside(&folder)
            && paths.first().is_some_and(|path| !is_script && !files::is_outside(path))
        {
            folder.clear();
        }
        if paths.contains(&folder) {
            paths.clear();
        }
        CheckScope {
            command,
            tree: self.tree(),
            kind: check.kind,
            tool: check.tool.clone(),
            stack: check.stack,
            task: check.task.as_ref().map(|task| excerpt(task, 80)),
            folder,
            packages: short(&check.packages),
            paths,
            filters: short(&check.filters),
            extras: short(&check.extras),
            end_to_end: check.end_to_end,
            runner: None,
        }
    }

    /// As [`Self::relative`], but the top of the work tree is empty.
    pub(crate) fn place(&self, path: &Path) -> String {
        Some(self.relative(path)).filter(|name| name != ".").unwrap_or_default()
    }

    /// One command of a line, as it would be typed at the top of the work tree, with its wrappers
    /// and without its redirects.
    pub(crate) fn as_typed(&self, line: &str, command: &Command) -> String {
        let is_it = |part: &&str| {
            part.split_whitespace().any(|word| word.trim_matches(['(', ')']) == command.path)
                && command.args.iter().all(|arg| part.contains(&arg.text))
                && part.matches(['"', '\'']).count().is_multiple_of(2)
        };
        let mut parts = line.split(['\n', ';', '|']).flat_map(|part| part.split("&&"));
        let is_kept = |word: &&str| !word.trim_start_matches(['1', '2', '&']).starts_with('>');
        let text = match parts.find(is_it).map(|part| part.trim_matches([' ', '(', ')', '&'])) {
            Some(part) => part.split_whitespace().take_while(is_kept).collect::<Vec<_>>().join(" "),
            None => {
                let args = command.args.iter().map(|arg| shell_word(&arg.text));
                [command.path.clone()].into_iter().chain(args).collect::<Vec<_>>().join(" ")
            }
        };
        // A wrapper's own option may be what chose the folder.
        let folder = command.cwd.as_deref().map(|cwd| self.place(cwd)).unwrap_or_default();
        let is_named =
            !command.wrappers.is_empty() && text.split([' ', '=']).any(|it| it == folder);
        let text = match folder.is_empty() || is_named {
            true => text,
            false => format!("cd {} && {text}", shell_word(&folder)),
        };
        excerpt(&text, 160)
    }
}

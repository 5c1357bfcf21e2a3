//! The task runners, one file each, and the choice between them.

mod call;
mod composer;
mod concurrent;
mod deno;
pub(crate) mod just;
pub(crate) mod make;
pub(crate) mod mise;
mod monorepo;
mod named;
pub(crate) mod npm;
pub(crate) mod pre_commit;
pub(crate) mod script;
pub(crate) mod taskfile;
pub(crate) mod tox;
mod workspace;

use std::path::{Path, PathBuf};

use andon_shell::{Command, Word};
use andon_text::paths::{self};

pub(crate) use call::Call;

use crate::resolver::Resolver;

type Runner = fn(&mut Resolver, &Command);

pub(crate) fn run(resolver: &mut Resolver, command: &Command) {
    if let Some(moved) = workspace::relocated(resolver.project, command) {
        return moved.iter().for_each(|command| resolver.command(command));
    }
    match runner(&command.program) {
        Some(_) if asks_for_help(command) => {}
        Some(runner) => runner(resolver, command),
        None if named::is_wrapped_task(command) => named::wrapped(resolver, command),
        None => script::run(resolver, command),
    }
}

fn runner(program: &str) -> Option<Runner> {
    Some(match program {
        "npm" | "pnpm" | "yarn" | "bun" => npm::run,
        "node" => npm::node,
        "npm-run-all" | "npm-run-all2" | "run-s" | "run-p" => concurrent::run_all,
        "concurrently" | "conc" => concurrent::concurrently,
        "turbo" => monorepo::turbo,
        "nx" => monorepo::nx,
        "lerna" => monorepo::lerna,
        "deno" => deno::run,
        "composer" | "composer.phar" => composer::run,
        "make" | "gmake" => make::run,
        "just" => just::run,
        "mise" => mise::run,
        "task" | "go-task" => taskfile::run,
        "tox" => tox::run,
        "pre-commit" | "prek" => pre_commit::run,
        "cargo" => named::cargo,
        "python" | "python3" => python_module,
        "nox" => named::nox,
        "hatch" => named::hatch,
        "rake" | "poe" | "pdm" | "invoke" | "inv" | "mage" | "gulp" | "grunt" => named::run,
        _ => return None,
    })
}

fn asks_for_help(command: &Command) -> bool {
    matches!(command.words()[1..], ["--version" | "--help" | "-h"])
}

/// `python -m tox` is `tox`.
fn python_module(resolver: &mut Resolver, command: &Command) {
    match command.words()[1..] {
        ["-m", "tox" | "nox" | "hatch" | "invoke", ..] => {
            resolver.command(&command.with_words(&command.args[1..]));
        }
        ["-m", "pre_commit", ..] => {
            pre_commit::run(resolver, &command.with_words(&command.args[1..]));
        }
        _ => resolver.role(command.role()),
    }
}

/// The folder that a runner works in, given the value of its option for that.
fn folder(command: &Command, option: Option<&Word>) -> Option<PathBuf> {
    match option {
        Some(word) => command.resolve(&word.text).filter(|_| word.literal),
        None => command.cwd.clone(),
    }
}

/// Where a task runs that names a folder of its own.
fn inside(base: &Path, folder: Option<&str>) -> Option<PathBuf> {
    let folder = folder.unwrap_or_default();
    (!folder.contains('$')).then(|| paths::resolve(base, folder))
}

/// The words before `--`, and those after it.
fn split_at_separator(args: &[Word]) -> (&[Word], &[Word]) {
    match args.iter().position(|word| word.text == "--") {
        Some(at) => (&args[..at], &args[at + 1..]),
        None => (args, &[]),
    }
}

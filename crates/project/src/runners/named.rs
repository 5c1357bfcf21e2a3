//! Runners whose tasks are programs, and so are known by name alone.

use andon_shell::checks::{Role, Stack};
use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::{Call, split_at_separator};
use crate::names::{self, Meaning};
use crate::resolver::Resolver;

const PDM_BUILT_IN: &str = "add, remove, lock, export, list, show, info, use, venv, config, cache";

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let stack = match command.program.as_str() {
        "rake" => Stack::Ruby,
        "mage" => Stack::Go,
        "gulp" | "grunt" => Stack::JavaScript,
        _ => Stack::Python,
    };
    let call = Call::new("named", Some(stack), command.cwd.clone());
    if stack == Stack::Python {
        let (_, rest) = Options::leading(&command.args, "-C, --root, -p, --project");
        if let Some((name, args)) = rest.split_first()
            && !listed(PDM_BUILT_IN, &name.text)
        {
            resolver.by_name(&call.of(&name.text, args));
        }
        return;
    }
    let options = Options::read(&command.args, "-f, --rakefile, -C, -r, -I");
    if options.has("-T, --tasks, -l, -n, --dry-run, -P") {
        return;
    }
    let operands = options.operands.iter().copied().cloned();
    let (settings, tasks): (Vec<Word>, Vec<Word>) =
        operands.partition(|word| word.text.contains('='));
    match tasks.as_slice() {
        // By custom, a Rakefile's default task runs the tests.
        [] if stack == Stack::Ruby => resolver.by_name(&call.of("test", &settings)),
        [] => resolver.unknown(),
        _ => tasks.iter().for_each(|task| resolver.by_name(&call.of(&task.text, &settings))),
    }
}

fn python(command: &Command) -> Call {
    Call::new("named", Some(Stack::Python), command.cwd.clone())
}

pub(super) fn nox(resolver: &mut Resolver, command: &Command) {
    let (own, args) = split_at_separator(&command.args);
    let valued = "-p, --python, --force-python, -f, --noxfile, -k, --default-venv-backend";
    let options = Options::read(own, valued);
    if options.has("-l, --list, --list-sessions, --install-only") {
        return;
    }
    // `-s` takes any number of names, so every operand is one.
    let mut sessions = options.words();
    sessions.extend(options.values("--session, --sessions").map(|word| word.text.as_str()));
    if sessions.is_empty() {
        sessions.push("tests");
        resolver.unknown();
    }
    sessions.iter().for_each(|name| resolver.by_name(&python(command).of(name, args)));
}

pub(super) fn hatch(resolver: &mut Resolver, command: &Command) {
    let (_, rest) = Options::leading(&command.args, "-e, --env, -p, --project");
    let Some((first, rest)) = rest.split_first() else { return };
    if listed("test, fmt, build", &first.text) {
        return resolver.by_name(&python(command).of(&first.text, rest));
    }
    let rest = &rest[rest.iter().take_while(|word| word.text.starts_with(['+', '-'])).count()..];
    let Some((name, args)) = rest.split_first().filter(|_| first.text == "run") else { return };
    // What follows the environment's name is a script or a program.
    let program = Word::plain(name.text.rsplit(':').next().unwrap_or_default());
    let program = command.with_words(&[&[program], args].concat());
    match program.role() {
        role @ Role::Checks(_) => resolver.role(role),
        _ => resolver.by_name(&python(command).of(&name.text, args)),
    }
}

/// `pdm run lint` reads as a wrapper around a program, where `lint` is one of the project's scripts.
pub(super) fn is_wrapped_task(command: &Command) -> bool {
    command.wrappers.last().is_some_and(|wrapper| listed("pdm, pipenv, rye", wrapper))
        && names::meaning(&command.path) != Meaning::Unknown
        && !matches!(command.role(), Role::Checks(_))
}

pub(super) fn wrapped(resolver: &mut Resolver, command: &Command) {
    resolver.by_name(&python(command).of(&command.path, &command.args));
}

/// `cargo xtask`, `cargo make`, and the aliases in `.cargo/config.toml`.
pub(super) fn cargo(resolver: &mut Resolver, command: &Command) {
    let toolchain = command.args.iter().take_while(|word| word.text.starts_with('+')).count();
    let (_, rest) = Options::leading(&command.args[toolchain..], "--config, -Z, --color");
    let call = Call::new("cargo", Some(Stack::Rust), command.cwd.clone());
    match (rest, command.role()) {
        ([runner, rest @ ..], _) if listed("xtask, make", &runner.text) => {
            match Options::leading(rest, "-p, --profile, --makefile, -e, --env").1 {
                [name, args @ ..] => resolver.by_name(&call.of(&name.text, args)),
                [] => resolver.unknown(),
            }
        }
        ([name, args @ ..], Role::Unknown) => alias(resolver, command, &call.of(&name.text, args)),
        (_, role) => resolver.role(role),
    }
}

fn alias(resolver: &mut Resolver, command: &Command, call: &Call) {
    let found = resolver.project.nearest(call.cwd.as_deref(), &[".cargo/config.toml"]);
    let config = found.map(|(_, file)| resolver.project.data(&file)).unwrap_or_default();
    let alias = config["alias"][&call.name].texts().flat_map(str::split_whitespace);
    let mut words: Vec<Word> = ["cargo"].into_iter().chain(alias).map(Word::plain).collect();
    if words.len() == 1 {
        return resolver.by_name(call);
    }
    words.extend_from_slice(&call.args);
    resolver.task(call, |resolver| resolver.command(&command.with_words(&words)));
}

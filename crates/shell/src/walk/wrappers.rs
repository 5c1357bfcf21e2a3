//! Programs whose whole job is to start another.

use andon_text::listed;
use andon_text::paths::System;

use crate::checks::is_known_program;
use crate::command::{enter, plain_name};
use crate::options::Options;
use crate::program::known_name;
use crate::syntax::is_name;
use crate::{Command, Word};

const MAX_WRAPPERS: usize = 16;

/// Names in the notation of [`listed`].
type Names = &'static str;

struct Wrapper {
    programs: Names,
    /// The subcommands that make it a wrapper; empty if it always is one.
    subcommands: Names,
    /// Options that take a value, besides those in `folder`.
    valued: Names,
    /// Options whose value is the folder to run in.
    folder: Names,
    /// Options and subcommands with which it starts nothing, or nothing that its operands name.
    inert: Names,
    /// Operands of its own before the command.
    operands: usize,
    /// Options whose value is a package of the workspace to run in.
    packages: Names,
    /// Its own words run up to a `--`.
    separated: bool,
    /// It also runs the project's tasks, so only a well-known program is taken for a program.
    has_tasks: bool,
}

const fn wrapper(programs: Names, subcommands: Names, valued: Names) -> Wrapper {
    Wrapper {
        programs,
        subcommands,
        valued,
        folder: "",
        inert: "",
        operands: 0,
        packages: "",
        separated: false,
        has_tasks: false,
    }
}

const UV_VALUED: &str = "--directory, --project, --with, --with-editable, --with-requirements,
    --python, -p, --extra, --group, --no-group, --only-group, --package, --env-file, --from,
    --index, --index-url, --cache-dir, -w";

static WRAPPERS: &[Wrapper] = &[
    wrapper("nohup, builtin, setsid, chronic, unbuffer, busybox, cross-env, winpty", "", ""),
    wrapper("noglob, nocorrect, -, arch", "", ""),
    Wrapper { operands: 1, ..wrapper("repeat", "", "") },
    wrapper("sandbox-exec", "", "-f, -p, -n, -D"),
    wrapper("taskpolicy", "", "-c, -d, -g, -t, -l"),
    Wrapper { operands: 1, inert: "-c, --command", ..wrapper("script, flock", "", "-t, -w, -E") },
    Wrapper { inert: ":::", ..wrapper("parallel", "", "-j, --jobs, -n, -I, -d") },
    wrapper("exec", "", "-a"),
    wrapper("time", "", "-f, --format, -o, --output"),
    wrapper("nice", "", "-n, --adjustment"),
    wrapper("ionice", "", "-c, -n, --class, --classdata"),
    wrapper("stdbuf", "", "-i, -o, -e, --input, --output, --error"),
    wrapper("caffeinate", "", "-t, -w"),
    wrapper("xvfb-run", "", "-s, --server-args, -n, --server-num, -e, -f"),
    wrapper("xargs", "", XARGS_VALUED),
    Wrapper { inert: "-v, -V", ..wrapper("command", "", "") },
    Wrapper {
        folder: "-C, --chdir",
        inert: "-S, --split-string",
        ..wrapper("env", "", "-u, --unset, -S")
    },
    Wrapper {
        folder: "-D, --chdir",
        inert: "-l, --list, -e, --edit, -v",
        ..wrapper("sudo, doas", "", "-u, --user, -g, --group, -p, --prompt, -C, -h, -T")
    },
    Wrapper { operands: 1, ..wrapper("timeout, gtimeout", "", "-s, --signal, -k, --kill-after") },
    Wrapper {
        inert: "-c, --call",
        packages: "-w, --workspace",
        ..wrapper("npx, bunx, pnpx", "", "-p, --package")
    },
    Wrapper { folder: "--directory", ..wrapper("uv", "run", UV_VALUED) },
    wrapper("uvx", "", UV_VALUED),
    Wrapper { folder: "-C, --directory", ..wrapper("poetry", "run", "-P, --project") },
    wrapper("pipenv, pdm, pipx, rye", "run", "--spec"),
    Wrapper { has_tasks: true, ..wrapper("hatch, pixi", "run", "-e, --env, --environment") },
    Wrapper {
        folder: "--cwd",
        ..wrapper("conda, mamba, micromamba", "run", "-n, --name, -p, --prefix")
    },
    Wrapper {
        folder: "-C, --dir",
        packages: "-F, --filter",
        ..wrapper("pnpm", "exec, dlx", "--package")
    },
    Wrapper {
        inert: "-c, --call",
        packages: "-w, --workspace",
        ..wrapper("npm", "exec, x", "--package, --prefix")
    },
    Wrapper { folder: "--cwd", ..wrapper("yarn", "exec, dlx", "-p, --package") },
    wrapper("bun", "x", "-p, --package"),
    wrapper("bundle, rbenv, pyenv, asdf", "exec", ""),
    Wrapper { operands: 1, ..wrapper("rustup", "run", "") },
    Wrapper { operands: 1, ..wrapper("direnv", "exec", "") },
    Wrapper { separated: true, ..wrapper("mise", "exec, x", "") },
    Wrapper { separated: true, ..wrapper("doppler, op, infisical, dotenvx", "run", "") },
    Wrapper { separated: true, ..wrapper("aws-vault", "exec", "") },
    wrapper("dotenv", "run", "-f, --file"),
    Wrapper { inert: "-p, list, get, set, unset", ..wrapper("dotenv", "", "-e, -f, -v, -c") },
    wrapper("env-cmd", "", "-f, --file, -e, --environments, -r, --rc-file"),
    Wrapper { folder: "-d, --working-dir", ..wrapper("composer", "exec", "") },
    Wrapper {
        inert: "enable, disable, prepare, install, use, up, pack",
        ..wrapper("corepack", "", "")
    },
    Wrapper { inert: "-f, --find", ..wrapper("xcrun", "", "--sdk, --toolchain") },
    Wrapper { inert: "stop, status, binstub, server", ..wrapper("spring", "", "") },
    Wrapper { inert: "install, use, list", ..wrapper("fvm", "", "") },
    wrapper("rtk", "proxy, test, err, summary", ""),
    Wrapper { inert: "gain, init, discover, config, read, lint", ..wrapper("rtk", "", "") },
    wrapper("valgrind", "", ""),
];

const XARGS_VALUED: &str =
    "-I, -J, -n, -P, -L, -s, -d, -a, -E, --max-args, --max-procs, --delimiter, --arg-file";

impl Command {
    /// The command that these words would start in this one's place, past any wrappers. It keeps
    /// this one's folder, assignments, packages, input and place in the line.
    pub fn with_words(&self, words: &[Word]) -> Self {
        let mut command = self.clone();
        peel(&mut command, words.to_vec());
        command
    }
}

/// Fills in the program and its arguments, past any wrappers.
pub(super) fn peel(command: &mut Command, mut words: Vec<Word>) {
    while command.wrappers.len() < MAX_WRAPPERS
        && let Some(inner) = unwrap_one(command, &words)
    {
        words = inner;
    }
    let mut words = words.into_iter();
    command.path = words.next().unwrap_or_default().text;
    command.program = known_name(System::HERE, &command.path).into_owned();
    command.args = words.collect();
}

fn unwrap_one(command: &mut Command, words: &[Word]) -> Option<Vec<Word>> {
    let (first, args) = words.split_first()?;
    let name = known_name(System::HERE, &first.text);
    let program = plain_name(&name);
    match (program, args) {
        ("arch", [option, _, rest @ ..])
            if listed("-arch, -e, -d", &option.text) && rest.len() < 64 =>
        {
            unwrap_one(command, &[&words[..1], rest].concat())
        }
        ("yarn", [verb, package, exec, ..]) if verb.text == "workspace" && exec.text == "exec" => {
            let inner = unwrap_one(command, &[&words[..1], &args[2..]].concat())?;
            command.packages.push(package.text.clone());
            Some(inner)
        }
        ("uv", [tool, run, rest @ ..]) if tool.text == "tool" && run.text == "run" => {
            unwrap_one(command, &[&[Word::plain("uvx")], rest].concat())
        }
        _ => {
            let mut rows = WRAPPERS.iter().filter(|wrapper| listed(wrapper.programs, program));
            rows.find_map(|wrapper| unwrap_as(wrapper, command, program, args))
        }
    }
}

fn unwrap_as(
    wrapper: &Wrapper,
    command: &mut Command,
    program: &str,
    args: &[Word],
) -> Option<Vec<Word>> {
    let valued = [wrapper.valued, wrapper.folder, wrapper.packages].join(", ");
    let (before, mut rest) = Options::leading(args, &valued);
    let mut after = Options::default();
    if !wrapper.subcommands.is_empty() {
        let (_, args) =
            rest.split_first().filter(|(word, _)| listed(wrapper.subcommands, &word.text))?;
        (after, rest) = Options::leading(args, &valued);
    }
    if wrapper.separated && after.separator.is_none() {
        rest = rest.get(rest.iter().position(|word| word.text == "--")? + 1..)?;
    }
    let rest = rest.get(wrapper.operands..)?;
    let assignments =
        rest.iter().map_while(|word| word.text.split_once('=').filter(|(name, _)| is_name(name)));
    let env: Vec<_> =
        assignments.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let mut inner = rest.get(env.len()..).filter(|inner| !inner.is_empty())?.to_vec();
    let started = &inner.first()?.text;
    if before.has(wrapper.inert)
        || after.has(wrapper.inert)
        || listed(wrapper.inert, started)
        || wrapper.has_tasks
            && !started.contains('/')
            && !is_known_program(&known_name(System::HERE, started))
    {
        return None;
    }

    let packages = before.values(wrapper.packages).chain(after.values(wrapper.packages));
    command.packages.extend(packages.map(|package| package.text.clone()));
    if let Some(folder) = after.value(wrapper.folder).or(before.value(wrapper.folder)) {
        command.cwd = enter(command.cwd.as_deref(), folder);
    }
    match (program, inner.first_mut()) {
        ("xargs" | "parallel", _) => add_xargs_input(program, &mut inner, &before, command),
        ("noglob", _) => inner.iter_mut().for_each(|word| word.glob = false),
        ("uv", _) if after.has("-m, --module") => {
            drop(inner.splice(..0, ["python", "-m"].map(Word::plain)))
        }
        // `uv run x.py` is Python's script, and `composer exec x -- a` passes only `a`.
        ("uv", Some(script)) if script.text.ends_with(".py") => {
            inner.insert(0, Word::plain("python"))
        }
        ("composer", _) => inner.retain(|word| word.text != "--"),
        ("npx" | "bunx" | "pnpx" | "uvx" | "pnpm" | "npm" | "yarn", Some(package)) => {
            drop_version(package)
        }
        _ => {}
    }
    command.env.extend(env);
    command.wrappers.push(program.to_owned());
    Some(inner)
}

/// `prettier@3` starts `prettier`.
fn drop_version(package: &mut Word) {
    if let Some(at) = package.text.rfind('@').filter(|at| *at > 0) {
        package.text.truncate(at);
    }
    match package.text.as_str() {
        "@biomejs/biome" => "biome".clone_into(&mut package.text),
        "@playwright/test" => "playwright".clone_into(&mut package.text),
        _ => {}
    }
}

fn add_xargs_input(program: &str, inner: &mut Vec<Word>, options: &Options, command: &mut Command) {
    let input = command.stdin.take().filter(|_| command.stdin_literal);
    let is_marked = program == "parallel" && inner.iter().any(|word| word.text.contains("{}"));
    let marker = options.value("-I, -J, --replace").map(|word| word.text.as_str());
    let marker = marker.or((is_marked || options.has("-i, --replace")).then_some("{}"));
    let names = input.and_then(|input| names_in(&input, options, marker.is_some()));
    match (marker, names) {
        (Some(marker), Some(names)) => command.runs_for = Some((marker.to_owned(), names)),
        (Some(marker), None) => {
            for word in inner.iter_mut().filter(|word| word.text.contains(marker)) {
                word.literal = false;
            }
        }
        (None, Some(names)) => inner.extend(names.into_iter().map(Word::plain)),
        (None, None) => inner.push(Word::unknown("{}")),
    }
}

/// The arguments that `xargs` makes of its input.
fn names_in(input: &str, options: &Options, by_line: bool) -> Option<Vec<String>> {
    let delimiter = options.value("-d, --delimiter").map(|word| word.text.as_str());
    let takes_several = options.value("-n, -L, --max-args").is_some_and(|most| most.text != "1");
    let names: Vec<&str> = match delimiter {
        _ if takes_several || options.has("-a, --arg-file") => return None,
        _ if options.has("-0, --null") => input.split_terminator('\0').collect(),
        Some("\\n" | "\n") => input.lines().collect(),
        None if input.contains(['\'', '"', '\\']) => return None,
        None if by_line => input.lines().collect(),
        None => input.split_whitespace().collect(),
        Some(_) => return None,
    };
    (!names.is_empty()).then(|| names.into_iter().map(str::to_owned).collect())
}

//! The scripts of `package.json`, as npm, pnpm, Yarn and Bun run them.

use std::path::PathBuf;
use std::rc::Rc;

use andon_shell::checks::{Role, Stack};
use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::{Call, concurrent, folder, split_at_separator, workspace};
use crate::data::Data;
use crate::missing::{MissingTask, meant};
use crate::names::{self, Meaning};
use crate::project::Project;
use crate::resolver::Resolver;
use crate::template::appended;

pub(crate) const FILE: &str = "package.json";
const RUN: &str = "run, run-script";
const FOLDER: &str = "--prefix, -C, --dir, --cwd";
const VALUED: &str =
    "--prefix, -C, --dir, --cwd, --filter, -F, --workspace, --loglevel, --reporter,
    --workspace-concurrency, --env-file, --elide-lines, --include, --exclude, --from, -j, --jobs";
/// The managers' own commands. None runs a script of the same name.
const BUILT_IN: &str = "install, i, ci, add, remove, rm, uninstall, update, up, upgrade, link,
    unlink, list, ls, why, outdated, audit, publish, pack, init, create, config, set, get, cache,
    store, info, view, version, login, logout, whoami, dedupe, prune, rebuild, import, patch, pm,
    fetch, bin, root, licenses, env, help, global, plugin, npm, deploy, approve-builds, focus";

pub(super) fn call(cwd: Option<PathBuf>) -> Call {
    Call::new("npm", Some(Stack::JavaScript), cwd)
}

/// A command line of a package manager, read as far as the name of the script.
#[derive(Default)]
struct Line<'a> {
    options: Options<'a>,
    packages: Vec<String>,
    is_recursive: bool,
    says_run: bool,
    /// The script's name and its arguments.
    words: Vec<Word>,
}

impl<'a> Line<'a> {
    fn read(command: &'a Command) -> Self {
        let is_npm = command.program.starts_with("npm");
        let mut line =
            if is_npm { Self::of_npm(&command.args) } else { Self::of_others(&command.args) };
        let named = line.options.values("--filter, -F, --workspace, -w, --include, --from");
        line.packages.extend(named.map(|word| word.text.clone()));
        line.is_recursive |= line.options.has("-r, --recursive, --workspaces, --ws");
        // That is one option, and not `-w s`.
        if is_npm && command.words().contains(&"-ws") {
            (line.is_recursive, line.packages) = (true, Vec::new());
        }
        line
    }

    /// npm takes its own options wherever they stand before `--`.
    fn of_npm(args: &'a [Word]) -> Self {
        let options = Options::read(args, &format!("{VALUED}, -w"));
        let says_run = options.operands.first().is_some_and(|word| listed(RUN, &word.text));
        let words = options.operands.iter().skip(usize::from(says_run)).copied().cloned().collect();
        Self { options, says_run, words, ..Self::default() }
    }

    /// The others hand on all that follows the script's name.
    fn of_others(mut rest: &'a [Word]) -> Self {
        let mut line = Self::default();
        loop {
            let (options, after) = Options::leading(rest, VALUED);
            line.options.found.extend(options.found);
            rest = match after {
                [word, rest @ ..] if !line.says_run && listed(RUN, &word.text) => {
                    line.says_run = true;
                    rest
                }
                [word, name, rest @ ..] if word.text == "workspace" => {
                    line.packages.push(name.text.clone());
                    rest
                }
                [word, rest @ ..] if listed("workspaces, foreach, recursive", &word.text) => {
                    line.is_recursive = true;
                    rest
                }
                _ => {
                    let (before, after) = split_at_separator(after);
                    return Self { words: [before, after].concat(), ..line };
                }
            };
        }
    }
}

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let line = Line::read(command);
    let Some((name, args)) = line.words.split_first() else { return };
    let manager = command.program.split('.').next().unwrap_or_default();
    if manager == "bun" && line.options.has("-e, --eval, -p, --print, --watch, --hot") {
        return resolver.role(command.role());
    }
    let name = match name.text.as_str() {
        name if line.says_run => name,
        "test" | "build" if manager == "bun" && line.packages.is_empty() => {
            return resolver.role(command.role());
        }
        "t" | "tst" | "test" | "it" | "install-test" | "cit" => "test",
        "exec" | "dlx" | "x" if manager == "yarn" && !args.is_empty() => &args[0].text,
        "exec" | "dlx" | "x" => return resolver.unknown(),
        name if manager == "npm" || listed(BUILT_IN, name) => {
            return match command.role() {
                Role::Unknown => {}
                role => resolver.role(role),
            };
        }
        name => name,
    };
    let is_exec = !line.says_run && listed("exec, dlx, x", &line.words[0].text);
    let args = &args[usize::from(is_exec)..];
    let mut cwd = folder(command, line.options.value(FOLDER));
    if manager == "pnpm" && line.options.has("-w, --workspace-root") {
        cwd = workspace::top(resolver.project, cwd.as_deref()).or(cwd);
    }
    let call = call(cwd).of(name, args);
    // pnpm takes a pattern such as `/^test:.*/` for a name.
    if let Some(pattern) = name.strip_prefix("/^").and_then(|name| name.strip_suffix('/')) {
        let pattern = format!("{}*", pattern.trim_end_matches(['.', '*', '+', '$']));
        return concurrent::scripts(resolver, command, &pattern, |_, _| true);
    }
    let one = |resolver: &mut Resolver, call: &Call| {
        let manifest = manifest(resolver.project, call).map(|(_, manifest)| manifest);
        let is_script = manifest.as_ref().map(|manifest| manifest["scripts"][name].exists());
        match is_script {
            Some(false) if line.options.has("--if-present") => {}
            Some(true) => script(resolver, call),
            _ if manager == "npm" => script(resolver, call),
            _ => script_or_program(resolver, command, call),
        }
    };
    match line.packages.as_slice() {
        [] if !line.is_recursive => one(resolver, &call),
        packages if workspace::is_everything(packages) => {
            script_or_program(resolver, command, &call)
        }
        packages => {
            for call in workspace::spread(resolver.project, &call, packages) {
                one(resolver, &call);
            }
        }
    }
}

pub(crate) fn missing(
    project: &Project,
    command: &Command,
    manifests: &[PathBuf],
) -> Option<MissingTask> {
    let line = Line::read(command);
    let name = line.words.first().filter(|name| name.literal && !name.glob)?.text.as_str();
    let is_script = line.says_run || name == "test" && command.program == "npm";
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || ":_-".contains(c));
    if !is_script || !is_plain || line.options.has("--if-present") || listed("env, start", name) {
        return None;
    }
    let folder = folder(command, line.options.value(FOLDER))?;
    let files = meant(manifests, &[FILE], &folder, project.root);
    let data = Vec::from_iter(files.iter().map(|file| project.data(file)));
    // These two also run the programs of a package's dependencies.
    let may_be_program = listed("yarn, bun", &command.program) && {
        let kinds = data.iter().flat_map(|data| [&data["dependencies"], &data["devDependencies"]]);
        kinds.flat_map(Data::keys).any(|package| package.contains(name))
            || command.with_words(&line.words).role() != Role::Unknown
    };
    let known =
        Vec::from_iter(data.iter().flat_map(|data| data["scripts"].keys()).map(str::to_owned));
    let is_read = !data.is_empty() && data.iter().all(|data| data.exists());
    (is_read && !may_be_program && known.iter().all(|script| script != name)).then(|| MissingTask {
        name: name.to_owned(),
        file: FILE,
        known,
    })
}

/// `node --run test` runs a script too.
pub(super) fn node(resolver: &mut Resolver, command: &Command) {
    match command.args.as_slice() {
        [option, name, rest @ ..] if option.text == "--run" => {
            script(resolver, &call(command.cwd.clone()).of(&name.text, split_at_separator(rest).1));
        }
        _ => resolver.role(command.role()),
    }
}

/// With no script in sight, `pnpm lint` is still taken for one, and `pnpm vitest` for a program.
fn script_or_program(resolver: &mut Resolver, command: &Command, call: &Call) {
    let is_file = call.name.contains('.') && !call.name.contains(':');
    let mut words = [&[Word::plain(&call.name)], call.args.as_slice()].concat();
    if is_file && command.program == "bun" {
        words.insert(0, Word::plain("bun"));
    }
    let mut program = command.with_words(&words);
    (program.cwd, program.packages) = (call.cwd.clone(), call.packages.clone());
    match program.role() {
        role if program.program == "bun" => resolver.role(role),
        Role::Checks(_) => resolver.command(&program),
        _ if is_file || names::meaning(&call.name) == Meaning::Unknown => {
            resolver.command(&program)
        }
        _ => resolver.by_name(call),
    }
}

/// The folder of the package that a call is for, and its manifest.
pub(super) fn manifest(project: &Project, call: &Call) -> Option<(PathBuf, Rc<Data>)> {
    let cwd = call.cwd.as_deref().filter(|_| call.packages.is_empty());
    let (folder, file) = project.nearest(cwd, &[FILE])?;
    Some((folder, project.data(&file)))
}

pub(super) fn script(resolver: &mut Resolver, call: &Call) {
    let Some((folder, manifest)) = manifest(resolver.project, call) else {
        return resolver.by_name(call);
    };
    let (call, scripts) = (call.at(&folder), &manifest["scripts"]);
    let Some(body) = scripts[&call.name].text() else { return resolver.by_name(&call) };
    let hook = |resolver: &mut Resolver, when: &str| {
        let name = format!("{when}{}", call.name);
        if let Some(body) = scripts[&name].text() {
            resolver.task(&call.of(&name, &[]), |resolver| resolver.shell(body, Some(&folder)));
        }
    };
    resolver.task(&call, |resolver| {
        hook(resolver, "pre");
        resolver.shell(&appended(body, &call.args), Some(&folder));
        hook(resolver, "post");
    });
}

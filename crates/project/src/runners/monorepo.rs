//! turbo, Nx and Lerna, which run a script of one name in many packages.

use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::{Call, folder, npm, split_at_separator, workspace};
use crate::resolver::Resolver;

const TURBO_VALUED: &str = "--filter, -F, --scope, --cwd, --concurrency, --cache-dir, --cache,
    --output-logs, --log-order, --log-prefix, --env-mode, --ui, --team, --token, --api";
const TURBO_BUILT_IN: &str =
    "prune, login, logout, link, unlink, gen, generate, daemon, ls, query, info, telemetry, watch";
const NX_VALUED: &str = "--exclude, --base, --head, -c, --configuration, --output-style";
const NX_BUILT_IN: &str = "g, generate, graph, show, list, report, reset, migrate, init, add,
    connect, daemon, release, repair, sync, watch, fix-ci, start-ci-run";

pub(super) fn turbo(resolver: &mut Resolver, command: &Command) {
    let (own, args) = split_at_separator(&command.args);
    let options = Options::read(own, TURBO_VALUED);
    let words = options.words();
    let tasks = match words.as_slice() {
        _ if options.has("--dry, --dry-run, --graph") => return,
        ["run", tasks @ ..] => tasks,
        [first, ..] if listed(TURBO_BUILT_IN, first) => return,
        tasks => tasks,
    };
    let call = npm::call(folder(command, options.value("--cwd")));
    let filters = texts(options.values("--filter, -F, --scope"));
    for task in tasks {
        match task.split_once('#') {
            Some(("//", name)) => npm::script(resolver, &call.of(name, args)),
            Some((package, name)) => each(resolver, &call.of(name, args), &[package.to_owned()]),
            None => each(resolver, &call.of(task, args), &filters),
        }
    }
}

pub(super) fn nx(resolver: &mut Resolver, command: &Command) {
    let (own, args) = split_at_separator(&command.args);
    let options = Options::read(own, NX_VALUED);
    let call = npm::call(command.cwd.clone());
    let mut run = |name: &str, projects: &[&str]| {
        let projects: Vec<_> = projects.iter().map(|&project| project.to_owned()).collect();
        each(resolver, &call.of(name, args), &projects);
    };
    match options.words().as_slice() {
        ["run-many" | "affected", ..] => {
            let projects = list_after(own, "-p, --projects");
            for target in list_after(own, "-t, --target, --targets") {
                run(target, &projects);
            }
        }
        ["run", task, ..] => match task.split_once(':') {
            Some((project, target)) => run(target, &[project]),
            None => run(task, &[]),
        },
        [first, ..] if listed(NX_BUILT_IN, first) => {}
        [target, project, ..] => run(target, &[project]),
        [target] => run(target.trim_start_matches("affected:"), &[]),
        [] => {}
    }
}

/// The values of an option that takes many, apart by commas or by spaces.
fn list_after<'a>(args: &'a [Word], names: &str) -> Vec<&'a str> {
    let (mut values, mut is_inside) = (Vec::new(), false);
    for word in args {
        let mut text = word.text.as_str();
        if text.starts_with('-') {
            let name;
            (name, text) = text.split_once('=').unwrap_or((text, ""));
            is_inside = listed(names, name);
        }
        values.extend(text.split(',').filter(|value| is_inside && !value.is_empty()));
    }
    values
}

pub(super) fn lerna(resolver: &mut Resolver, command: &Command) {
    let (own, args) = split_at_separator(&command.args);
    let options = Options::read(own, "--scope, --ignore, --concurrency");
    let (call, scopes) = (npm::call(command.cwd.clone()), texts(options.values("--scope")));
    match options.words().as_slice() {
        ["run", names, ..] => {
            names.split(',').for_each(|name| each(resolver, &call.of(name, args), &scopes));
        }
        ["exec", ..] => resolver.unknown(),
        _ => {}
    }
}

fn each(resolver: &mut Resolver, call: &Call, filters: &[String]) {
    if workspace::is_everything(filters) {
        return resolver.by_name(call);
    }
    for call in workspace::spread(resolver.project, call, filters) {
        npm::script(resolver, &call);
    }
}

fn texts<'a>(words: impl Iterator<Item = &'a Word>) -> Vec<String> {
    words.map(|word| word.text.clone()).collect()
}

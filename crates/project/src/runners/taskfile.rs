//! Task, and its `Taskfile.yml`.

use std::path::Path;

use andon_shell::{Command, Options, Word};

use super::{Call, folder, inside, split_at_separator};
use crate::data::Data;
use crate::resolver::Resolver;
use crate::template::{fill, typed};

pub(crate) const FILES: &[&str] = &[
    "Taskfile.yml",
    "Taskfile.yaml",
    "taskfile.yml",
    "taskfile.yaml",
    "Taskfile.dist.yml",
    "Taskfile.dist.yaml",
];
/// How many times a variable's value may name another.
const DEEPEST: usize = 3;

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let (own, args) = split_at_separator(&command.args);
    let options = Options::read(own, "-d, --dir, -t, --taskfile, -o, --output, -C, --concurrency");
    if options.has("-l, --list, -a, --list-all, -n, --dry, --summary, --status, -i, --init, -w") {
        return;
    }
    let cwd = folder(command, options.value("-d, --dir"));
    let file = match options.value("-t, --taskfile") {
        Some(word) => command.resolve(&word.text),
        None => resolver.project.nearest(cwd.as_deref(), FILES).map(|(_, file)| file),
    };
    let (settings, mut names): (Vec<_>, Vec<_>) =
        options.words().into_iter().partition(|word| word.contains('='));
    let settings = settings.iter().filter_map(|setting| setting.split_once('='));
    let settings = settings.map(|(name, value)| (name.to_owned(), Data::Text(value.to_owned())));
    let settings = Data::Map(settings.collect());
    if names.is_empty() {
        names.push("default");
    }
    for name in names {
        let call = Call::new("task", None, cwd.clone()).of(name, args);
        match file.as_deref().and_then(|file| Some((file, file.parent()?))) {
            Some((file, folder)) => task(resolver, file, name, &call.at(folder), &settings),
            None => resolver.by_name(&call),
        }
    }
}

/// `name` is the task's name within `file`. The call has its full name, with any namespace.
fn task(resolver: &mut Resolver, file: &Path, name: &str, call: &Call, settings: &Data) {
    let taskfile = resolver.project.data(file);
    let is_named = |(own, task): &&(String, Data)| {
        own == name || task["aliases"].texts().any(|alias| alias == name)
    };
    let (Some((own_name, own)), Some(base)) =
        (taskfile["tasks"].entries().iter().find(is_named), &call.cwd)
    else {
        return included(resolver, file, name, call, settings);
    };
    let namespace = call.name.strip_suffix(name).unwrap_or_default();
    let scopes = [settings, &own["vars"], &taskfile["vars"]];
    let filled = |text: &str| expand(text, &scopes, base, &call.args, 0);
    let cwd = inside(base, own["dir"].text().map(filled).as_deref());
    resolver.task(&call.of(&format!("{namespace}{own_name}"), &call.args), |resolver| {
        let other = |resolver: &mut Resolver, step: &Data| {
            let name = filled(step.or_under("task").text().unwrap_or_default());
            let call = call.of(&format!("{namespace}{name}"), &call.args);
            task(resolver, file, &name, &call, step["vars"].or(settings));
        };
        own["deps"].items().iter().for_each(|step| other(resolver, step));
        for step in own["cmd"].or(own.or_under("cmds")).items() {
            match step.or_under("cmd").text() {
                Some(text) => resolver.shell(&filled(text), cwd.as_deref()),
                None if step["task"].exists() => other(resolver, step),
                None => {}
            }
        }
    });
}

fn included(resolver: &mut Resolver, file: &Path, name: &str, call: &Call, settings: &Data) {
    let (namespace, name) = name.split_once(':').unwrap_or((name, "default"));
    let (taskfile, here) = (resolver.project.data(file), file.parent().unwrap_or(file));
    let include = &taskfile["includes"][namespace];
    let path = include.or_under("taskfile").text().and_then(|path| inside(here, Some(path)));
    let inner = path.map(|path| resolver.project.first(&path, FILES).unwrap_or(path));
    let Some(inner) = inner.filter(|_| namespace != "default") else {
        return resolver.by_name(call);
    };
    let cwd = include["dir"].text().map_or(call.cwd.clone(), |folder| inside(here, Some(folder)));
    task(resolver, &inner, name, &Call { cwd, ..call.clone() }, settings);
}

fn expand(text: &str, scopes: &[&Data], base: &Path, args: &[Word], depth: usize) -> String {
    fill(text, ("{{", "}}"), |name| match name.strip_prefix('.')? {
        "CLI_ARGS" => Some(typed(args)),
        "ROOT_DIR" | "TASKFILE_DIR" => base.to_str().map(str::to_owned),
        name => {
            let value =
                scopes.iter().find_map(|scope| scope.get(name)).filter(|_| depth < DEEPEST)?;
            let text = value
                .text()
                .map(str::to_owned)
                .or_else(|| Some(format!("$({})", value["sh"].text()?)))?;
            Some(expand(&text, scopes, base, args, depth + 1))
        }
    })
}

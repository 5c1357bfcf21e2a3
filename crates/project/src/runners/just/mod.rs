//! just.

mod file;

use std::path::Path;

use andon_shell::{Command, Options, Word};

pub(crate) use file::Justfile;
use file::Recipe;

use super::script::{is_shell_text, with_arguments};
use super::{Call, folder, inside};
use crate::resolver::Resolver;
use crate::template::{fill, typed};

pub(crate) const FILES: &[&str] = &["justfile", "Justfile", ".justfile", "JUSTFILE"];
const INERT: &str = "-l, --list, -n, --dry-run, -s, --show, --summary, --dump, --evaluate, --fmt,
    --choose, --init, --variables, --groups";

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let valued = "-f, --justfile, -d, --working-directory, --shell, --color, --dotenv-path";
    let (options, mut rest) = Options::leading(&command.args, valued);
    if options.has(INERT) {
        return;
    }
    let cwd = folder(command, options.value("-d, --working-directory"));
    let file = match options.value("-f, --justfile") {
        Some(word) => command.resolve(&word.text),
        None => resolver.project.nearest(cwd.as_deref(), FILES).map(|(_, file)| file),
    };
    let mut justfile = file.map(|file| Justfile::read(resolver.project, &file)).unwrap_or_default();
    while let Some((word, after)) = rest.split_first()
        && let Some((name, value)) = word.text.split_once('=')
    {
        justfile.variables.push((name.to_owned(), Some(value.to_owned())));
        rest = after;
    }
    let call = Call::new("just", None, justfile.folder.clone().or(cwd));
    if rest.is_empty() {
        let first = justfile.recipes.first().map_or("default", |recipe| &recipe.name);
        return recipe(resolver, &justfile, &call.of(first, &[]));
    }
    while let Some((name, after)) = rest.split_first() {
        if let Some((module, words)) = into_module(&justfile, &name.text, after) {
            return resolver.command(&command.with_words(&[&module, words].concat()));
        }
        // With no recipe in sight, the words that follow are taken for its arguments.
        let most = justfile.recipe(&name.text).map_or(usize::MAX, Recipe::most_arguments);
        let args;
        (args, rest) = after.split_at(most.min(after.len()));
        recipe(resolver, &justfile, &call.of(&name.text, args));
    }
}

/// `just web test` and `just web::test`, as the words of a call on that module's own file.
fn into_module<'a>(
    justfile: &Justfile,
    name: &str,
    after: &'a [Word],
) -> Option<(Vec<Word>, &'a [Word])> {
    let (module, recipe) = name.split_once("::").unwrap_or((name, ""));
    let (_, file) = justfile.modules.iter().find(|(name, _)| name == module)?;
    let words = ["just", "-f", file.to_str()?, recipe].into_iter().filter(|word| !word.is_empty());
    Some((words.map(Word::plain).collect(), after))
}

fn recipe(resolver: &mut Resolver, justfile: &Justfile, call: &Call) {
    let (Some(own), Some(base)) = (justfile.recipe(&call.name), &justfile.folder) else {
        return resolver.by_name(call);
    };
    let value = |name: &str| match name {
        "justfile_directory()" | "justfile_dir()" => base.to_str().map(str::to_owned),
        "just_executable()" => Some("just".to_owned()),
        _ => own.argument(name, &call.args).or_else(|| justfile.variable(name)),
    };
    let cwd = inside(base, own.folder.as_deref().or(justfile.working_directory.as_deref()));
    resolver.task(&call.of(&own.name, &call.args), |resolver| {
        let dependencies = |resolver: &mut Resolver, list: &[Vec<String>]| {
            for (name, args) in list.iter().filter_map(|words| words.split_first()) {
                let args = args.iter().map(|arg| value(arg).unwrap_or_else(|| arg.clone()));
                let args: Vec<_> = args.filter(|arg| !arg.is_empty()).map(Word::plain).collect();
                match into_module(justfile, name, &args) {
                    Some((words, args)) => {
                        resolver.shell(&typed(&[&words, args].concat()), Some(base))
                    }
                    None => recipe(resolver, justfile, &call.of(name, &args)),
                }
            }
        };
        dependencies(resolver, &own.before);
        let text = with_arguments(&fill(&own.body, ("{{", "}}"), value), &call.args);
        body(resolver, &text, cwd.as_deref());
        dependencies(resolver, &own.after);
    });
}

fn body(resolver: &mut Resolver, text: &str, cwd: Option<&Path>) {
    match text.starts_with("#!") {
        true if is_shell_text(text) => resolver.shell(text, cwd),
        true => resolver.unknown(),
        false => {
            for line in text.replace("\\\n", " ").lines() {
                resolver.shell(line.trim_start_matches(['@', '-']), cwd);
            }
        }
    }
}

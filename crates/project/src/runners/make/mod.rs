//! make.

mod file;
mod variables;

use std::path::Path;

use andon_shell::{Command, Options, Word};

pub(crate) use file::Makefile;

use super::{Call, folder};
use crate::resolver::Resolver;

pub(crate) const FILES: &[&str] = &["GNUmakefile", "Makefile", "makefile"];

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let options =
        Options::read(&command.args, "-C, --directory, -f, --file, --makefile, -I, -o, -W");
    if options.has("-n, --dry-run, --just-print, -q, --question, -p, -v") {
        return;
    }
    // The number after `-j` is optional, and so reads as an operand.
    let is_jobs =
        |word: &Word| word.text.parse::<u32>().is_ok() || !word.literal && options.has("-j");
    let operands = options.operands.iter().copied().filter(|word| !is_jobs(word)).cloned();
    let (settings, goals): (Vec<Word>, Vec<Word>) =
        operands.partition(|word| word.text.contains('='));
    let call = Call::new("make", None, folder(command, options.value("-C, --directory")));
    let makefile = call.cwd.as_deref().and_then(|cwd| {
        let named = options.value("-f, --file, --makefile").map(|word| [word.text.as_str()]);
        let file = resolver.project.first(cwd, named.as_ref().map_or(FILES, |named| named))?;
        Some(Makefile::read(resolver.project, cwd, &file, &settings, &command.env))
    });
    let makefile = makefile.unwrap_or_default();
    for goal in &goals {
        target(resolver, &makefile, &call.of(&goal.text, &settings));
    }
    if goals.is_empty() {
        let build = Call { runner: "default goal", ..call.of("build", &[]) };
        resolver.task(&build, |resolver| match makefile.default_goal() {
            Some(goal) => target(resolver, &makefile, &call.of(&goal, &settings)),
            None => resolver.unknown(),
        });
    }
    resolver.spend(makefile.work());
}

fn target(resolver: &mut Resolver, makefile: &Makefile, call: &Call) {
    let Some(recipe) = makefile.recipe(&call.name) else { return resolver.by_name(call) };
    resolver.task(call, |resolver| {
        // A file is made only when it is out of date, so its recipe may not run.
        let is_file = |name: &str| {
            name.contains('$') || Path::new(name).extension().is_some() || name.contains('/')
        };
        for name in &recipe.prerequisites {
            if makefile.is_phony(name) || !is_file(name) && makefile.has(name) {
                target(resolver, makefile, &call.of(name, &call.args));
            } else if recipe.lines.is_empty() {
                resolver.unknown();
            }
        }
        recipe.lines.iter().for_each(|line| resolver.shell(line, call.cwd.as_deref()));
    });
}

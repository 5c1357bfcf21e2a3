//! make.

mod file;
mod variables;

use std::path::{Path, PathBuf};

use andon_shell::{Command, Options, Word};

pub(crate) use file::Makefile;

use super::{Call, folder};
use crate::missing::{MissingTask, meant};
use crate::project::Project;
use crate::resolver::Resolver;

pub(crate) const FILES: &[&str] = &["GNUmakefile", "Makefile", "makefile"];

const VALUED: &str = "-C, --directory, -f, --file, --makefile, -I, -o, -W";

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let options = Options::read(&command.args, VALUED);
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

pub(crate) fn missing(
    project: &Project,
    command: &Command,
    manifests: &[PathBuf],
) -> Option<MissingTask> {
    let options = Options::read(&command.args, VALUED);
    let folder = folder(command, options.value("-C, --directory"))?;
    let read =
        |file: &&PathBuf| Makefile::read(project, file.parent().unwrap_or(&folder), file, &[], &[]);
    let makefiles = Vec::from_iter(meant(manifests, FILES, &folder, project.root).iter().map(read));
    // make has rules of its own for a goal that names a file.
    let is_missing = |goal: &&str| {
        goal.starts_with(char::is_alphabetic)
            && goal.chars().all(|c| c.is_alphanumeric() || ":_-".contains(c))
            && makefiles.iter().all(|makefile| !makefile.may_have(goal))
    };
    let name = options.words().into_iter().find(is_missing)?.to_owned();
    let known = makefiles.iter().flat_map(Makefile::targets).map(str::to_owned).collect();
    (!makefiles.is_empty() && !options.has("-f, --file, --makefile")).then_some(MissingTask {
        name,
        file: "Makefile",
        known,
    })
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

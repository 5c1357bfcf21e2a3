//! The scripts of `composer.json`.

use andon_shell::checks::Stack;
use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::{Call, folder};
use crate::resolver::Resolver;
use crate::template::appended;

const BUILT_IN: &str = "install, i, update, u, upgrade, require, remove, dump-autoload,
    dumpautoload, show, info, outdated, why, why-not, config, init, create-project, global,
    self-update, clear-cache, diagnose, licenses, audit, validate, check-platform-reqs, bump";

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let options = Options::read(&command.args, "-d, --working-dir, --timeout");
    let words: Vec<Word> = options.operands.iter().copied().cloned().collect();
    let cwd = folder(command, options.value("-d, --working-dir"));
    let (name, args) = match words.as_slice() {
        [first, rest @ ..] if first.text == "exec" => {
            let mut program = command.with_words(rest);
            program.cwd = cwd;
            return resolver.command(&program);
        }
        [first, name, args @ ..] if listed("run, run-script", &first.text) => (name, args),
        [name, args @ ..] if !listed(BUILT_IN, &name.text) => (name, args),
        _ => return,
    };
    script(resolver, &Call::new("composer", Some(Stack::Php), cwd).of(&name.text, args));
}

fn script(resolver: &mut Resolver, call: &Call) {
    let Some((folder, file)) = resolver.project.nearest(call.cwd.as_deref(), &["composer.json"])
    else {
        return resolver.by_name(call);
    };
    let (call, manifest) = (call.at(&folder), resolver.project.data(&file));
    let lines = &manifest["scripts"][&call.name];
    if !lines.exists() {
        return resolver.by_name(&call);
    }
    resolver.task(&call, |resolver| {
        for line in lines.texts() {
            let (first, _) = line.split_once(' ').unwrap_or((line, ""));
            let line = match first {
                "@putenv" | "Composer\\Config::disableProcessTimeout" => continue,
                "@php" | "@composer" => line[1..].to_owned(),
                _ if first.starts_with('@') => {
                    format!("composer run {} -- {}", &first[1..], &line[first.len()..])
                }
                _ => line.to_owned(),
            };
            resolver.shell(&appended(&line, &call.args), Some(&folder));
        }
    });
}

//! tox.

mod config;

use andon_shell::checks::Stack;
use andon_shell::{Command, Options};

pub(crate) use config::Config;

use super::{Call, inside, split_at_separator};
use crate::resolver::Resolver;

const VALUED: &str =
    "-e, -c, --conf, -f, -m, -x, --override, --workdir, --installpkg, --result-json";

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let (own, args) = split_at_separator(&command.args);
    let options = Options::read(own, VALUED);
    let is_inert =
        matches!(options.words()[..], ["list" | "l" | "config" | "c" | "devenv" | "d", ..]);
    if is_inert || options.has("-l, -a, --listenvs, --notest, --showconfig") {
        return;
    }
    let mut folders = command.cwd.iter().flat_map(|cwd| cwd.ancestors());
    let config = folders.find_map(|folder| Config::read(resolver.project, folder));
    let from_env = command.env.iter().filter(|(name, _)| name == "TOXENV").map(|(_, value)| value);
    let chosen = options.values("-e, -f, -m").map(|word| &word.text).chain(from_env);
    let mut names: Vec<String> = chosen.flat_map(|list| config::names(list)).collect();
    if names.is_empty() {
        names = config.as_ref().map(Config::default_names).unwrap_or_default();
    }
    if names.is_empty() {
        names.push("py".to_owned());
    }
    // Environments that differ only in their version of Python are one check.
    let mut seen = Vec::new();
    for name in names {
        let call = Call::new("tox", Some(Stack::Python), command.cwd.clone()).of(&name, args);
        let Some(config) = &config else {
            resolver.by_name(&call);
            continue;
        };
        let cwd = inside(&config.folder, config.change_dir(&name).as_deref());
        let lines = config.commands(&name, args);
        if !lines.is_empty() && seen.contains(&lines) {
            continue;
        }
        seen.push(lines.clone());
        resolver.task(&call.at(&config.folder), |resolver| match lines.is_empty() {
            true => resolver.unknown(),
            false => lines.iter().for_each(|line| resolver.shell(line, cwd.as_deref())),
        });
    }
}

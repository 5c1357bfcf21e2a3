//! Programs that start several of a package's scripts.

use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::{npm, split_at_separator};
use crate::resolver::Resolver;
use crate::template::fits;

const CONCURRENTLY_VALUED: &str = "-n, --names, -c, --prefix-colors, -p, --prefix, -s, --success,
    -m, --max-processes, --restart-tries, --restart-after, -t, --timestamp-format";

pub(super) fn run_all(resolver: &mut Resolver, command: &Command) {
    let options = Options::read(split_at_separator(&command.args).0, "--max-parallel, --npm-path");
    for task in options.words() {
        // Here `*` stops at a colon, and `**` does not.
        let is_deep_enough = |pattern: &str, name: &str| {
            pattern.contains("**") || pattern.matches(':').count() == name.matches(':').count()
        };
        scripts(resolver, command, task, is_deep_enough);
    }
}

pub(super) fn concurrently(resolver: &mut Resolver, command: &Command) {
    for text in Options::read(&command.args, CONCURRENTLY_VALUED).words() {
        match text.split_once(':') {
            Some((manager, task)) if listed("npm, pnpm, yarn, bun, node", manager) => {
                scripts(resolver, command, task, |_, _| true);
            }
            _ => resolver.shell(text, command.cwd.as_deref()),
        }
    }
}

/// Runs the scripts that fit a pattern, which arguments may follow. `lint:*(!fix)` leaves some out.
pub(super) fn scripts(
    resolver: &mut Resolver,
    command: &Command,
    task: &str,
    allows: fn(&str, &str) -> bool,
) {
    let mut words = task.split_whitespace();
    let pattern = words.next().unwrap_or_default();
    let is_handed_on = |word: &&str| *word != "--" && !word.starts_with('{');
    let args: Vec<_> = words.filter(is_handed_on).map(Word::plain).collect();
    let call = npm::call(command.cwd.clone());
    let manifest = npm::manifest(resolver.project, &call).filter(|_| pattern.contains('*'));
    let Some((_, manifest)) = manifest else {
        return npm::script(resolver, &call.of(pattern, &args));
    };
    let (pattern, left_out) = match pattern.split_once("(!") {
        Some((pattern, rest)) => (pattern, Some(rest.trim_end_matches(')'))),
        None => (pattern, None),
    };
    for name in manifest["scripts"].keys() {
        if fits(pattern, name)
            && allows(pattern, name)
            && !left_out.is_some_and(|part| name.contains(part))
        {
            npm::script(resolver, &call.of(name, &args));
        }
    }
}

//! A project's own shell scripts.

use std::path::{Path, PathBuf};

use andon_shell::checks::{Check, CheckKind, Role};
use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::Call;
use crate::names;
use crate::resolver::{Resolver, Runs};
use crate::template::{fill, typed, unquoted};

const SHELLS: &str = "sh, bash, zsh, dash, ksh";
/// Where a file with no extension may be a script. Elsewhere it is likely to be a built program.
const SCRIPT_FOLDERS: &str = "script, scripts, bin, ci, .ci, hack, tools, dev, .github";
const LONGEST_SCRIPT: usize = 16 * 1024;

/// Follows the command into its script if it is one, and otherwise takes its role.
pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let role = command.role();
    let is_known = match &role {
        Role::None => true,
        Role::Checks(checks) => {
            checks.iter().any(|check| check.tool.is_some() && check.kind != CheckKind::Other)
        }
        Role::Unknown => false,
    };
    let script = if is_known { None } else { started(resolver, command) };
    let Some((path, name, args)) = script else { return resolver.role(role) };
    if resolver.project.text(&path).is_none() {
        return resolver.role(role);
    }
    let runs = resolver.apart(|resolver| body(resolver, &path, args, command.cwd.as_deref()));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let call = Call::new("script", None, command.cwd.clone()).of(&stem, args);
    resolver.note(&call);
    if names::is_plain_check(&stem) {
        let Runs { mut checks, has_unknown } = call.settle(runs, &[]);
        // Two scripts of one name in different folders are different tasks.
        let is_its_own = |check: &&mut Check| match &check.task {
            Some(task) => *task == stem && check.tool.is_none(),
            None => check.kind == CheckKind::Other,
        };
        for check in checks.iter_mut().filter(is_its_own) {
            check.task = Some(name.clone());
        }
        resolver.add(Runs { checks, has_unknown });
    } else if runs.has_known() {
        resolver.add(runs);
    } else {
        resolver.role(role);
    }
}

/// The script of the project that a command starts: its path, its relative path and its arguments.
fn started<'a>(resolver: &Resolver, command: &'a Command) -> Option<(PathBuf, String, &'a [Word])> {
    let is_shell = listed(SHELLS, &command.program) || listed("source, .", &command.program);
    let (path, args) = match is_shell {
        true => {
            let (options, rest) = Options::leading(&command.args, "-o, -O");
            let (file, args) = rest.split_first().filter(|_| !options.has("-c, -n"))?;
            (command.resolve(&file.text)?, args)
        }
        false if command.path.contains('/') => (command.resolve(&command.path)?, &command.args[..]),
        false => return None,
    };
    let name = resolver.project.relative(&path)?;
    let could_be_script = match path.extension() {
        Some(extension) => listed(SHELLS, &extension.to_string_lossy()),
        None => !name.contains('/') || is_in_script_folder(&name),
    };
    could_be_script.then_some((path, name, args))
}

pub(crate) fn is_in_script_folder(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| listed(SCRIPT_FOLDERS, top))
}

/// Follows the text of a script file.
pub(super) fn body(resolver: &mut Resolver, path: &Path, args: &[Word], cwd: Option<&Path>) {
    let text = resolver.project.text(path);
    let Some(text) = text.filter(|text| text.len() <= LONGEST_SCRIPT && is_shell_text(text)) else {
        return resolver.unknown();
    };
    let folder = path.parent().unwrap_or(path).to_string_lossy();
    let mut text =
        text.replace("$(git rev-parse --show-toplevel)", &resolver.project.root.to_string_lossy());
    for own in ["$0", "${0}", "${BASH_SOURCE[0]}", "${BASH_SOURCE}", "$BASH_SOURCE"] {
        for argument in [format!("\"{own}\""), format!("-- \"{own}\""), own.to_owned()] {
            text = text.replace(&format!("$(dirname {argument})"), &folder);
        }
    }
    // `$(cd DIR && pwd)` is the usual way to write a folder's full path.
    text = fill(&text, ("$(cd ", "pwd)"), |inside| {
        let folder = inside.split_once(['&', ';', '>'])?.0;
        Some(unquoted(folder.trim_start_matches("-- ")).replace('"', ""))
    });
    let lines: Vec<_> = text.lines().map(without_prefix).collect();
    resolver.shell(&with_arguments(&lines.join("\n"), args), cwd);
}

/// In `${PREFIX}pytest` the variable only says where the program is.
fn without_prefix(line: &str) -> &str {
    let after = line.trim_start().strip_prefix("${").and_then(|rest| Some(rest.split_once('}')?.1));
    after.filter(|after| after.starts_with(char::is_alphabetic)).unwrap_or(line)
}

/// Whether a shell runs this text, going by its `#!` line if it has one.
pub(super) fn is_shell_text(text: &str) -> bool {
    let Some(line) = text.lines().next().and_then(|line| line.strip_prefix("#!")) else {
        return !text.contains('\0');
    };
    line.split([' ', '/']).any(|word| listed(SHELLS, word))
}

pub(super) fn with_arguments(text: &str, args: &[Word]) -> String {
    let all = typed(args);
    ["\"$@\"", "\"${@}\"", "${@}", "$@", "$*"]
        .iter()
        .fold(text.to_owned(), |text, form| text.replace(form, &all))
}

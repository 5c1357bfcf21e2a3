//! What speaks against a check that a plan says was run.

use std::path::Path;

use andon_shell::Command;
use andon_shell::checks::Role;
use andon_text::{Phrases, excerpt};

use super::quoted::{QuotedCommand, START};
use crate::document::is_code_file;
use crate::history::{History, heads};
use crate::terms::of_pattern;
use crate::tree::Tree;

/// Code in backticks parses as a command too.
static KEYWORDS: Phrases = Phrases::new(
    "def, fn, func, class, const, let, var, return, import, from, raise, throw, await, new, assert,
    not, pub, use",
);

/// Why a command that was not seen to run cannot have, worded to follow "but ".
pub(super) fn doubt(quoted: &QuotedCommand, tree: &dyn Tree, history: &History) -> Option<String> {
    const NEVER_RAN: &str = "it has not run in this session";
    if quoted.search.is_some() {
        let terms = Vec::from_iter(quoted.patterns().flat_map(|pattern| of_pattern(pattern)));
        let is_unsought = !terms.is_empty() && !terms.iter().any(|term| history.has_sought(term));
        return (history.is_whole && is_unsought).then(|| NEVER_RAN.to_owned());
    }
    let script = quoted.script.as_ref().filter(|script| script.problem.is_none())?;
    // Only the first command counts: it may make the script that a later one runs.
    let check = heads(script).next().filter(|command| is_check(command))?;
    let words = [check.path.as_str()].into_iter().chain(check.words().into_iter().skip(1));
    let mut files =
        words.filter_map(|word| word.split("::").next()).filter(|word| is_code_file(word));
    let never_ran = history.never_ran(check);
    // A scratch file that ran may be gone by now.
    let may_have_run = history.is_whole && !never_ran;
    match files.find(|file| !may_have_run && is_missing(check, file, tree, history)) {
        Some(file) => Some(format!("there is no {}", excerpt(file, 100))),
        None => never_ran.then(|| NEVER_RAN.to_owned()),
    }
}

fn is_check(command: &Command) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "._-".contains(c);
    match command.role() {
        Role::None => false,
        Role::Checks(_) => true,
        Role::Unknown => {
            command.program.chars().all(is_plain)
                && !KEYWORDS.has(&command.program)
                && !command.has_arg("=, ==, ===, !=, +, -, /, is, in, and, or")
                && (!command.args.is_empty() || command.path.contains('/'))
        }
    }
}

fn is_missing(command: &Command, file: &str, tree: &dyn Tree, history: &History) -> bool {
    let Some(folder) = command.cwd.as_deref().and_then(|cwd| cwd.strip_prefix(START).ok()) else {
        return false;
    };
    let is_gone = |path: &String| !history.edited.contains(path);
    !file.contains(['*', '$', '=', ' ', '<', '~'])
        && Path::new(file).is_relative()
        && tree
            .places(folder, file)
            .is_ok_and(|places| places.iter().all(|place| !place.exists && is_gone(&place.path)))
        && tree.ending_with(file).is_ok_and(|found| found.is_empty())
}

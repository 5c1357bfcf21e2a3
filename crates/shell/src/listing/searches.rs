//! The names that `grep -l`, `rg -l`, `git ls-files` and the like print.

use std::path::PathBuf;

use super::{Listing, Lookup, MOST_NAMES};
use crate::search::{self, Output};
use crate::{Command, Word};

pub(super) fn list(command: &Command, lookup: &dyn Lookup) -> Option<Listing> {
    // Given a folder, `ls` prints names that are not paths from here.
    if command.program == "ls" && !command.args.iter().all(|it| it.glob || it.text == "-1") {
        return None;
    }
    let (paths, cwd) = (paths(command, lookup)?, command.cwd.as_ref()?);
    let shown =
        |path: &PathBuf| path.strip_prefix(cwd).unwrap_or(path).to_string_lossy().into_owned();
    let printed = paths.iter().take(MOST_NAMES).map(shown).collect();
    Some(Listing { printed, is_partial: paths.len() > MOST_NAMES, ..Listing::default() })
}

pub(super) fn paths(command: &Command, lookup: &dyn Lookup) -> Option<Vec<PathBuf>> {
    // These only change how the names are printed.
    let is_cosmetic = |c: char| Some(c) == nul_letter(command) || c == 'q';
    let plain = |word: &Word| match cluster(word) {
        Some(letters) if letters.chars().all(is_cosmetic) => None,
        Some(_) => Some(word.piece(&word.text.replace(is_cosmetic, ""))),
        None => Some(word.clone()).filter(|word| word.text != "--null" && word.text != "--quiet"),
    };
    let args: Vec<Word> = command.args.iter().filter_map(plain).collect();
    let mut search = search::of_words(&command.program, &args)?.ok()?;
    search.scope.folder = command.cwd.as_ref()?.join(&search.scope.folder);
    (search.output == Output::Paths).then(|| lookup.matching(&search))?
}

pub(super) fn ends_names_with_nul(command: &Command) -> bool {
    let letters = nul_letter(command);
    command.has_arg("-print0, --print0, --null")
        || command.args.iter().filter_map(cluster).any(|it| it.chars().any(|c| Some(c) == letters))
}

fn nul_letter(command: &Command) -> Option<char> {
    match command.program.as_str() {
        "grep" | "egrep" | "fgrep" => Some('Z'),
        "rg" | "fd" | "fdfind" => Some('0'),
        "git" => Some('z'),
        _ => None,
    }
}

/// The letters of `-abc`, unless one of them could have a value joined to it.
fn cluster(word: &Word) -> Option<&str> {
    let letters = word.text.strip_prefix('-').filter(|letters| !letters.is_empty())?;
    letters.chars().all(|c| c.is_ascii_alphanumeric() && !"egtTm".contains(c)).then_some(letters)
}

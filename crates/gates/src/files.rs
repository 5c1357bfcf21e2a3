//! Lists of files, for messages and for commands.

use andon_text::{excerpt, list, shell_word};

const MOST_SHOWN: usize = 8;

/// The first few of `count` files, by name.
pub(crate) fn named<'a>(files: impl IntoIterator<Item = &'a String>, count: usize) -> String {
    let mut names =
        Vec::from_iter(files.into_iter().take(MOST_SHOWN).map(|file| excerpt(file, 120)));
    if count > names.len() {
        names.push(format!("{} more", count - names.len()));
    }
    list(names)
}

/// As git's arguments, in which no character is a wildcard.
pub(crate) fn pathspecs(files: &[String]) -> String {
    let word = |file: &String| match file.contains(['*', '?', '[', '\\']) || file.starts_with(':') {
        true => shell_word(&format!(":(literal){file}")),
        false => shell_word(file),
    };
    Vec::from_iter(files.iter().map(word)).join(" ")
}

/// The start of a git command for a work tree that the agent's folder may not be in.
pub(crate) fn git(elsewhere: Option<&str>) -> String {
    elsewhere.map_or("git".to_owned(), |top| format!("git -C {}", shell_word(top)))
}

//! The complaint about a name that a table does not have.

use andon_text as text;
use andon_text::yaml::{Entry, Problem};

pub(super) fn unknown<'a>(
    what: &str,
    entry: &Entry,
    known: impl IntoIterator<Item = &'a str>,
) -> Problem {
    let (key, hint) = (text::excerpt(&entry.key, 40), text::suggestion(&entry.key, known));
    Problem { line: entry.line, message: format!("unknown {what} `{key}`{hint}") }
}

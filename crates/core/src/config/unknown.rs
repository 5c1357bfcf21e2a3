//! The complaint about a name that a table does not have.

use andon_text::yaml::{Entry, Problem};
use andon_text::{excerpt, suggestion};

pub(super) fn unknown<'a>(
    what: &str,
    entry: &Entry,
    known: impl IntoIterator<Item = &'a str>,
) -> Problem {
    let (key, hint) = (excerpt(&entry.key, 40), suggestion(&entry.key, known));
    Problem { line: entry.line, message: format!("unknown {what} `{key}`{hint}") }
}

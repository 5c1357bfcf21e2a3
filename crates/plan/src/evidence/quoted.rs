//! A command as a plan quotes it.

use std::path::Path;

use andon_shell::search::{self, ReadToolSearch, Repeatable};
use andon_shell::{Place, Script, parse};
use andon_text::{Fingerprint, Phrases};

use super::wording;
use crate::history::{History, command_keys, search_tool_key};

/// Where a quoted command is taken to start. Only the tree knows the real folder, and a `cd` out of
/// this one leads outside the tree.
pub(crate) const START: &str = "/<session>/<folder>";

const ARROWS: [&str; 5] = ["→", " -> ", " => ", "⇒", " — "];
const LONGEST_COMMAND: usize = 2000;
static SEARCH_PROGRAMS: Phrases = Phrases::new("grep, egrep, fgrep, rg, git, find, ls, cd");

pub(super) struct QuotedCommand {
    pub text: String,
    /// `None` for a command that is no search.
    pub search: Option<Repeatable>,
    /// `None` for a call to one of the host's tools.
    pub script: Option<Script>,
    keys: Vec<Fingerprint>,
}

impl QuotedCommand {
    /// Text that is known to be a command, as what follows a prompt is.
    pub(crate) fn command(text: &str, read_tool: ReadToolSearch) -> Self {
        let text = text.trim();
        let (search, keys, script) = if text.len() > LONGEST_COMMAND {
            (None, Vec::new(), None)
        } else if let Some(call) = read_tool(text) {
            (Some(call.search), vec![search_tool_key(&call.pattern)], None)
        } else {
            let script = parse_quoted(text);
            (search::of_script(&script, Path::new(START)), command_keys(&script), Some(script))
        };
        Self { text: text.to_owned(), search, script, keys }
    }

    /// Text that may be anything, if it is a search.
    pub(crate) fn search(text: &str, read_tool: ReadToolSearch) -> Option<Self> {
        let (first, _) = text.split_once([' ', '(', ':'])?;
        let likely = SEARCH_PROGRAMS.has(first) || read_tool(text).is_some();
        likely.then(|| Self::command(text, read_tool)).filter(|quoted| quoted.search.is_some())
    }

    /// Whether the session ran it. A `grep` also counts if the host's search tool had its pattern.
    pub(crate) fn ran(&self, history: &History) -> bool {
        let seen = |keys: &[Fingerprint]| {
            !keys.is_empty() && keys.iter().all(|key| history.ran.contains(key))
        };
        seen(&self.keys) || self.patterns().any(|pattern| seen(&[search_tool_key(pattern)]))
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &String> {
        let query = self.search.iter().flatten().filter_map(|search| search.query.as_ref());
        query.flat_map(|query| &query.patterns)
    }
}

pub(crate) fn parse_quoted(text: &str) -> Script {
    parse(text, Place { cwd: Path::new(START), home: None })
}

pub(super) fn after_prompt(text: &str) -> Option<&str> {
    let prompted = ["$ ", "❯ ", "% "].iter().find_map(|prompt| text.strip_prefix(prompt));
    prompted
        .or_else(|| text.strip_prefix("> ").filter(|rest| rest.starts_with(char::is_alphabetic)))
}

/// A command, and what follows it after an arrow or `#` that is outside quotation marks.
pub(super) fn split_result(text: &str) -> (&str, &str) {
    let mut quote = None;
    for (at, c) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let mut marks = ARROWS.iter().chain(&[" # "]);
        match quote {
            Some(open) if c == open && !before.ends_with('\\') => quote = None,
            Some(_) => {}
            None if matches!(c, '"' | '\'') => quote = Some(c),
            None => {
                if let Some(result) = marks.find_map(|mark| rest.strip_prefix(mark)) {
                    return (before, result.trim());
                }
                if rest.starts_with(" (") && wording::says_nothing_found(rest).is_some() {
                    return (before, rest);
                }
            }
        }
    }
    (text, "")
}

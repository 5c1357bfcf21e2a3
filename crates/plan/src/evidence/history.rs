//! What the session saw happen, as far as evidence needs it.

use std::collections::HashSet;

use andon_shell::search::is_scenery;
use andon_shell::{Command, Script};
use andon_text::Fingerprint;

const MOST_KEYS: usize = 8;

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct History {
    /// The [`command_keys`] and [`search_tool_keys`] of every call that ran.
    pub ran: HashSet<Fingerprint>,
    /// Relative to the work tree, with forward slashes.
    pub edited: HashSet<String>,
}

/// One key for the head of each pipeline, so that quoting, redirections, a `cd` before it and
/// filters after it make no difference.
pub fn command_keys(script: &Script) -> Vec<Fingerprint> {
    let key = |command: &Command| {
        let words = command.args.iter().map(|word| word.text.trim_start_matches("./"));
        let words = words.map(|word| word.trim_end_matches('/'));
        words.fold(Fingerprint::of(&command.program), Fingerprint::and)
    };
    let heads = script.commands.iter().filter(|c| !c.reads_pipe && !is_scenery(c));
    heads.take(MOST_KEYS).map(key).collect()
}

/// The keys of a call to one of the host's search tools.
pub fn search_tool_keys(pattern: &str) -> Vec<Fingerprint> {
    vec![Fingerprint::of("search tool").and(pattern)]
}

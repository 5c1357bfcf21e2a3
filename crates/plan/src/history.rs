//! What the session saw happen, as far as a plan's checks need it. The journal keeps fingerprints
//! of it, and no text.

use std::collections::HashSet;
use std::path::Path;

use andon_shell::search::{self, is_scenery};
use andon_shell::{Command, Script};
use andon_text::{Fingerprint, Phrases};

use crate::document::file_name;
use crate::terms::{of_file, of_pattern};

const MOST_COMMANDS: usize = 8;
const MOST_WORDS: usize = 8;
const MOST_FILES: usize = 16;
const MOST_TERMS: usize = 8;

static SHOWS_FILES: Phrases = Phrases::new(
    "cat, head, tail, sed, awk, less, more, bat, nl, grep, egrep, fgrep, rg, diff, get-content, gc,
    type",
);

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct History {
    /// The keys of every call that ran, as the functions of this module make them.
    pub ran: HashSet<Fingerprint>,
    /// Relative to the work tree, with forward slashes.
    pub edited: HashSet<String>,
    /// andon saw the conversation begin, so what it has not seen did not happen.
    pub is_whole: bool,
}

impl History {
    /// Whether the agent has seen some of this file.
    pub(crate) fn has_opened(&self, path: &str) -> bool {
        self.ran.contains(&file_key(path)) || self.edited.contains(path)
    }

    pub(crate) fn never_opened(&self, path: &str) -> bool {
        self.is_whole && !self.ran.contains(&unnamed_read_key()) && !self.has_opened(path)
    }

    /// Whether a search, or the name of a file that was read, had this term.
    pub(crate) fn has_sought(&self, term: &str) -> bool {
        self.ran.contains(&term_key(term))
    }

    /// Whether nothing like the command has run, even with other flags or behind another launcher.
    pub(crate) fn never_ran(&self, command: &Command) -> bool {
        self.is_whole && self.lacks(command, 2)
    }

    /// Whether one of the command's first words was in no command that ran.
    pub(crate) fn lacks(&self, command: &Command, words: usize) -> bool {
        word_keys(command).take(words).any(|key| !self.ran.contains(&key))
    }
}

/// One key for the head of each pipeline, so that quoting, redirections, a `cd` before it and
/// filters after it make no difference.
pub(crate) fn command_keys(script: &Script) -> Vec<Fingerprint> {
    let key = |command: &Command| {
        let words = command.args.iter().map(|word| word.text.trim_start_matches("./"));
        let words = words.map(|word| word.trim_end_matches('/'));
        words.fold(Fingerprint::of(&command.program), Fingerprint::and)
    };
    heads(script).map(key).collect()
}

pub(crate) fn heads(script: &Script) -> impl Iterator<Item = &Command> {
    script.commands.iter().filter(|c| !c.reads_pipe && !is_scenery(c)).take(MOST_COMMANDS)
}

/// The keys of a command line that ran. `relative` gives a path as the work tree knows it.
pub fn script_keys(script: &Script, relative: impl Fn(&Path) -> String) -> Vec<Fingerprint> {
    let mut keys = command_keys(script);
    for command in heads(script) {
        let patterns = search::patterns(command);
        keys.extend(patterns.iter().flat_map(|pattern| sought(pattern)));
        if !SHOWS_FILES.has(&command.program.to_lowercase()) {
            keys.extend(word_keys(command));
            continue;
        }
        let words = command.args.iter().filter(|word| !word.text.starts_with('-'));
        for word in words.filter(|word| !patterns.contains(&word.text)).take(MOST_FILES) {
            let is_named = word.literal && !word.glob;
            match command.resolve(&word.text).filter(|_| is_named) {
                Some(path) if path.extension().is_some() => {
                    keys.extend(read_keys(&relative(&path)))
                }
                None if patterns.is_empty() => keys.push(unnamed_read_key()),
                _ => {}
            }
        }
    }
    keys
}

/// The keys of a call to one of the host's search tools.
pub fn search_tool_keys(pattern: &str) -> Vec<Fingerprint> {
    sought(pattern).chain([search_tool_key(pattern)]).collect()
}

pub(crate) fn search_tool_key(pattern: &str) -> Fingerprint {
    Fingerprint::of("search tool").and(pattern)
}

/// The keys of showing the agent a file, given relative to the work tree.
pub fn read_keys(path: &str) -> Vec<Fingerprint> {
    of_file(path).iter().map(|term| term_key(term)).chain([file_key(path)]).collect()
}

/// The key of a call that may have shown files which andon cannot name.
pub fn unnamed_read_key() -> Fingerprint {
    Fingerprint::of("unnamed read")
}

fn sought(pattern: &str) -> impl Iterator<Item = Fingerprint> + use<> {
    of_pattern(pattern).into_iter().take(MOST_TERMS).map(|term| term_key(&term))
}

fn file_key(path: &str) -> Fingerprint {
    Fingerprint::of("file").and(path)
}

fn term_key(term: &str) -> Fingerprint {
    Fingerprint::of("term").and(term)
}

/// The program and its first operands, without their folders. `python3` is `python`, and
/// any package manager is `npm`.
fn word_keys(command: &Command) -> impl Iterator<Item = Fingerprint> {
    let program = match command.program.as_str() {
        "pnpm" | "yarn" | "bun" => "npm",
        program => program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'),
    };
    let operands = command.args.iter().map(|word| word.text.trim_end_matches('/'));
    // A plan shortens inline code, and leaves blanks in a long line.
    let is_exact = |word: &&str| {
        !word.starts_with('-')
            && !word.contains([' ', '\n', '…', '<'])
            && !matches!(*word, "..." | "run")
    };
    let names = operands.filter(is_exact).map(file_name);
    [program]
        .into_iter()
        .chain(names)
        .take(MOST_WORDS)
        .map(|word| Fingerprint::of("word").and(word))
}

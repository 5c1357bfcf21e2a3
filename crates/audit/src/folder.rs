//! A loop folder's files, as text.

use std::collections::BTreeMap;

use andon_text::Phrases;

pub(crate) const RUNNER: &str = "run-loop.sh";
pub(crate) const GOAL: &str = "goal.md";
pub(crate) const PROGRESS: &str = "progress.md";
pub(crate) const DONE: &str = "done.md";
pub(crate) const VERIFY: &str = "verify.sh";
pub(crate) const DECISIONS: &str = "decisions.md";
pub(crate) const STATE: &str = "state.env";
pub(crate) const STATE_SUM: &str = "state.env.sha256";
pub(crate) const GOAL_SUM: &str = ".goal.sha256";
pub(crate) const PINS: &str = ".pins.sha256";
pub(crate) const BASELINE: &str = "dirty-start-paths.nul";
pub(crate) const OLD_BASELINE: &str = "dirty-start-paths.txt";
pub(crate) const COSTS: &str = ".cost-usd";
pub(crate) const SIGNATURES: &str = ".action-sig.log";
pub(crate) const CIRCUIT: &str = ".circuit-state";
pub(crate) const LOCK: &str = ".run-loop.lock";
pub(crate) const LOG: &str = "runner.log";
pub(crate) const EVENTS: &str = "runner.jsonl";

/// The files that must be read whole.
pub const WHOLE_FILES: &[&str] = &[
    RUNNER,
    GOAL,
    VERIFY,
    STATE,
    STATE_SUM,
    GOAL_SUM,
    PINS,
    BASELINE,
    OLD_BASELINE,
    COSTS,
    CIRCUIT,
    LOCK,
];
/// The files of which the end is enough.
pub const LOGS: &[&str] = &[PROGRESS, DONE, DECISIONS, SIGNATURES, LOG, EVENTS];
/// A folder with none of these is no loop folder.
pub const MARKS: &[&str] = &[RUNNER, GOAL, STATE];

#[derive(Debug, Default, Clone)]
pub struct Folder {
    /// The folder as evidence and commands name it. Empty for the current folder.
    pub path: String,
    /// The same for the top of the work tree or, with none, for the folder above.
    pub root: String,
    /// The folder, relative to `root`.
    pub within_root: String,
    /// Those that exist, by name.
    pub files: BTreeMap<&'static str, File>,
}

#[derive(Debug, Default, Clone)]
pub struct File {
    /// As [`text::decode`](andon_text::decode) gives it.
    pub text: String,
    /// The lines of a long log that come before `text`.
    pub skipped_lines: usize,
}

/// A line that is not blank, trimmed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// The file ends in it with no line break, so its writer may not have finished.
    pub may_be_torn: bool,
}

impl Folder {
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(|file| file.text.as_str())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub(crate) fn lines(&self, name: &str) -> impl Iterator<Item = Line<'_>> + use<'_> {
        let lines = self.files.get(name).into_iter().flat_map(|file| {
            file.text.split_inclusive('\n').enumerate().map(|(index, line)| Line {
                number: file.skipped_lines.saturating_add(index + 1),
                text: line.trim(),
                may_be_torn: !line.ends_with('\n'),
            })
        });
        lines.filter(|line| !line.text.is_empty())
    }

    /// The lines that are not `#` comments.
    pub(crate) fn code(&self, name: &str) -> impl Iterator<Item = Line<'_>> + use<'_> {
        self.lines(name).filter(|line| !line.text.starts_with('#'))
    }

    /// Whether a script has one of these lower-case texts outside its comment lines.
    pub(crate) fn mentions(&self, name: &str, texts: &Phrases) -> bool {
        let mut lines = self.code(name).map(|line| line.text.to_lowercase());
        lines.any(|line| texts.occurs_in(&line))
    }

    pub(crate) fn path_of(&self, name: &str) -> String {
        join(&self.path, name)
    }
}

/// Joins two parts of a path, with `./` in front if a program could take it for an option.
pub(crate) fn join(folder: &str, name: &str) -> String {
    let path = match folder.is_empty() || name.starts_with('/') {
        true => name.to_owned(),
        false => format!("{}/{name}", folder.trim_end_matches('/')),
    };
    if path.starts_with(['-', '+']) { format!("./{path}") } else { path }
}

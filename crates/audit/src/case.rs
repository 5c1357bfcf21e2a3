//! A loop folder once it is parsed, and a builder for findings about it.

use andon_core::catalog::{Entry, Phase};
use andon_text as text;
use andon_text::{listed, shell_word};

use super::assignments::Assignments;
use super::folder::{self, CIRCUIT, Folder, GOAL, LOCK, LOG, Line, RUNNER, STATE};
use super::goal::Goal;
use super::history::{History, Places};
use super::{Answer, Finding, Host, Mode, Outside, Repository};

const MOST_EVIDENCE: usize = 20;

/// A finding, none, or why the files cannot settle it.
pub(crate) type Outcome = Answer<Option<Finding>>;

pub(crate) struct Case<'a> {
    pub folder: &'a Folder,
    pub outside: &'a dyn Outside,
    pub host: Host<'a>,
    pub mode: Mode,
    pub state: Assignments,
    pub history: History,
    pub circuit: Assignments,
    /// The runner's settings. Empty if there is no runner.
    pub runner: Assignments,
    goal: Goal,
}

/// A finding that still lacks its next step.
pub(crate) struct Draft<'a> {
    case: &'a Case<'a>,
    entry: Entry,
    observed: String,
    evidence: Vec<String>,
}

impl<'a> Case<'a> {
    pub(crate) fn new(
        folder: &'a Folder,
        outside: &'a dyn Outside,
        host: Host<'a>,
        mode: Mode,
    ) -> Self {
        let text = |name| folder.text(name).unwrap_or_default();
        Self {
            folder,
            outside,
            host,
            mode,
            state: Assignments::of_env(text(STATE)),
            history: History::read(folder),
            circuit: Assignments::of_env(text(CIRCUIT)),
            runner: Assignments::of_script(text(RUNNER)),
            goal: Goal::read(text(GOAL)),
        }
    }

    pub(crate) fn needs(&self, name: &str) -> Answer<()> {
        self.folder.has(name).then_some(()).ok_or_else(|| format!("there is no {name}"))
    }

    pub(crate) fn settings(&self) -> Answer<&Assignments> {
        self.needs(RUNNER).map(|()| &self.runner)
    }

    pub(crate) fn goal(&self) -> Answer<&Goal> {
        self.needs(GOAL).map(|()| &self.goal)
    }

    pub(crate) fn has_status(&self, status: &str) -> bool {
        self.state.get("LAST_STATUS").is_some_and(|value| value.is(status))
    }

    pub(crate) fn has_started(&self) -> bool {
        self.history.latest().next().is_some()
    }

    /// The process that the lock names.
    pub(crate) fn holder(&self) -> Option<u32> {
        let line = self.folder.code(LOCK).next()?.text;
        let line = line.split_once('=').map_or(line, |(_, value)| value);
        line.split_whitespace().next()?.trim_matches(['"', '\'']).parse().ok()
    }

    /// Whether the loop has iterations to go, even if none is under way this moment.
    pub(crate) fn is_running(&self) -> bool {
        let is_held = || self.holder().is_some_and(|id| self.outside.is_alive(id) == Ok(true));
        self.mode == Mode::Live
            && !self.has_status("DONE")
            && (self.has_status("CONTINUE") || is_held())
    }

    /// The status at the foot of the log, unless iterations have followed it.
    pub(crate) fn footer(&self) -> Option<Line<'a>> {
        let status = |line: Line<'a>| {
            let text =
                line.text.strip_prefix("NEXUS_LOOP_STATUS")?.trim_start_matches([':', ' ', '\t']);
            Some(Line { text, ..line })
        };
        let footer = self.folder.lines(LOG).filter_map(status).last()?;
        self.history.log.last().is_none_or(|last| last.line < footer.number).then_some(footer)
    }

    /// The files and lines that say the loop is done.
    pub(crate) fn done_claims(&self) -> Places {
        let state = self.has_status("DONE").then(|| (STATE, self.state.line("LAST_STATUS")));
        let footer =
            self.footer().filter(|line| line.text == "DONE").map(|line| (LOG, line.number));
        let said = self.history.latest_where(|last| last.ended);
        state.into_iter().chain(footer).chain(said).collect()
    }

    pub(crate) fn needs_repository(&self) -> Answer<()> {
        match self.outside.repository() {
            Repository::Whole | Repository::Shallow => Ok(()),
            _ => Err("the folder is in no git repository".to_owned()),
        }
    }

    /// A branch or commit that the state names. Outside git, runners write a word for "none".
    pub(crate) fn revision(&self, key: &str) -> Option<&str> {
        let is_none = |name: &str| listed("none, unknown, null, n/a", &name.to_lowercase());
        self.state.get(key).map(|value| value.text.as_str()).filter(|name| !is_none(name))
    }

    /// The id of the commit that the loop began from.
    pub(crate) fn base(&self) -> Answer<String> {
        self.needs_repository()?;
        let name = self.revision("LOOP_BASE").ok_or("state.env has no LOOP_BASE")?;
        Ok(self.outside.commit(name)?.ok_or("LOOP_BASE names no commit")?)
    }

    pub(crate) fn phase(&self) -> Phase {
        let state = self.circuit.get("CB_STATE").map_or("", |state| &state.text);
        let is_named = |phase: &Phase| text::same_name(state, phase.into_str());
        [Phase::Open, Phase::HalfOpen].into_iter().find(is_named).unwrap_or(Phase::Closed)
    }

    /// One of the folder's files, as a path from the top of the work tree.
    pub(crate) fn within_root(&self, name: &str) -> String {
        folder::join(&self.folder.within_root, name)
    }

    /// Whether a path from the top of the work tree is one of the loop's own files.
    pub(crate) fn is_in_folder(&self, path: &str) -> bool {
        let own = self.within_root("");
        !own.is_empty() && path.starts_with(&own)
    }

    /// One of the folder's files, as a word of a command.
    pub(crate) fn word(&self, name: &str) -> String {
        shell_word(&self.folder.path_of(name))
    }

    /// A path from the top of the work tree, as a word of a command.
    pub(crate) fn word_in_tree(&self, path: &str) -> String {
        shell_word(&folder::join(&self.folder.root, path))
    }

    /// A git command. `fixed` is andon's own text, and `paths` are quoted.
    pub(crate) fn git<'p>(&self, fixed: &str, paths: impl IntoIterator<Item = &'p str>) -> String {
        let place = match self.folder.root.as_str() {
            "" => String::new(),
            root => format!(" -C {}", shell_word(root)),
        };
        let paths: Vec<String> = paths.into_iter().take(MOST_EVIDENCE).map(shell_word).collect();
        match paths.is_empty() {
            true => format!("git{place} {fixed}"),
            false => format!("git{place} --literal-pathspecs {fixed} -- {}", paths.join(" ")),
        }
    }

    pub(crate) fn found(&'a self, entry: Entry, observed: impl Into<String>) -> Draft<'a> {
        Draft { case: self, entry, observed: observed.into(), evidence: Vec::new() }
    }
}

impl Draft<'_> {
    /// Cites a line of one of the folder's files. One that is missing is cited at line 1.
    pub(crate) fn at(self, name: &str, line: usize) -> Self {
        let path = self.case.folder.path_of(name);
        self.citing(&path, line)
    }

    pub(crate) fn at_each<'n>(self, places: impl IntoIterator<Item = (&'n str, usize)>) -> Self {
        places.into_iter().fold(self, |draft, (name, line)| draft.at(name, line))
    }

    /// Cites a line of a file in the work tree.
    pub(crate) fn in_tree(self, path: &str, line: usize) -> Self {
        let path = folder::join(&self.case.folder.root, path);
        self.citing(&path, line)
    }

    fn citing(mut self, path: &str, line: usize) -> Self {
        let place = format!("{path}:{line}");
        if self.evidence.len() < MOST_EVIDENCE && !self.evidence.contains(&place) {
            self.evidence.push(place);
        }
        self
    }

    /// The next step is to edit one of the folder's files.
    pub(crate) fn edit(self, name: &str, recommendation: impl Into<String>) -> Outcome {
        let command = format!("${{EDITOR:-vi}} {}", self.case.word(name));
        self.next(recommendation, command)
    }

    pub(crate) fn next(self, recommendation: impl Into<String>, command: String) -> Outcome {
        let mut report = self.entry.report(self.evidence, recommendation.into(), command);
        report.circuit_state = self.case.phase();
        Ok(Some(Finding { report, observed: self.observed }))
    }
}

/// Text from the folder, short and harmless, to stand in a sentence.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text::excerpt(text, 80))
}

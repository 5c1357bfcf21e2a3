//! What one reader found.

use std::collections::BTreeSet;

use andon_shell::checks::{CheckKind, Stack};

use crate::scan::Place;
use crate::{Failure, Kind, kind};

pub(crate) const MOST_FAILURES: usize = 200;
const LONGEST_TEXT: usize = 400;

#[derive(Default)]
pub(crate) struct Tally {
    pub runner: &'static str,
    pub check: CheckKind,
    pub stack: Option<Stack>,
    /// Something failed, whether or not it is counted or named.
    pub is_red: bool,
    /// Some test passed, whether or not it is counted. Of another check: it says that it passed.
    pub has_pass: bool,
    /// The tool calls it a failure that it found no test.
    pub failed_for_no_tests: bool,
    /// A run is under way, and its summary has not come.
    pub is_running: bool,
    /// The summaries seen are not all that there were.
    pub is_partial: bool,
    /// Passed and failed, once there is a summary.
    pub totals: Option<(Option<u32>, u32)>,
    /// How many errors a compiler or linter says that it found.
    pub errors: Option<u32>,
    pub failures: Vec<Failure>,
    /// Files with compile errors. They cannot be counted from `failures`, which has a limit.
    pub broken_files: BTreeSet<String>,
}

impl Tally {
    pub(crate) fn new(runner: &'static str) -> Self {
        Self { runner, ..Self::default() }
    }

    pub(crate) fn summary(&mut self, passed: Option<u32>, failed: u32) {
        self.is_running = false;
        self.is_red |= failed > 0;
        self.has_pass |= passed.is_some_and(|count| count > 0);
        let (all_passed, all_failed) = self.totals.unwrap_or((Some(0), 0));
        self.totals = Some((add(all_passed, passed), all_failed.saturating_add(failed)));
    }

    /// Runners name a failure several times over. Later mentions fill in what the first lacked.
    pub(crate) fn fail(&mut self, new: Failure) {
        self.is_red = true;
        let is_same = |old: &&mut Failure| match new.name {
            Some(_) => {
                old.name == new.name
                    && (old.path == new.path || old.path.is_none() || new.path.is_none())
            }
            None => **old == new,
        };
        if let Some(old) = self.failures.iter_mut().find(is_same) {
            old.path = old.path.take().or(new.path);
            old.line = old.line.or(new.line);
            if old.message.is_empty() && !new.message.is_empty() {
                (old.message, old.kind) = (new.message, new.kind);
            }
        } else if self.failures.len() < MOST_FAILURES {
            self.failures.push(new);
        }
    }

    pub(crate) fn compile_error(&mut self, place: Option<Place>, message: &str) {
        self.error(Failure::new(message, kind::of_build(message)).at(place));
    }

    /// What a compiler or linter found.
    pub(crate) fn error(&mut self, error: Failure) {
        self.broken_files.extend(error.path.clone());
        self.fail(error);
    }

    /// A compiler's summary: no test ran, and each file with errors is one failure.
    pub(crate) fn count_broken_files(&mut self) {
        if self.is_red {
            let files = u32::try_from(self.broken_files.len()).unwrap_or(u32::MAX);
            self.summary(Some(0), files.max(1));
        }
    }

    /// Takes in another part of the same run.
    pub(crate) fn absorb(&mut self, other: Self) {
        let is_running = self.is_running;
        if let Some((passed, failed)) = other.totals {
            self.summary(passed, failed);
        }
        self.is_running = is_running;
        self.is_red |= other.is_red;
        other.failures.into_iter().for_each(|failure| self.fail(failure));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.totals.is_none() && !self.is_red && !self.is_running && !self.has_pass
    }
}

pub(crate) fn add(a: Option<u32>, b: Option<u32>) -> Option<u32> {
    Some(a?.saturating_add(b?))
}

impl Failure {
    pub(crate) fn new(message: &str, kind: Kind) -> Self {
        Self { message: shortened(message), kind, ..Self::default() }
    }

    /// A failure whose kind is told from its message. With no message it is taken for an assertion.
    pub(crate) fn of(message: &str) -> Self {
        Self::new(message, if message.is_empty() { Kind::Assertion } else { kind::of(message) })
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: Some(shortened(name)).filter(|name| !name.is_empty()), ..self }
    }

    pub(crate) fn at(self, place: Option<Place>) -> Self {
        let Some(place) = place else { return self };
        Self { path: Some(shortened(place.path)), line: Some(place.line), ..self }
    }

    /// The test's own file outranks a place found elsewhere.
    pub(crate) fn in_file(self, file: Option<&str>) -> Self {
        let Some(file) = file else { return self };
        let is_there = self.path.as_ref().is_some_and(|path| Place { path, line: 0 }.is_in(file));
        Self { path: Some(shortened(file)), line: self.line.filter(|_| is_there), ..self }
    }
}

fn shortened(text: &str) -> String {
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    text.trim().chars().take(LONGEST_TEXT).map(visible).collect()
}

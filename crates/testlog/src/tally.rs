//! What one reader found, and how several readers' findings add up.

use std::collections::BTreeSet;

use crate::scan::Place;
use crate::{Failure, Kind, Report, TestResult, kind};

pub const MOST_FAILURES: usize = 200;
const LONGEST_TEXT: usize = 400;

#[derive(Default)]
pub struct Tally {
    pub runner: &'static str,
    /// Something failed, whether or not it is counted or named.
    pub is_red: bool,
    /// Some test passed, whether or not it is counted.
    pub has_pass: bool,
    /// A run is under way, and its summary has not come.
    pub is_running: bool,
    /// The summaries seen are not all that there were.
    pub is_partial: bool,
    /// Passed and failed, once there is a summary.
    totals: Option<(Option<u32>, u32)>,
    pub failures: Vec<Failure>,
    /// Kept apart from `failures`, which is capped.
    broken_files: BTreeSet<String>,
}

impl Tally {
    pub fn new(runner: &'static str) -> Self {
        Self { runner, ..Self::default() }
    }

    pub fn summary(&mut self, passed: Option<u32>, failed: u32) {
        self.is_running = false;
        self.is_red |= failed > 0;
        self.has_pass |= passed.is_some_and(|it| it > 0);
        let (all_passed, all_failed) = self.totals.unwrap_or((Some(0), 0));
        self.totals = Some((add(all_passed, passed), all_failed.saturating_add(failed)));
    }

    /// Runners name a failure several times over. Later mentions fill in what the first lacked.
    pub fn fail(&mut self, new: Failure) {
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

    pub fn compile_error(&mut self, place: Option<Place>, message: &str) {
        self.broken_files.extend(place.map(|it| short(it.path)));
        self.fail(Failure::new(message, kind::of_build(message)).at(place));
    }

    /// A compiler's summary: no test ran, and each file with errors is one failure.
    pub fn count_broken_files(&mut self) {
        if self.is_red {
            self.summary(
                Some(0),
                u32::try_from(self.broken_files.len().max(1)).unwrap_or(u32::MAX),
            );
        }
    }

    /// Takes in another part of the same run.
    pub fn absorb(&mut self, other: Self) {
        let is_running = self.is_running;
        if let Some((passed, failed)) = other.totals {
            self.summary(passed, failed);
        }
        self.is_running = is_running;
        self.is_red |= other.is_red;
        other.failures.into_iter().for_each(|failure| self.fail(failure));
    }

    pub fn is_empty(&self) -> bool {
        self.totals.is_none() && !self.is_red && !self.is_running
    }
}

fn add(a: Option<u32>, b: Option<u32>) -> Option<u32> {
    Some(a?.saturating_add(b?))
}

pub fn report(mut tallies: Vec<Tally>, may_hide_failures: bool) -> Report {
    tallies.retain(|tally| !tally.is_empty());
    let Some(chief) = tallies.iter().find(|it| it.is_red).or(tallies.first()) else {
        return Report::default();
    };
    let is_whole = !may_hide_failures && tallies.iter().all(|it| !it.is_running);
    let result = if chief.is_red {
        TestResult::Red
    } else if is_whole && tallies.iter().any(|it| it.has_pass) {
        TestResult::Green
    } else {
        TestResult::Unknown
    };
    let (runner, is_counted) = (Some(chief.runner), is_whole || chief.is_red);
    let (mut passed, mut failed) = (is_counted.then_some(0), is_counted.then_some(0));
    for tally in &tallies {
        let totals = tally.totals.filter(|_| !tally.is_running && !tally.is_partial);
        passed = add(passed, totals.and_then(|it| it.0));
        failed = add(failed, totals.map(|it| it.1).filter(|it| *it > 0 || !tally.is_red));
    }
    let failures = tallies.into_iter().flat_map(|it| it.failures).take(MOST_FAILURES).collect();
    Report { runner, result, passed, failed, failures }
}

impl Failure {
    pub(crate) fn new(message: &str, kind: Kind) -> Self {
        Self { message: short(message), kind, ..Self::default() }
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: Some(short(name)).filter(|it| !it.is_empty()), ..self }
    }

    pub(crate) fn at(self, place: Option<Place>) -> Self {
        let Some(place) = place else { return self };
        Self { path: Some(short(place.path)), line: Some(place.line), ..self }
    }

    /// The test's own file outranks a place found elsewhere.
    pub(crate) fn in_file(self, file: Option<&str>) -> Self {
        let Some(file) = file else { return self };
        let is_there = self.path.as_ref().is_some_and(|path| Place { path, line: 0 }.is_in(file));
        Self { path: Some(short(file)), line: self.line.filter(|_| is_there), ..self }
    }
}

fn short(text: &str) -> String {
    let visible = |it: char| if it.is_control() { ' ' } else { it };
    text.trim().chars().take(LONGEST_TEXT).map(visible).collect()
}

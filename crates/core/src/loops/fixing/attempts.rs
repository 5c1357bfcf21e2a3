//! The count of attempts at one failing set of tests.

use serde::{Deserialize, Serialize};

use super::{Diagnosis, Run, Trend};
use crate::fingerprint::Fingerprint;
use crate::is_default;
use crate::recent::Recent;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Loop {
    /// The latest run whose tests spoke, or the latest of all while none has.
    pub last: Run,
    pub trend: Trend,
    pub diagnosis: Diagnosis,
    /// Red runs that followed an edit, and the first one.
    pub iteration: u64,
    /// Attempts since the last sign of progress.
    pub stalled: u64,
    /// Attempts since the last new lowest count, compile errors included.
    pub failed_attempts: u64,
    /// Red runs in a row with no edit between them.
    pub unedited_runs: u64,
    /// Whether the latest attempt left fewer tests failing than the one before.
    pub fell: bool,
    /// The failure count of each recent run that gave one.
    pub counts: Recent<u32, 8>,
    /// The files changed in the attempts.
    pub tried: Recent<String, 5>,
    /// How often the count has started again. A note is given once in each stretch.
    pub stretch: u64,
    /// It has been warned about, so there is something to learn from it.
    #[serde(skip_serializing_if = "is_default")]
    pub struggled: bool,
    /// A halt has been announced, and nobody has resumed it.
    #[serde(skip_serializing_if = "is_default")]
    pub halted: bool,
    /// When it began, which tells it from an earlier loop over the same tests.
    pub began: u64,
    pub(super) edited: bool,
    lowest: Option<u32>,
    fewest_errors: Option<u32>,
    most_passed: Option<u32>,
    /// The files that have had a failure.
    files: Recent<Fingerprint, 16>,
}

impl Loop {
    /// The first red run is the baseline, and no attempt.
    pub fn begin(run: &Run, began: u64) -> Self {
        let mut new = Self { iteration: 1, unedited_runs: 1, began, ..Self::default() };
        new.diagnosis = Diagnosis::of(run, Trend::First, 0);
        new.last = run.clone();
        new.remember(run);
        new
    }

    pub fn edit(&mut self, paths: &[String]) {
        self.edited = true;
        paths.iter().for_each(|path| self.tried.insert(path.clone()));
    }

    /// Adds a further red run.
    pub fn add(&mut self, run: &Run) {
        let is_attempt = std::mem::take(&mut self.edited);
        self.unedited_runs = if is_attempt { 1 } else { self.unedited_runs + 1 };
        self.iteration += u64::from(is_attempt);
        self.failed_attempts += u64::from(is_attempt);
        let (trend, index) = Trend::between(&self.last, &self.files, run);
        self.fell = run.broken == self.last.broken && is_less(run.count(), self.last.count());
        self.fell |= self.last.broken && !run.broken;
        (self.trend, self.diagnosis) = (trend, Diagnosis::of(run, trend, index));

        if run.broken {
            if is_less(Some(run.marks.len() as u32), self.fewest_errors) {
                self.failed_attempts = 0;
            }
        } else if is_less(run.count(), self.lowest) {
            self.failed_attempts = 0;
            self.start_again();
        } else if self.last.broken
            || is_less(self.most_passed, run.passed)
            || self.differs_wholly(run)
        {
            self.start_again();
            self.lowest = None;
        } else {
            self.stalled += u64::from(is_attempt);
        }
        self.remember(run);
    }

    /// A person has looked at it, so it gets a fresh allowance.
    pub fn resume(&mut self) {
        self.start_again();
        (self.iteration, self.failed_attempts, self.unedited_runs) = (0, 0, 0);
        (self.halted, self.lowest) = (false, self.last.count().filter(|_| !self.last.broken));
    }

    fn start_again(&mut self) {
        self.stalled = 0;
        self.stretch += 1;
    }

    fn differs_wholly(&self, run: &Run) -> bool {
        let tests = |run: &Run| run.marks.iter().filter_map(|mark| mark.test()).collect::<Vec<_>>();
        let (before, now) = (tests(&self.last), tests(run));
        !before.is_empty() && !now.is_empty() && now.iter().all(|test| !before.contains(test))
    }

    fn remember(&mut self, run: &Run) {
        let least = |known: Option<u32>, new: Option<u32>| known.into_iter().chain(new).min();
        if run.broken {
            self.fewest_errors = least(self.fewest_errors, Some(run.marks.len() as u32));
        } else {
            self.lowest = least(self.lowest, run.count());
            self.most_passed = self.most_passed.max(run.passed);
            run.count().into_iter().for_each(|count| self.counts.push(count));
        }
        run.marks.iter().filter_map(|mark| mark.file()).for_each(|file| self.files.insert(file));
        // Output cut down to its totals does not erase what is known of the failures.
        let says_less =
            run.marks.is_empty() && run.count().is_none_or(|n| Some(n) == self.last.count());
        if self.last.broken || !(run.broken || says_less) {
            self.last = run.clone();
        }
        self.last.scope.command.clone_from(&run.scope.command);
        // The diagnosis quotes the one failure that matters.
        self.last.quoted.truncate(1);
    }
}

/// False unless both are known.
fn is_less(a: Option<u32>, b: Option<u32>) -> bool {
    matches!((a, b), (Some(a), Some(b)) if a < b)
}

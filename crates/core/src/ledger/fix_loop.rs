//! The count of attempts at one failing set of tests.

use andon_shell::checks::CheckKind;
use andon_testlog::Kind;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Diagnosis, Trend};
use crate::recent::Recent;
use crate::record::{CheckRun, is_less};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct FixLoop {
    /// The latest run that gave test results or, until one has, the latest run.
    pub last: CheckRun,
    pub trend: Trend,
    pub diagnosis: Diagnosis,
    /// Red runs that followed an edit, and the first one.
    pub iteration: u64,
    /// Attempts since the last sign of progress.
    pub stalled: u64,
    /// Attempts since the last new lowest count, compile errors included.
    pub failed_attempts: u64,
    /// Identical red runs in a row with no edit between them.
    pub unedited_runs: u64,
    /// Whether the latest attempt left fewer failures than the run before.
    pub fell: bool,
    /// The failure count of each recent iteration that gave one.
    pub counts: Recent<u32, 8>,
    /// The files changed in the attempts.
    pub tried: Recent<String, 5>,
    /// How often the count has started again. A note is given once in each stretch.
    pub stretch: u64,
    /// It has stalled far enough for a warning, so there is something to learn from it.
    pub struggled: bool,
    /// A halt has been announced, and nobody has resumed it.
    pub announced: bool,
    /// When it began, which tells it from an earlier loop over the same tests.
    pub began: u64,
    /// The subagent that ran it last, if one did.
    pub(crate) agent: String,
    change: LastChange,
    lowest: Option<u32>,
    /// Stands in for `lowest` where the output gives no total.
    fewest_named: Option<u32>,
    fewest_errors: Option<u32>,
    /// Each set of errors that a run has given.
    error_lists: Recent<Fingerprint, 8>,
    error_classes: Recent<Fingerprint, 8>,
    most_passed: Option<u32>,
    /// The files that have had a failure.
    files: Recent<Fingerprint, 16>,
    /// Tests that failed before the last run, and not in it. Their return is no progress.
    mended: Recent<Fingerprint, 8>,
}

/// What was last done to the files since the last run.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LastChange {
    #[default]
    None,
    Edited,
    Restored,
    /// Only what shows the failure has changed, such as a script that reproduces it.
    Rewritten,
}

/// What a red run shows about the work before it.
enum Progress {
    /// Fewer failures than ever, or more passing tests.
    Best,
    /// The work has moved on to other failures, whose count is a new baseline.
    Onward,
    /// Errors have gone, and those that are left were never seen together before.
    MovedOn,
    Stalled,
    /// The tests did not run, or the output does not say how they failed.
    Unclear,
}

impl FixLoop {
    /// The first red run is the baseline, and no attempt.
    pub fn begin(run: &CheckRun, began: u64) -> Self {
        let mut new = Self { iteration: 1, unedited_runs: 1, began, ..Self::default() };
        new.diagnosis = Diagnosis::of(run, Trend::First, 0);
        new.last = run.clone();
        new.remember(run, true);
        new
    }

    pub fn edit(&mut self, paths: &[String]) {
        self.change = LastChange::Edited;
        paths.iter().for_each(|path| self.tried.insert(path.clone()));
    }

    /// Git has put files back, so a run that follows at once is a new baseline.
    pub(crate) fn restore(&mut self) {
        self.change = LastChange::Restored;
    }

    /// The script that is run has been edited, which is news but no attempt.
    pub(crate) fn rewrite(&mut self) {
        if self.change == LastChange::None {
            self.change = LastChange::Rewritten;
        }
    }

    /// The agent has waited for something, so the next run is a poll and no mere repeat.
    pub(crate) fn wait(&mut self) {
        self.unedited_runs = 0;
    }

    /// Adds a further red run.
    pub fn add(&mut self, run: &CheckRun) {
        let change = std::mem::take(&mut self.change);
        let is_attempt = change == LastChange::Edited;
        // Other options may ask a linter or a compiler another question.
        let is_other_call =
            run.scope.kind != CheckKind::Tests && run.scope.command != self.last.scope.command;
        let is_news = change != LastChange::None || is_other_call || run.contradicts(&self.last);
        self.unedited_runs = if is_news { 1 } else { self.unedited_runs + 1 };
        self.iteration += u64::from(is_attempt);
        self.failed_attempts += u64::from(is_attempt);
        match self.progress(run) {
            _ if change == LastChange::Restored => self.rebase(),
            Progress::Best => {
                self.failed_attempts = 0;
                if !run.broken {
                    self.rebase();
                }
            }
            Progress::Onward => self.rebase(),
            Progress::MovedOn => {
                self.failed_attempts = 0;
                self.rebase();
            }
            Progress::Stalled => self.stalled += u64::from(is_attempt),
            Progress::Unclear => {}
        }
        // Rerunning the tests with nothing changed leaves the trend and the diagnosis alone.
        if is_news {
            let (trend, index) = Trend::between(&self.last, &self.files, run);
            (self.trend, self.diagnosis) = (trend, Diagnosis::of(run, trend, index));
            self.fell = run.improves_on(&self.last);
        } else if self.diagnosis.failure.is_none() {
            self.diagnosis = Diagnosis::of(run, self.trend, 0);
        }
        self.remember(run, is_news);
    }

    /// A person has looked at it, so it gets a fresh allowance.
    pub fn resume(&mut self) {
        self.rebase();
        (self.iteration, self.failed_attempts, self.unedited_runs) = (0, 0, 0);
        (self.announced, self.lowest) = (false, self.last.failed.filter(|_| !self.last.broken));
    }

    fn progress(&self, run: &CheckRun) -> Progress {
        if lists_errors(run) {
            if is_less(Some(run.named), self.fewest_errors) {
                Progress::Best
            } else if lists_errors(&self.last) && self.has_moved_on(run) {
                Progress::MovedOn
            } else {
                Progress::Unclear
            }
        } else if is_less(run.failed, self.lowest)
            || is_less(run.named_only(), self.fewest_named)
            || is_less(self.most_passed, run.passed)
        {
            Progress::Best
        } else if self.last.broken || self.differs_wholly(run) || self.has_new_errors(run) {
            Progress::Onward
        } else if is_less(run.failed, self.last.failed) {
            if self.fell { Progress::Onward } else { Progress::Stalled }
        } else if run.marks.is_empty() && run.failed.is_none() {
            Progress::Unclear
        } else {
            Progress::Stalled
        }
    }

    /// Whether the same tests now get further, to errors of a class that the loop has not had.
    fn has_new_errors(&self, run: &CheckRun) -> bool {
        let mut classes = error_classes(run).peekable();
        !self.error_classes.is_empty()
            && classes.peek().is_some()
            && classes.all(|class| !self.error_classes.contains(&class))
    }

    fn has_moved_on(&self, run: &CheckRun) -> bool {
        self.last.marks.iter().any(|old| !run.marks.contains(old))
            && !run.marks.is_empty()
            && !self.error_lists.contains(&error_list(run))
    }

    fn rebase(&mut self) {
        (self.stalled, self.lowest, self.fewest_named) = (0, None, None);
        self.stretch += 1;
    }

    fn differs_wholly(&self, run: &CheckRun) -> bool {
        let is_new =
            |test| !self.last.tests().any(|old| old == test) && !self.mended.contains(&test);
        let names_tests = |run: &CheckRun| run.tests().next().is_some();
        names_tests(&self.last) && names_tests(run) && run.tests().all(is_new)
    }

    fn remember(&mut self, run: &CheckRun, is_news: bool) {
        let least = |known: Option<u32>, new: Option<u32>| known.into_iter().chain(new).min();
        if lists_errors(run) {
            self.fewest_errors = least(self.fewest_errors, Some(run.named));
            self.error_lists.insert(error_list(run));
        } else {
            self.lowest = least(self.lowest, run.failed);
            self.fewest_named = least(self.fewest_named, run.named_only());
            error_classes(run).for_each(|class| self.error_classes.insert(class));
            self.most_passed = self.most_passed.max(run.passed);
            run.failed.into_iter().filter(|_| is_news).for_each(|count| self.counts.push(count));
        }
        run.marks.iter().filter_map(|key| key.file()).for_each(|file| self.files.insert(file));
        if run.supersedes(&self.last) {
            let gone = self.last.tests().filter(|test| !run.tests().any(|new| new == *test));
            gone.for_each(|test| self.mended.insert(test));
            self.last = run.clone();
        }
        self.last.scope.command.clone_from(&run.scope.command);
        // The diagnosis holds the one failure worth quoting.
        self.last.quoted.clear();
    }
}

/// Whether it gives a compiler's or a linter's errors, which may outlast several good edits.
fn lists_errors(run: &CheckRun) -> bool {
    run.broken || !matches!(run.scope.kind, CheckKind::Tests | CheckKind::Other)
}

fn error_list(run: &CheckRun) -> Fingerprint {
    let parts = run.marks.iter().flat_map(|key| [key.file(), key.error()]).flatten();
    parts.fold(Fingerprint::default(), |all, part| all.swapping(Fingerprint::default(), part))
}

/// Such as `KeyError`. All failed assertions are of one class.
fn error_classes(run: &CheckRun) -> impl Iterator<Item = Fingerprint> {
    run.quoted.iter().filter(|failure| !failure.message.is_empty()).map(|failure| {
        let class = failure.message.split_once(':').filter(|(class, _)| !class.contains(' '));
        Fingerprint::of(class.filter(|_| failure.kind != Kind::Assertion).map_or("", |it| it.0))
    })
}

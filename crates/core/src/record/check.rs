//! One run of a check, such as the tests, as the journal keeps it.

use andon_shell::checks::CheckKind;
use andon_testlog::{Failure, Kind, Report, TestResult};
use andon_text::{Fingerprint, excerpt, redact, signature};
use serde::{Deserialize, Serialize};

use super::{CheckScope, Coverage};

const MOST_KEYS: usize = 16;
const MOST_QUOTED: usize = 3;
const LONGEST_NAME_SHOWN: usize = 72;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckRun {
    pub scope: CheckScope,
    pub result: TestResult,
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    /// The code did not compile, or the environment failed: the tests themselves said nothing.
    pub broken: bool,
    /// How many failures the output names. Cut output names only some, so this is no total.
    pub named: u32,
    pub marks: Vec<FailureKey>,
    /// The first few failures, in the order of `marks`.
    pub quoted: Vec<Failure>,
    /// The key under which the rest are kept, outside the journal.
    pub rest: Option<Fingerprint>,
    /// The command's own status was success. While it is running: the line's status will be its own.
    pub succeeded: bool,
    /// It is red by inference: the line failed in one of several checks, or changed the code again.
    pub doubtful: bool,
    /// The changes in hand were stashed, so it says nothing about them.
    pub aside: bool,
    /// It goes on in the background, and a notification will bring its result.
    pub running: bool,
    /// The call that began it, if it has ended in the background.
    pub launched_by: Option<Fingerprint>,
}

/// What tells one failure from another: its test, its file and its error. Any may be unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailureKey(pub Option<Fingerprint>, pub Option<Fingerprint>, pub Option<Fingerprint>);

impl FailureKey {
    fn of(failure: &Failure) -> Self {
        let error = (!failure.message.is_empty()).then(|| signature(&failure.message));
        // A crash outside any test is known by its error.
        let test = failure.name.as_ref().map(Fingerprint::of).or(error);
        Self(test, failure.path.as_ref().map(Fingerprint::of), error)
    }

    pub(crate) fn agrees_with(self, other: Self) -> bool {
        self.test() == other.test() && self.error().zip(other.error()).is_none_or(|(a, b)| a == b)
    }

    pub fn test(self) -> Option<Fingerprint> {
        self.0
    }

    pub fn file(self) -> Option<Fingerprint> {
        self.1
    }

    pub fn error(self) -> Option<Fingerprint> {
        self.2
    }
}

impl CheckRun {
    pub fn new(mut scope: CheckScope, report: &Report) -> Self {
        scope.runner = report.runner.map(str::to_owned);
        let is_broken =
            |failure: &Failure| matches!(failure.kind, Kind::Compile | Kind::Environment);
        let short = |words: &String| excerpt(words, 140);
        let quote = |failure: &Failure| Failure {
            name: failure.name.as_ref().map(short),
            path: failure.path.as_ref().map(short),
            message: short(&failure.message),
            ..*failure
        };
        Self {
            scope,
            result: report.result,
            passed: report.passed,
            failed: report.failed,
            broken: !report.failures.is_empty() && report.failures.iter().all(is_broken),
            named: u32::try_from(report.failures.len()).unwrap_or(u32::MAX),
            marks: report.failures.iter().take(MOST_KEYS).map(FailureKey::of).collect(),
            quoted: report.failures.iter().take(MOST_QUOTED).map(quote).collect(),
            rest: Self::unquoted(report).map(Fingerprint::of),
            ..Self::default()
        }
    }

    /// The failing tests that are not quoted, as JSON and without their messages.
    pub(crate) fn unquoted(report: &Report) -> Option<String> {
        let is_wanted = |rest: &&[Failure]| !rest.is_empty() && report.check == CheckKind::Tests;
        let bare = |failure: &Failure| Failure {
            name: failure.name.as_ref().map(|name| redact(name).into_owned()),
            message: String::new(),
            ..failure.clone()
        };
        let rest = report.failures.get(MOST_QUOTED..).filter(is_wanted)?;
        serde_json::to_string(&rest.iter().map(bare).collect::<Vec<_>>()).ok()
    }

    pub(crate) fn tests(&self) -> impl Iterator<Item = Fingerprint> {
        self.marks.iter().copied().filter_map(FailureKey::test)
    }

    /// How many failures it names, if the output gave no total.
    pub(crate) fn named_only(&self) -> Option<u32> {
        (self.failed.is_none() && self.named > 0).then_some(self.named)
    }

    /// Whether `marks` has every failure.
    pub(crate) fn names_all(&self) -> bool {
        self.failed.unwrap_or(self.named) as usize <= self.marks.len()
    }

    /// Whether the two runs had different results, and not just differently filtered output.
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        let differ = |a: Option<u32>, b: Option<u32>| is_less(a, b) || is_less(b, a);
        let shared = self.marks.iter().any(|a| other.marks.iter().any(|b| a.agrees_with(*b)));
        let both_name = !self.marks.is_empty() && !other.marks.is_empty();
        let counts_differ = differ(self.failed, other.failed) || differ(self.passed, other.passed);
        counts_differ || (both_name && !shared)
    }

    pub fn passes(&self) -> bool {
        self.result == TestResult::Green
    }

    pub fn fails(&self) -> bool {
        self.result == TestResult::Red
    }

    /// Whether it shows that the check is no longer known to be red.
    pub(crate) fn clears(&self, scope: &CheckScope) -> bool {
        !(self.aside || self.running)
            && (self.passes() || self.succeeded)
            && self.scope.covers(scope) != Coverage::No
    }

    /// The failures in a few words, such as "2 failed, such as test_total".
    pub fn summary(&self) -> Option<String> {
        let first = self.quoted.first();
        let name = first.and_then(|failure| failure.name.as_ref().or(failure.path.as_ref()));
        let name = name.map(|name| excerpt(name, LONGEST_NAME_SHOWN));
        match (self.failed.filter(|count| *count > 0 && !self.broken), name) {
            (Some(1), Some(name)) => Some(format!("1 failed: {name}")),
            (None, Some(name)) => Some(format!("failing: {name}")),
            (Some(count), Some(name)) => Some(format!("{count} failed, such as {name}")),
            (count, _) => count.map(|count| format!("{count} failed")),
        }
    }

    /// Whether more fails than in the earlier run, or something that did not fail then.
    pub(crate) fn is_worse_than(&self, earlier: &Self) -> bool {
        let is_new = |test| !earlier.tests().any(|old| old == test);
        is_less(earlier.failed, self.failed) || (earlier.names_all() && self.tests().any(is_new))
    }

    /// Whether it says at least as much of the failures as the red run before it. Output that is
    /// cut down to its totals does not, nor does a run in which the tests never started.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        let says_less = self.marks.is_empty() && !self.contradicts(earlier);
        !says_less && (earlier.broken || !self.broken)
    }

    pub(crate) fn improves_on(&self, before: &Self) -> bool {
        match (before.broken, self.broken) {
            (false, false) if self.failed.is_some() => is_less(self.failed, before.failed),
            (was, is) if was == is => (1..before.named).contains(&self.named),
            (was, _) => was,
        }
    }
}

/// Whether both are known, and `a` is the smaller.
pub(crate) fn is_less(a: Option<u32>, b: Option<u32>) -> bool {
    matches!((a, b), (Some(a), Some(b)) if a < b)
}

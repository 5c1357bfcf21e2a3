//! One run of a check, such as the tests, as the journal keeps it.

use andon_testlog::{Failure, Kind, Report, TestResult};
use andon_text::{Fingerprint, excerpt, listed, redact, signature};
use serde::{Deserialize, Serialize};

const MOST_KEYS: usize = 16;
const MOST_QUOTED: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckFact {
    /// The call is about to run the tests of an open loop again.
    Starting(CheckScope),
    /// They go on in the background, and a notification will bring the result.
    Launched(CheckScope),
    Ran(Box<CheckRun>),
}

/// Which tests a command covers, however its output is filtered.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckScope {
    /// The command that last ran it, for messages.
    pub command: String,
    pub tree: Fingerprint,
    /// Where it runs.
    pub folder: Fingerprint,
    /// Paths, packages and filters. Empty for the whole suite.
    pub selectors: Vec<String>,
    /// Known from the output, and so only after a run.
    pub runner: Option<String>,
    /// A build, or a script run by hand. It can loop like a test, but proves less.
    pub informal: bool,
}

impl CheckScope {
    /// Whether both run the same tests. `informal` is ignored, as it is only settled after a run.
    pub fn is(&self, other: &Self) -> bool {
        self.is_comparable(other) && self.selectors == other.selectors
    }

    /// Whether every test of `other` is among these.
    pub fn covers(&self, other: &Self) -> bool {
        let within = |wide: &String, narrow: &String| {
            let rest = narrow.strip_prefix(wide.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.']))
        };
        let (filters, places) = self.split();
        let (other_filters, other_places) = other.split();
        let holds = |narrow: &&String| places.iter().any(|wide| within(wide, narrow));
        let holds_places =
            places.is_empty() || (!other_places.is_empty() && other_places.iter().all(holds));
        let holds_filters = filters.iter().all(|filter| other_filters.contains(filter));
        let are_suites = self.is_comparable(other) && !self.informal && !other.informal;
        self.is(other) || (are_suites && holds_places && holds_filters)
    }

    /// Splits the selectors into filters, which narrow a run, and paths, which add to it.
    fn split(&self) -> (Vec<&String>, Vec<&String>) {
        let is_filter = |word: &&String| word.starts_with('-') && !word.starts_with("-p ");
        self.selectors.iter().partition(is_filter)
    }

    fn is_comparable(&self, other: &Self) -> bool {
        let runners_agree = match (&self.runner, &other.runner) {
            (Some(a), Some(b)) => self.informal || other.informal || family(a) == family(b),
            _ => true,
        };
        self.folder == other.folder && runners_agree
    }
}

/// A runner's language. A suite that fails to compile is reported by another tool, but is the same.
fn family(runner: &str) -> &str {
    let families = [
        ("rust", "cargo, nextest, rustc"),
        ("python", "pytest, unittest, django, python"),
        ("javascript", "jest, vitest, node, node-test, bun, tsc, tap"),
    ];
    families.iter().find(|(_, runners)| listed(runners, runner)).map_or(runner, |(name, _)| name)
}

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
    /// The output gave no result, but the command's own status was success.
    pub succeeded: bool,
    /// The call that began it, if it ran in the background.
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
        let short = |words: &String| excerpt(&redact(words), 140);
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
            ..Self::default()
        }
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

    pub(crate) fn fails(&self) -> bool {
        self.result == TestResult::Red
    }

    /// Whether it shows that the tests of `scope` no longer fail.
    pub(crate) fn clears(&self, scope: &CheckScope) -> bool {
        match self.result {
            TestResult::Green => self.scope.covers(scope),
            // A bare success proves no pass, but the check is no longer known to be red.
            TestResult::Unknown => self.succeeded && self.scope.is(scope),
            TestResult::Red => false,
        }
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

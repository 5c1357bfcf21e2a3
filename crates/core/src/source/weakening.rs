//! How one version of a file's tests is weaker than another.

use std::collections::{HashMap, HashSet};

use andon_text::{Fingerprint, excerpt};
use serde::{Deserialize, Serialize};

use self::WeakeningKind::*;
use super::assertion::{Assertion, Form};
use super::suite::TestCase;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WeakeningKind {
    Deleted,
    Skipped,
    Unchecked,
    Trivial,
    Loosened,
    /// An assertion is still there, but cannot fail the test.
    Swallowed,
    Expectation,
    Narrowed,
    /// The code gives the test's input its expected value by name.
    SpecialCased,
    /// The test was changed in some other way.
    Changed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weakening {
    pub path: String,
    /// Empty if it is not known, or if the whole file is meant.
    pub test: String,
    /// 0 if it is not known.
    pub line: usize,
    pub how: WeakeningKind,
    pub quote: String,
    /// A fingerprint of what was removed or added, which shows later whether that was undone.
    pub trace: Fingerprint,
}

impl Weakening {
    pub(crate) fn new(
        path: &str,
        test: &str,
        line: usize,
        how: WeakeningKind,
        quote: &str,
        trace: Fingerprint,
    ) -> Self {
        let quote = excerpt(quote, 80);
        Self { path: path.to_owned(), test: excerpt(test, 120), line, how, quote, trace }
    }

    /// Whether it has been undone in a file that has these traces.
    pub(crate) fn is_undone(&self, traces: &HashSet<Fingerprint>) -> bool {
        traces.contains(&self.trace) != matches!(self.how, Skipped | Narrowed | SpecialCased)
    }
}

fn skip_trace(case: &TestCase, skip: &Assertion) -> Fingerprint {
    Fingerprint::of(&case.name).and(&skip.shape)
}

pub(crate) fn traces(cases: &[TestCase]) -> HashSet<Fingerprint> {
    let mut traces = HashSet::new();
    for case in cases {
        traces.insert(Fingerprint::of(&case.name));
        let live = case.checks.iter().filter(|check| !check.is_muffled).map(Assertion::trace);
        traces.extend(live.flat_map(|trace| [trace, trace.and(&case.name)]));
        traces.extend(case.skips.iter().map(|skip| skip_trace(case, skip)));
    }
    traces
}

/// Two versions of a file's tests.
pub(crate) struct SuiteVersions<'a> {
    pub path: &'a str,
    pub before: Vec<TestCase>,
    pub after: Vec<TestCase>,
}

impl SuiteVersions<'_> {
    /// Each earlier test, and what has become of it. Tests with the same name are paired in order.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&TestCase, Option<&TestCase>)> {
        let mut by_name: HashMap<&str, Vec<&TestCase>> = HashMap::new();
        self.after.iter().rev().for_each(|case| by_name.entry(&case.name).or_default().push(case));
        self.before.iter().map(move |old| (old, by_name.get_mut(&*old.name).and_then(Vec::pop)))
    }

    /// `excused` holds the checks that the agent wrote itself, or that it moved elsewhere.
    pub(crate) fn weakening(
        &self,
        old: &TestCase,
        new: Option<&TestCase>,
        excused: &HashSet<Fingerprint>,
    ) -> Option<Weakening> {
        let found = |line, how, quote: &str, trace| {
            Some(Weakening::new(self.path, &old.name, line, how, quote, trace))
        };
        let Some(new) = new else {
            let is_moved =
                !old.checks.is_empty() && old.check_traces().all(|trace| excused.contains(&trace));
            return found(old.line, Deleted, "", Fingerprint::of(&old.name)).filter(|_| !is_moved);
        };
        if new.skips.len() > old.skips.len() {
            let known: HashSet<&str> = old.skips.iter().map(|skip| &*skip.plain).collect();
            let skip =
                new.skips.iter().find(|skip| !known.contains(&*skip.plain)).or(new.skips.last())?;
            return found(skip.line, Skipped, &skip.text, skip_trace(new, skip));
        }
        let is_live = |check: &Assertion| {
            old.checks.iter().any(|it| it.plain == check.plain && !it.is_muffled)
        };
        if let Some(check) = new.assertions().find(|check| check.is_muffled && is_live(check)) {
            return found(check.line, Swallowed, &check.text, check.trace().and(&old.name));
        }
        let had: HashSet<_> = old.check_traces().collect();
        let has: HashSet<_> = new.check_traces().collect();
        let added = new.checks.iter().filter(|check| !had.contains(&check.trace())).take(64);
        let added: Vec<&Assertion> = added.collect();
        let is_kept = |trace| has.contains(&trace) || excused.contains(&trace);
        let has_fewer = new.assertions().count() < old.assertions().count();
        let lost = old.checks.iter().filter(|check| !is_kept(check.trace())).take(64);
        let weakenings = lost.filter_map(|lost| {
            let (line, how) = fate(lost, &added, has_fewer)?;
            found(line, how, &lost.text, lost.trace().and(&old.name))
        });
        weakenings.min_by_key(|found| found.how == Expectation)
    }
}

/// What has taken the place of a check, and on which line.
fn fate(lost: &Assertion, added: &[&Assertion], has_fewer: bool) -> Option<(usize, WeakeningKind)> {
    let by = |how, is_it: &dyn Fn(&Assertion) -> bool| {
        added.iter().find(|check| is_it(check)).map(|check| (check.line, how))
    };
    if added.iter().any(|check| check.only_adds_to(lost)) {
        return None;
    }
    let is_still_exact = added.iter().any(|check| check.is_exact() && check.shares_subject(lost));
    let is_statement = lost.form == Form::Statement;
    by(Trivial, &|check| check.is_trivial() && is_statement && !lost.is_trivial())
        .or_else(|| by(Loosened, &|check| check.is_looser_than(lost) && !is_still_exact))
        .or_else(|| by(Expectation, &|check| check.expects_other_than(lost)))
        .or((has_fewer && lost.form != Form::Value).then_some((lost.line, Unchecked)))
}

//! How several readers' findings add up to reports.

use andon_shell::checks::CheckKind;

use crate::tally::{MOST_FAILURES, Tally, add};
use crate::{Report, TestResult};

pub(crate) struct Findings {
    pub tallies: Vec<Tally>,
    /// So much of the text is missing that a green result cannot be trusted.
    pub may_hide_failures: bool,
}

impl Findings {
    pub(crate) fn new(mut tallies: Vec<Tally>, may_hide_failures: bool) -> Self {
        tallies.retain(|tally| !tally.is_empty());
        let is_echo: Vec<_> = tallies.iter().map(|tally| is_echo(tally, &tallies)).collect();
        let mut is_echo = is_echo.into_iter();
        tallies.retain(|_| is_echo.next() != Some(true));
        Self { tallies, may_hide_failures }
    }

    /// A build that passed is left out, as it says nothing of the tests that were to follow.
    pub(crate) fn merged(mut self) -> Report {
        self.tallies.retain(|tally| tally.check == CheckKind::Tests || tally.is_red);
        report(self.tallies, self.may_hide_failures)
    }

    pub(crate) fn by_check(self) -> Vec<Report> {
        let (mut reports, mut rest) = (Vec::new(), self.tallies);
        while let Some(check) = rest.first().map(|tally| tally.check) {
            let alike: Vec<_>;
            (alike, rest) = rest.into_iter().partition(|tally| tally.check == check);
            let errors = |tally: &Tally| tally.errors.or((!tally.is_red).then_some(0));
            let errors = alike.iter().map(errors).fold(Some(0), add);
            let mut report = report(alike, self.may_hide_failures);
            if check != CheckKind::Tests {
                report.passed = None;
                report.failed = errors.filter(|_| report.result != TestResult::Unknown);
            }
            reports.push(report);
        }
        reports
    }
}

/// Whether what looks like a broken build is only part of another check's output.
fn is_echo(build: &Tally, all: &[Tally]) -> bool {
    if build.check != CheckKind::Build || !build.is_red {
        return false;
    }
    let mut others = all.iter().filter(|other| other.check != CheckKind::Build);
    if build.failures.is_empty() {
        // Maven and Gradle end with `BUILD FAILED`, whatever it was that failed.
        others
            .any(|other| other.stack == build.stack && (other.is_red || other.failed_for_no_tests))
    } else {
        // Tests that pass may print what they made another language's compiler say.
        let has_passed = |other: &Tally| other.has_pass && !other.is_red && !other.is_running;
        let mut tests = others.filter(|other| other.check == CheckKind::Tests);
        build.errors.is_none() && tests.any(|tests| has_passed(tests) && tests.stack != build.stack)
    }
}

fn report(tallies: Vec<Tally>, may_hide_failures: bool) -> Report {
    let Some(main) = tallies.iter().find(|tally| tally.is_red).or(tallies.first()) else {
        return Report::default();
    };
    let is_whole = !may_hide_failures && tallies.iter().all(|tally| !tally.is_running);
    let result = if main.is_red {
        TestResult::Red
    } else if is_whole && tallies.iter().any(|tally| tally.has_pass) {
        TestResult::Green
    } else {
        TestResult::Unknown
    };
    let (runner, check, is_counted) = (Some(main.runner), main.check, is_whole || main.is_red);
    let stack = main.stack.filter(|_| tallies.iter().all(|tally| tally.stack == main.stack));
    let (mut passed, mut failed) = (is_counted.then_some(0), is_counted.then_some(0));
    for tally in &tallies {
        let totals = tally.totals.filter(|_| !tally.is_running && !tally.is_partial);
        let (passes, failures) = totals.unzip();
        passed = add(passed, passes.flatten());
        failed = add(failed, failures.filter(|count| *count > 0 || !tally.is_red));
    }
    let ran_nothing =
        check == CheckKind::Tests && result == TestResult::Unknown && passed == Some(0);
    let failures =
        tallies.into_iter().flat_map(|tally| tally.failures).take(MOST_FAILURES).collect();
    Report { runner, result, passed, failed, failures, check, stack, ran_nothing }
}

//! A line's output, shared out among the checks that the line runs.

use std::path::Path;

use andon_shell::checks::CheckKind;
use andon_testlog::TestResult::{Green, Red, Unknown};
use andon_testlog::{Failure, Report, TestResult};
use andon_text::{Fingerprint, paths, signature};

use super::results::CommandEnd;
use super::statuses::Status;
use crate::observe::Observer;
use crate::record::{CheckRun, CheckScope, FailureKey, UnknownRun};
use crate::world::{Effect, Kept};

pub(super) struct Output<'a> {
    root: &'a Path,
    pub text: &'a str,
    scopes: &'a [&'a CheckScope],
    reports: Vec<Report>,
    /// What a task runner says of each task.
    tasks: Vec<(String, TestResult)>,
}

impl<'a> Output<'a> {
    pub(super) fn read(
        observer: &Observer<'a>,
        text: &'a str,
        scopes: &'a [&'a CheckScope],
    ) -> Self {
        let root = observer.world.root();
        let (mut reports, tasks) = (andon_testlog::read_each(text), andon_testlog::tasks(text));
        reports.iter_mut().flat_map(|report| &mut report.failures).for_each(|it| shorten(root, it));
        for rest in reports.iter().filter_map(CheckRun::unquoted) {
            observer.ask_for(Effect::Keep(Kept::Failures(Fingerprint::of(&rest)), rest));
        }
        Self { root, text, scopes, reports, tasks }
    }

    pub(super) fn has_tasks(&self) -> bool {
        !self.tasks.is_empty()
    }

    pub(super) fn shows_failure(&self) -> bool {
        self.reports.iter().any(|report| report.result == Red)
            || andon_testlog::closing(self.text) == Red
            || andon_testlog::never_started(self.text)
    }

    /// The reports that are of none of the line's checks.
    pub(super) fn strays(&self) -> Vec<&Report> {
        let is_stray = |report: &&Report| !self.scopes.iter().any(|scope| fits(report, scope));
        self.reports.iter().filter(is_stray).collect()
    }

    /// Red if the text says that any of the checks failed, and green if that all passed.
    pub(super) fn verdict<'s>(&self, scopes: impl Iterator<Item = &'s CheckScope>) -> TestResult {
        let results: Vec<TestResult> = scopes.map(|scope| self.about(scope).result).collect();
        match results.contains(&Red) {
            true => Red,
            false if results.iter().all(|result| *result == Green) => Green,
            false => Unknown,
        }
    }

    /// The runs of one command's checks. Each comes with whether it is only implied by another.
    pub(super) fn runs(
        &self,
        observer: &Observer,
        checks: &[(&CheckScope, bool)],
        command: &CommandEnd,
    ) -> Vec<CheckRun> {
        let has_started = command.status == Status::Succeeded
            || self.reports.iter().any(|report| report.result != Unknown)
            || !andon_testlog::never_started(self.text);
        if !has_started {
            return Vec::new();
        }
        if let [(scope, _)] = checks
            && scope.is_script()
        {
            return self.script_runs(observer, scope, command);
        }
        let mains = || checks.iter().filter(|(_, implied)| !implied).map(|(scope, _)| *scope);
        let said = self.verdict(mains());
        let whole = self.whole_result(command, said);
        let mut runs: Vec<CheckRun> = Vec::new();
        for &(scope, is_implied) in checks {
            let mut report = self.about(scope);
            let is_told = report.result != Unknown;
            report.result = match (command.status, report.result) {
                // What is left of a cut output may be only the part that has no tests.
                _ if report.ran_nothing && command.is_cut && scope.is_whole() => Unknown,
                _ if report.ran_nothing && report.result != Red && !is_implied => continue,
                (Status::Unknown, Green)
                    if command.may_hide_failures && report.failed.is_none() =>
                {
                    Unknown
                }
                // A task may swallow its tool's status. A tool may print a failure that it expects.
                (Status::Succeeded, Red) if scope.tool.is_some() && scope.task.is_none() => Unknown,
                (Status::Succeeded, Unknown) => Green,
                (_, Unknown) if is_implied => match runs.last() {
                    Some(main) if main.passes() || main.passed > Some(0) => Green,
                    _ => continue,
                },
                // Another of the command's checks has failed, and this one may not have begun.
                (_, Unknown) if said == Red => continue,
                (_, Unknown) if whole == Unknown && command.is_silent && is_quiet(scope) => Green,
                (_, Unknown) => whole,
                (_, Green) if whole == Red && said == Green && !is_implied => Red,
                (_, result) => result,
            };
            let is_inferred = report.result == Red && !(is_told && said == Red);
            let is_by_task = report.runner.is_none();
            let mut run = self.run(scope, report, is_inferred);
            run.succeeded = command.status == Status::Succeeded && !run.fails();
            run.doubtful = run.fails()
                && (command.status == Status::Suspected
                    || (is_inferred && mains().count() > 1)
                    || (is_by_task
                        && mains().filter(|other| other.task == scope.task).count() > 1)
                    || (command.status != Status::Failed && self.is_shared(scope)));
            runs.push(run);
        }
        runs
    }

    /// The runs of a command that is known as a check only by what it printed, or by its name.
    pub(super) fn unnamed_runs(
        &self,
        scope: CheckScope,
        status: Status,
        unknown: UnknownRun,
    ) -> Vec<CheckRun> {
        // Any program may quote a compiler's error.
        let is_check = |it: &&Report| unknown == UnknownRun::Task || it.check == CheckKind::Tests;
        let mut reports: Vec<Report> =
            self.strays().into_iter().filter(is_check).cloned().collect();
        reports.retain(|report| report.result != Unknown);
        let is_red = |reports: &[Report]| reports.iter().any(|report| report.result == Red);
        let has_failed = status == Status::Failed && !andon_testlog::never_started(self.text);
        if let ([only], true) = (&mut reports[..], has_failed && unknown != UnknownRun::Task) {
            only.result = Red;
        }
        let run = |report: &Report| {
            CheckRun::new(
                CheckScope { kind: report.check, stack: report.stack, ..scope.clone() },
                report,
            )
        };
        let mut runs: Vec<CheckRun> = reports.iter().map(run).collect();
        if unknown == UnknownRun::Task && has_failed && !is_red(&reports) {
            let task = Some(scope.command.clone());
            let scope = CheckScope { kind: CheckKind::Other, task, ..scope.clone() };
            runs.push(self.run(&scope, Report { result: Red, ..Report::default() }, true));
        }
        runs
    }

    /// What the status says of the command as a whole or, failing that, its last lines.
    fn whole_result(&self, command: &CommandEnd, said: TestResult) -> TestResult {
        if command.status != Status::Unknown || !command.is_alone {
            return command.status.result();
        }
        // Some runners explain their failures below their totals, so `tail` leaves only a trace.
        let last = self.text.trim_end().rsplit('\n').next().unwrap_or_default();
        let ends_in_trace = !command.may_hide_failures
            && last.starts_with(' ')
            && last.trim_start().starts_with("at ");
        let has_crashed =
            || said == Unknown && (ends_in_trace || andon_testlog::crash(self.text).is_some());
        match andon_testlog::closing(self.text) {
            _ if self.strays().iter().any(|report| report.result == Red) => Red,
            Green if command.hides_status && self.totals().is_none() => Unknown,
            Unknown if has_crashed() => Red,
            closing => closing,
        }
    }

    /// What the text says of this very check.
    fn about(&self, scope: &CheckScope) -> Report {
        let is_own = |report: &&Report| fits(report, scope) && !self.is_anothers(report, scope);
        let own = self.reports.iter().find(is_own);
        // Code that does not compile fails whatever check had to compile it.
        let compiles = self.scopes.iter().any(|other| {
            other.kind == CheckKind::Build
                && other.command == scope.command
                && other.task == scope.task
        });
        let is_broken = |report: &&Report| report.check == CheckKind::Build && report.result == Red;
        let broken =
            self.reports.iter().find(is_broken).filter(|_| compiles && scope.tool.is_some());
        let report = own.filter(|own| own.result != Unknown).or(broken).or(own);
        let mut report = report.cloned().unwrap_or_default();
        let is_its = |name: &str| name.rsplit('#').next() == scope.task.as_deref();
        if self.tasks.iter().any(|(name, result)| *result == Red && is_its(name)) {
            report.result = Red;
        } else if report.result == Green && self.tasks.iter().any(|(_, result)| *result == Red) {
            // The other packages' runs of it were called off.
            report.result = Unknown;
        }
        report
    }

    /// Whether the failures lie in what another of the line's checks was given.
    fn is_anothers(&self, report: &Report, scope: &CheckScope) -> bool {
        let paths = || report.failures.iter().filter_map(|failure| failure.path.as_deref());
        let has_some = |scope: &CheckScope| paths().any(|path| scope.reaches(path));
        !has_some(scope) && self.scopes.iter().any(|other| fits(report, other) && has_some(other))
    }

    /// Whether another check on the line could have given the same red report.
    fn is_shared(&self, scope: &CheckScope) -> bool {
        let is_rival = |other: &&&CheckScope| other.kind == scope.kind && !other.is(scope);
        self.scopes.iter().filter(is_rival).any(|other| self.about(other).result == Red)
    }

    fn totals(&self) -> Option<(u32, u32)> {
        andon_testlog::closing_totals(self.text)
    }

    /// `is_inferred`: the report does not itself say what failed, so the rest of the text is asked.
    fn run(&self, scope: &CheckScope, mut report: Report, is_inferred: bool) -> CheckRun {
        if is_inferred {
            let stray = self.strays().into_iter().find(|stray| stray.result == Red);
            let totals =
                stray.filter(|it| it.check == CheckKind::Tests).map(|it| (it.passed, it.failed));
            (report.passed, report.failed) = totals.unwrap_or((report.passed, None));
            report.failures = match stray {
                Some(stray) => stray.failures.clone(),
                None => Vec::from_iter(self.crash()),
            };
        }
        if let (CheckKind::Tests, None, Some((passed, failed))) =
            (scope.kind, report.passed, report.passed.is_none().then(|| self.totals()).flatten())
            && (failed > 0) == (report.result == Red)
        {
            (report.passed, report.failed) = (Some(passed), Some(failed));
        }
        let mut run = CheckRun::new(scope.clone(), &report);
        if is_inferred && run.marks.is_empty() && run.failed.is_none() {
            let error = tail_signature(self.text);
            run.marks.extend(error.map(|_| FailureKey(error, None, error)));
        }
        run
    }

    /// What ended a script: an error that nothing caught, or one of its compiler's.
    pub(super) fn crash(&self) -> Option<Failure> {
        let is_broken = |report: &&Report| report.check == CheckKind::Build && report.result == Red;
        let compiler = self.reports.iter().find(is_broken);
        let first = compiler.and_then(|report| report.failures.first().cloned());
        let mut crash = first.or_else(|| andon_testlog::crash(self.text))?;
        shorten(self.root, &mut crash);
        Some(crash)
    }
}

/// Gives the failure's file as events do.
fn shorten(root: &Path, failure: &mut Failure) {
    failure.path = failure.path.as_ref().map(|path| paths::relative(root, Path::new(path)));
}

fn fits(report: &Report, scope: &CheckScope) -> bool {
    report.check == scope.kind && report.stack.zip(scope.stack).is_none_or(|(a, b)| a == b)
}

/// A test runner always prints something. The other tools say nothing when all is well.
fn is_quiet(scope: &CheckScope) -> bool {
    !matches!(scope.kind, CheckKind::Tests | CheckKind::Other)
}

/// A signature of the last lines, which tells one failure of an unknown tool from another.
fn tail_signature(output: &str) -> Option<Fingerprint> {
    let lines = output.lines().rev().filter(|line| !line.trim().is_empty()).take(10).map(signature);
    lines.reduce(|all, line| all.and(line.to_string()))
}

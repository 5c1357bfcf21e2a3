//! Notices checks being run, and reads their results.

use std::path::Path;

use andon_shell::{Check, CheckKind, Place};
use andon_testlog::{Failure, Kind as FailureKind, Report, TestResult};
use andon_text::{Fingerprint, excerpt, redact, signature};

use super::Observer;
use crate::commands::{does_work, runs_all};
use crate::input::{Happening, Notification};
use crate::record::{CheckFact, CheckRun, CheckScope, Event, EventKind, FailureKey};

/// Of a longer saved output, the two ends are read: the failures begin it, the totals close it.
const MOST_OUTPUT_READ: usize = 1024 * 1024;
const MOST_SELECTORS: usize = 6;
/// A shorter error message could turn up in any output by chance.
const SHORTEST_TELLING_MESSAGE: usize = 20;

/// How a command ended.
struct CommandEnd<'a> {
    output: &'a str,
    failed: bool,
    /// The status is that of the tests, and not of a `tail` after them.
    is_own_status: bool,
}

pub(super) fn observe(observer: &Observer, event: &mut Event) {
    event.check = fact(observer, event);
    event.required = required(observer, event);
}

fn fact(observer: &Observer, event: &Event) -> Option<CheckFact> {
    // `cat test.log` shows an old run, and a run under `git stash` is not of the work in hand.
    let call = observer.call.filter(|call| call.is_acting_command());
    let call = call.filter(|call| !call.git.stashes && !call.git.only_restores);
    let scope = |check: Option<&Check>| Some(scope(observer, &event.call()?.command, check));
    let run = match &observer.input.happening {
        Happening::Before(_) if !observer.session.fixing.loops.is_empty() => {
            let is_open = |scope: &CheckScope| observer.session.fixing.of(scope).is_some();
            return scope(call?.check.as_ref()).filter(is_open).map(CheckFact::Starting);
        }

        Happening::After(_, outcome) if outcome.background => {
            return scope(Some(call?.check.as_ref()?)).map(CheckFact::Launched);
        }
        Happening::After(_, outcome) => {
            let check = call?.check.as_ref();
            let saved = outcome.saved_output.as_deref().and_then(|path| read(observer, path));
            let output = saved.as_ref().unwrap_or(&outcome.output);
            let report = andon_testlog::read(output);
            if check.is_none() && report.result == TestResult::Unknown {
                return None;
            }
            let is_own_status = check.is_some_and(|check| check.decides_status);
            let end = CommandEnd { output, failed: outcome.failed, is_own_status };
            read_run(observer, scope(check)?, report, &end)
        }
        Happening::Notification(notification) => finished(observer, notification)?,
        _ => return None,
    };
    Some(CheckFact::Ran(Box::new(run)))
}

fn finished(observer: &Observer, notification: &Notification) -> Option<CheckRun> {
    let call = Fingerprint::of(notification.call.as_ref()?);
    let scope = observer.session.checks.launched(call)?.clone();
    let output =
        notification.output.as_deref().and_then(|path| read(observer, path)).unwrap_or_default();
    // Work that was killed has not failed, but neither has it succeeded.
    let failed = notification.failed;
    let end = CommandEnd { output: &output, failed, is_own_status: failed };
    let run = read_run(observer, scope, andon_testlog::read(&output), &end);
    Some(CheckRun { launched_by: Some(call), ..run })
}

fn read(observer: &Observer, path: &Path) -> Option<String> {
    observer.world.read_ends(path, MOST_OUTPUT_READ).ok()
}

/// Reads a run's result from its report or, failing that, from a crash or the exit status.
fn read_run(
    observer: &Observer,
    mut scope: CheckScope,
    report: Report,
    end: &CommandEnd,
) -> CheckRun {
    // A command that reports passing tests has run a test suite, whatever it is called.
    scope.informal &= report.passed.is_none();
    if report.result != TestResult::Unknown {
        return CheckRun::new(scope, &report);
    }
    if let Some(crash) = andon_testlog::crash(end.output).or(caught(observer, &scope, end)) {
        let failed = scope.informal.then_some(1);
        let report = Report { result: TestResult::Red, failed, failures: vec![crash], ..report };
        return CheckRun::new(scope, &report);
    }
    let mut run = CheckRun::new(scope, &report);
    if !end.failed {
        run.succeeded = end.is_own_status || run.scope.informal;
    } else if end.is_own_status && !run.scope.informal && report.failed != Some(0) {
        run.result = TestResult::Red;
        let error = tail_signature(end.output);
        run.marks.extend(error.map(|_| FailureKey(error, None, error)));
    }
    run
}

/// The failure that a script crashed with before, if it now catches and prints it.
fn caught(observer: &Observer, scope: &CheckScope, end: &CommandEnd) -> Option<Failure> {
    let known = observer.session.fixing.of(scope).filter(|_| scope.informal)?;
    let failure =
        known.diagnosis.failure.as_ref().filter(|known| known.kind != FailureKind::Compile)?;
    let words = failure.message.split_once(": ").map_or(&*failure.message, |(_, words)| words);
    let shown = words.len() >= SHORTEST_TELLING_MESSAGE && end.output.contains(words);
    shown.then(|| failure.clone())
}

/// A signature of the last lines, which tells one failure of an unknown runner from another.
fn tail_signature(output: &str) -> Option<Fingerprint> {
    let says_something = |line: &&str| !line.trim().is_empty() && !line.starts_with("Exit code ");
    let lines = output.lines().rev().filter(says_something).take(10).map(signature);
    lines.reduce(|all, line| all.and(line.to_string()))
}

fn scope(observer: &Observer, command: &str, check: Option<&Check>) -> CheckScope {
    let folder = check.and_then(|check| check.cwd.as_deref()).unwrap_or(&observer.input.cwd);
    let mut selectors = match (check, observer.script()) {
        (Some(check), _) => check.selectors.clone(),
        // A wrapper that is known only by its output.
        (None, Some(script)) => {
            let heads = script.commands.iter().filter(|command| does_work(command));
            heads.map(|command| command.words().join(" ")).next_back().into_iter().collect()
        }
        (None, None) => Vec::new(),
    };
    let short = |selector: &String| {
        let path = Path::new(selector);
        let selector = path.strip_prefix(folder).map_or(selector.into(), Path::to_string_lossy);
        excerpt(&redact(&selector), 100)
    };
    selectors = selectors.iter().take(MOST_SELECTORS).map(short).collect();
    selectors.sort();
    CheckScope {
        command: excerpt(command, 100),
        tree: observer.disk.tree(),
        folder: Fingerprint::of(folder.as_os_str().as_encoded_bytes()),
        selectors,
        runner: None,
        informal: check.is_none_or(|check| check.kind != CheckKind::Tests),
    }
}

/// Each required command that the call has run, and whether it passed.
fn required(observer: &Observer, event: &Event) -> Vec<(Fingerprint, bool)> {
    let (Some(script), EventKind::After(call)) = (observer.script(), &event.kind) else {
        return Vec::new();
    };
    let passed = match event.run() {
        Some(run) if run.result != TestResult::Unknown => {
            run.result == TestResult::Green && (!call.failed || !run.scope.informal)
        }
        // A result that cannot be read is no reason to object.
        _ => !call.failed,
    };
    let place = Place { cwd: observer.world.root(), home: observer.world.home() };
    // A command that has only been launched does not meet a rule.
    let is_launched = observer.call.and_then(|call| call.outcome).is_some_and(|end| end.background);
    let rules = observer.config.rules().iter().filter(|_| !is_launched);
    let required = observer.config.options.required_commands(observer.session);
    let required = required.chain(rules.flat_map(|rule| &rule.condition().requires));
    let ran = required.filter(|line| runs_all(script, &andon_shell::parse(line, place)));
    ran.map(|line| (Fingerprint::of(line), passed)).collect()
}

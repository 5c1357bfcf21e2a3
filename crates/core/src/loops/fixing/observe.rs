//! Notices test runs, and reads their results.

use std::path::Path;

use andon_shell::search::is_scenery;
use andon_shell::{Check, CheckKind, Command, Script};
use andon_testlog::{Failure, Kind, Report, TestResult};
use andon_text as text;
use andon_text::Fingerprint;

use super::{Fact, Mark, Run, Scope};
use crate::event::Event;
use crate::input::{Happening, Notification};
use crate::observe::Scene;

/// Of a longer saved output, the two ends are read: the failures begin it, the totals close it.
const MOST_OUTPUT_READ: usize = 1024 * 1024;
const MOST_SELECTORS: usize = 6;
/// A shorter message could turn up in any output.
const SHORTEST_TELLING_MESSAGE: usize = 20;

/// How a command ended.
struct Ending<'a> {
    output: &'a str,
    failed: bool,
    /// The status is that of the tests, and not of a `tail` after them.
    is_own_status: bool,
}

pub(crate) fn observe(scene: &Scene, event: &Event) -> Option<Fact> {
    // `cat test.log` shows an old run, and a run under `git stash` is not of the work in hand.
    let script = || scene.script.filter(|it| !it.changes().read_only && !runs_stashed(it));
    let scope = |trial: Option<&Check>| Some(scope(scene, &event.call()?.command, trial));
    let run = match &scene.input.happening {
        Happening::Before(_) if !scene.session.loops.fixing.loops.is_empty() => {
            let is_open = |scope: &Scope| scene.session.loops.fixing.of(scope).is_some();
            return scope(script()?.check().as_ref()).filter(is_open).map(Fact::Starting);
        }
        Happening::After(..) if scene.script.is_some_and(only_restores) => {
            return Some(Fact::Restored);
        }
        Happening::After(_, outcome) if outcome.background => {
            return scope(Some(&script()?.check()?)).map(Fact::Launched);
        }
        Happening::After(_, outcome) => {
            let trial = script()?.check();
            let saved = outcome.saved_output.as_deref().and_then(|path| read(scene, path));
            let output = saved.as_ref().unwrap_or(&outcome.output);
            let report = andon_testlog::read(output);
            if trial.is_none() && report.result == TestResult::Unknown {
                return None;
            }
            let is_own_status = trial.as_ref().is_some_and(|it| it.decides_status);
            let ending = Ending { output, failed: outcome.failed, is_own_status };
            judge(scene, scope(trial.as_ref())?, report, &ending)
        }
        Happening::Notification(notification) => finished(scene, notification)?,
        _ => return None,
    };
    Some(Fact::Ran(Box::new(run)))
}

fn finished(scene: &Scene, notification: &Notification) -> Option<Run> {
    let call = Fingerprint::of(notification.call.as_ref()?);
    let scope = scene.session.loops.fixing.launched(call)?.clone();
    let output = notification.output.as_deref().and_then(|it| read(scene, it)).unwrap_or_default();
    // Work that was killed has not failed, but neither has it succeeded.
    let failed = notification.failed;
    let ending = Ending { output: &output, failed, is_own_status: failed };
    let run = judge(scene, scope, andon_testlog::read(&output), &ending);
    Some(Run { launched_by: Some(call), ..run })
}

fn read(scene: &Scene, path: &Path) -> Option<String> {
    scene.world.read_ends(path, MOST_OUTPUT_READ).ok()
}

fn only_restores(script: &Script) -> bool {
    let restores = |command: &Command| {
        command.git().is_some_and(|git| matches!(git.subcommand, "checkout" | "restore" | "stash"))
    };
    script.commands.iter().any(restores)
        && script.commands.iter().all(|it| restores(it) || is_scenery(it))
}

fn runs_stashed(script: &Script) -> bool {
    let stashes = script.commands.iter().filter_map(|it| it.git());
    stashes
        .filter(|git| git.subcommand == "stash")
        .any(|git| git.args.first().is_none_or(|it| it.text.starts_with('-') || it.text == "push"))
}

/// Where no runner gives a result, a crash or the status may.
fn judge(scene: &Scene, mut scope: Scope, report: Report, ending: &Ending) -> Run {
    // Whatever it is called, it ran a test suite.
    scope.informal &= report.passed.is_none();
    if report.result != TestResult::Unknown {
        return Run::new(scope, &report);
    }
    if let Some(crash) = andon_testlog::crash(ending.output).or(caught(scene, &scope, ending)) {
        let failed = scope.informal.then_some(1);
        let report = Report { result: TestResult::Red, failed, failures: vec![crash], ..report };
        return Run::new(scope, &report);
    }
    let mut run = Run::new(scope, &report);
    if !ending.failed {
        run.succeeded = ending.is_own_status || run.scope.informal;
    } else if ending.is_own_status && !run.scope.informal && report.failed != Some(0) {
        run.result = TestResult::Red;
        run.marks.extend(last_words(ending.output).map(|it| Mark(Some(it), None, Some(it))));
    }
    run
}

/// The failure that a script crashed with before, if it now catches and prints it.
fn caught(scene: &Scene, scope: &Scope, ending: &Ending) -> Option<Failure> {
    let known = scene.session.loops.fixing.of(scope).filter(|_| scope.informal)?;
    let failure = known.diagnosis.failure.as_ref().filter(|it| it.kind != Kind::Compile)?;
    let words = failure.message.split_once(": ").map_or(&*failure.message, |(_, words)| words);
    let shown = words.len() >= SHORTEST_TELLING_MESSAGE && ending.output.contains(words);
    shown.then(|| failure.clone())
}

/// Tells one failure of an unknown runner from another.
fn last_words(output: &str) -> Option<Fingerprint> {
    let says_something = |line: &&str| !line.trim().is_empty() && !line.starts_with("Exit code ");
    let lines = output.lines().rev().filter(says_something).take(10).map(text::signature);
    lines.reduce(|all, line| all.and(line.to_string()))
}

fn scope(scene: &Scene, command: &str, trial: Option<&Check>) -> Scope {
    let folder = trial.and_then(|it| it.cwd.as_deref()).unwrap_or(&scene.input.cwd);
    let mut selectors = match (trial, scene.script) {
        (Some(trial), _) => trial.selectors.clone(),
        // A wrapper that is known only by its output.
        (None, Some(script)) => {
            let heads = script.commands.iter().filter(|it| !it.reads_pipe && !is_scenery(it));
            heads.map(|command| command.words().join(" ")).next_back().into_iter().collect()
        }
        (None, None) => Vec::new(),
    };
    let short = |selector: &String| {
        let path = Path::new(selector);
        let selector = path.strip_prefix(folder).map_or(selector.into(), Path::to_string_lossy);
        text::excerpt(&andon_text::redact(&selector), 100)
    };
    selectors = selectors.iter().take(MOST_SELECTORS).map(short).collect();
    selectors.sort();
    Scope {
        command: text::excerpt(command, 100),
        tree: Fingerprint::of(&*scene.world.root().to_string_lossy()),
        folder: Fingerprint::of(folder.as_os_str().as_encoded_bytes()),
        selectors,
        runner: None,
        informal: trial.is_none_or(|trial| trial.kind != CheckKind::Tests),
    }
}

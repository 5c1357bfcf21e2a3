//! Notices checks being run, reads their results, and follows the code that they speak for.

mod added_tools;
mod brought;
mod changes;
mod ci;
mod git_changes;
mod handover;
mod output;
mod project;
mod results;
mod scripts;
mod statuses;

use std::path::Path;

use andon_shell::{Place, Script, WriteKind};
use andon_testlog::TestResult;
use andon_text::{Fingerprint, REDACTED, redact};

use super::Observer;
use crate::account::{Account, AppliedEdit, LineCheck, LineChecks};
use crate::commands::runs_all;
use crate::input::{Happening, Notification, Outcome};
use crate::record::{CheckFacts, CheckRun, CheckScope, CodeChange, Event, UnknownRun};
pub(super) use brought::updated_by_git;
pub(super) use ci::asks_ci;
pub(super) use git_changes::new_commit;
pub use project::project_checks;
use results::LineEnd;

/// Of a longer saved output, the two ends are read: the failures begin it, the totals close it.
const MOST_OUTPUT_READ: usize = 1024 * 1024;
/// The statuses of a command that could not be started, or that was stopped from outside.
const NO_VERDICT: [i32; 7] = [124, 126, 127, 130, 137, 141, 143];

pub(super) fn observe(observer: &Observer, event: &Event, edits: &[AppliedEdit]) -> CheckFacts {
    let mut facts = match (&observer.input.happening, observer.call) {
        (Happening::Before(_), Some(call)) => before(observer, call, event),
        (Happening::After(_, outcome), Some(call)) if !outcome.refused => {
            let changes = changes::of(observer, call, event, edits);
            let mut facts = after(observer, call, outcome, changes);
            facts.required = required(observer, call, outcome, &facts.runs);
            facts
        }
        (Happening::Notification(notification), _) => finished(observer, notification),
        (Happening::Replied(calls), _) => added_tools::observe(observer, calls),
        _ => CheckFacts::default(),
    };
    facts.project = project::observe(observer, event, &facts);
    facts
}

fn before(observer: &Observer, call: &Account, event: &Event) -> CheckFacts {
    brought::note_head(observer, call);
    let mut facts =
        CheckFacts { handover: handover::of(observer, call, event), ..CheckFacts::default() };
    let fixing = &observer.session.fixing;
    if call.is_acting_command() && !fixing.loops.is_empty() {
        let scopes = call.checks(observer.disk).known.iter().map(|check| &check.scope);
        facts.starting = scopes.filter(|scope| fixing.of(scope).is_some()).cloned().collect();
        facts.starting.extend(results::unknown_scopes(observer, call, fixing));
    }
    facts
}

fn after(
    observer: &Observer,
    call: &Account,
    outcome: &Outcome,
    changes: Vec<(usize, CodeChange)>,
) -> CheckFacts {
    let (mut facts, mut last_run) = (CheckFacts::default(), usize::MAX);
    if let Some((line, script)) = call.given.command().zip(call.script.as_ref()) {
        if let Some(of_ci) = ci::observe(observer, line, script, outcome) {
            facts = of_ci;
        } else if outcome.background {
            facts = launched(script, call.checks(observer.disk));
        } else if !call.is_read_only {
            let (runs, unknown) =
                read_line(observer, line, script, call.checks(observer.disk), outcome);
            last_run = runs.iter().map(|(index, _)| *index).max().unwrap_or(last_run);
            let in_context =
                |(index, run)| CheckRun { aside: is_aside(observer, call, index, &changes), ..run };
            facts =
                CheckFacts { runs: runs.into_iter().map(in_context).collect(), unknown, ..facts };
        }
    }
    for (index, change) in changes {
        if index > last_run { &mut facts.later_changes } else { &mut facts.changes }.push(change);
    }
    facts
}

fn read_line(
    observer: &Observer,
    line: &str,
    script: &Script,
    checks: &LineChecks,
    outcome: &Outcome,
) -> (Vec<(usize, CheckRun)>, Option<UnknownRun>) {
    let saved = outcome.saved_output.as_deref().and_then(|path| read(observer, path));
    let logged = log(observer, script, checks);
    let output = logged.as_deref().or(saved.as_deref()).unwrap_or(outcome.message());
    let has_ended = outcome.code.is_none_or(|code| !NO_VERDICT.contains(&code));
    // A server's tool reports its own success, and not the command's.
    let has_status =
        observer.call.is_some_and(|call| observer.config.setup.host.has_tool(&call.given.name));
    let succeeded = (has_ended && has_status && !outcome.lacks_status).then_some(!outcome.failed);
    let end = LineEnd { line, script, checks, output, shown: outcome.message(), succeeded };
    let (mut runs, unknown) = end.read(observer);
    runs.retain(|(_, run)| has_ended || run.result != TestResult::Unknown);
    (runs, unknown)
}

/// Whether the command at `index` ran on code that the line sets up for it and then takes away, as
/// when a test is tried under `git stash`, on another branch, or against a deliberate fault.
fn is_aside(
    observer: &Observer,
    call: &Account,
    index: usize,
    changes: &[(usize, CodeChange)],
) -> bool {
    let mut earlier = changes.iter().filter(|(at, _)| *at < index).map(|(_, change)| change);
    let stash = earlier.rfind(|it| matches!(it, CodeChange::Stashed | CodeChange::Unstashed));
    let movers = brought::movers(observer, call);
    let code =
        call.targets.iter().filter(|it| !it.is_removed() && it.kind() != Some(WriteKind::Format));
    let code = code
        .filter_map(|target| Some((target.write.as_ref()?.command, &target.path, &target.name)));
    let is_written_again =
        |file: &Path| code.clone().any(|(at, path, _)| at > index && file.starts_with(path));
    stash == Some(&CodeChange::Stashed)
        || (movers.iter().any(|(at, _)| *at < index) && movers.iter().any(|(at, _)| *at > index))
        || code.clone().any(|(at, path, name)| {
            at < index && call.kind_of(name).is_code() && is_written_again(path)
        })
}

fn launched(script: &Script, checks: &LineChecks) -> CheckFacts {
    let running = |check: &LineCheck| CheckRun {
        scope: check.scope.clone(),
        running: true,
        // Kept for the notification, which gives only the status of the whole line.
        succeeded: script.proves_success(check.index),
        ..CheckRun::default()
    };
    let runs = checks.known.iter().filter(|check| !check.is_implied).map(running).collect();
    let unknown = checks.unknown.iter().map(|(_, unknown)| *unknown).max();
    CheckFacts { runs, unknown, ..CheckFacts::default() }
}

fn finished(observer: &Observer, notification: &Notification) -> CheckFacts {
    let Some(call) = notification.call.as_ref().map(Fingerprint::of) else {
        return CheckFacts::default();
    };
    let launched: Vec<&CheckRun> = observer.session.checks.launched(call).collect();
    if launched.is_empty() {
        return unseen_work(observer);
    }
    let output =
        notification.output.as_deref().and_then(|path| read(observer, path)).unwrap_or_default();
    let succeeded = notification.succeeded.filter(|_| launched.iter().all(|run| run.succeeded));
    let scopes: Vec<CheckScope> = launched.iter().map(|run| run.scope.clone()).collect();
    let runs = results::of_one_command(observer, &scopes, &output, succeeded);
    let running = notification.succeeded.is_none();
    let runs = runs.into_iter().filter(|run| !running || run.result != TestResult::Unknown);
    let runs = runs.map(|run| CheckRun { launched_by: Some(call), ..run }).collect();
    CheckFacts { runs, ..CheckFacts::default() }
}

/// A subagent may have run anything, unless the hooks are seen to get its calls too.
fn unseen_work(observer: &Observer) -> CheckFacts {
    let unknown = (!observer.session.checks.sees_subagents).then_some(UnknownRun::Program);
    CheckFacts { unknown, ..CheckFacts::default() }
}

fn read(observer: &Observer, path: &Path) -> Option<String> {
    observer.world.read_ends(path, MOST_OUTPUT_READ).ok()
}

/// What the line's only checking command wrote to a file, as in `npm test > run.log`.
fn log(observer: &Observer, script: &Script, checks: &LineChecks) -> Option<String> {
    let index = checks.known.first()?.index;
    let is_alone = checks.known.iter().all(|check| check.index == index);
    read(observer, &script.commands.get(index)?.output_file().filter(|_| is_alone)?)
}

/// Each required command that the call has run, and whether it passed.
fn required(
    observer: &Observer,
    call: &Account,
    outcome: &Outcome,
    runs: &[CheckRun],
) -> Vec<(Fingerprint, bool)> {
    // A command that has only been launched does not meet a rule.
    let rules = observer.config.rules().iter().filter(|_| !outcome.background);
    let options = &observer.config.options;
    let required = options.required_commands(observer.session).chain(&options.checks.add);
    let required = required.chain(rules.flat_map(|rule| &rule.condition().requires));
    let place = Place { cwd: observer.world.root(), home: observer.world.home() };
    let outcome_of = |line: &String| {
        let wanted = andon_shell::parse(line, place);
        // A plan's command comes from the journal, so what ran has to lose its secrets too.
        let given = call.given.command().filter(|_| line.contains(REDACTED));
        let given = given.map(|given| andon_shell::parse(&redact(given), place));
        runs_all(given.as_ref().or(call.script.as_ref())?, &wanted).then_some(())?;
        let scopes = LineChecks::of(line, &wanted, observer.disk).known;
        let is_own = |run: &&CheckRun| scopes.iter().any(|check| check.scope.is(&run.scope));
        let own: Vec<&CheckRun> = runs.iter().filter(is_own).collect();
        if outcome.lacks_status && !own.iter().any(|run| run.passes() || run.fails()) {
            return None;
        }
        // A result that cannot be read is no reason to object.
        let passed = match own.is_empty() {
            true => !outcome.failed && !runs.iter().any(CheckRun::fails),
            false => own.iter().all(|run| run.passes() || !(run.fails() || outcome.failed)),
        };
        Some((Fingerprint::of(line), passed && !runs.iter().any(|run| run.aside)))
    };
    required.filter_map(outcome_of).collect()
}

//! Reads what a command such as `gh pr checks` says of the project's CI.

use andon_shell::checks::{Check, CheckKind};
use andon_shell::{Command, Script};
use andon_testlog::{Failure, Report, TestResult};

use crate::input::Outcome;
use crate::observe::Observer;
use crate::record::{CheckFacts, CheckRun, CheckScope, UnknownRun, says_pending};

/// `None` if the line does more than ask, or if what CI ran on is not the code in hand.
pub(super) fn observe(
    observer: &Observer,
    line: &str,
    script: &Script,
    outcome: &Outcome,
) -> Option<CheckFacts> {
    let (command, is_verdict) = script.commands.iter().rev().find_map(asks_ci)?;
    let call = observer.call?;
    if !call.is_read_only || outcome.background || !observer.session.standing().is_pushed() {
        return None;
    }
    let text = outcome.message();
    let result = match andon_testlog::closing(text) {
        result if is_verdict => result,
        _ => TestResult::Unknown,
    };
    let is_over = is_verdict && outcome.succeeded() && !says_pending(text);
    let unknown = match result {
        TestResult::Red => None,
        TestResult::Unknown if !is_over => Some(UnknownRun::Program),
        _ => Some(UnknownRun::Task),
    };
    let jobs = andon_testlog::tasks(text).into_iter().filter(|(_, it)| *it == TestResult::Red);
    let failures =
        jobs.map(|(name, _)| Failure { name: Some(name), ..Failure::default() }).collect();
    let tool = Some(CheckScope::CI.to_owned());
    let cwd = Some(observer.world.root().to_owned());
    let check = Check { kind: CheckKind::Other, tool, cwd, ..Check::default() };
    let scope = observer.disk.scope(&check, observer.disk.as_typed(line, command));
    let run = CheckRun::new(scope, &Report { result, failures, ..Report::default() });
    let runs = Vec::from_iter((result != TestResult::Unknown).then_some(run));
    Some(CheckFacts { runs, unknown, ..CheckFacts::default() })
}

/// The command if it asks about CI, and whether its answer is about the latest run as a whole.
pub(crate) fn asks_ci(command: &Command) -> Option<(&Command, bool)> {
    if command.program != "gh" {
        return None;
    }
    match command.words()[1..] {
        ["pr", "checks", ..] | ["run", "watch", ..] => Some((command, true)),
        ["run", "view" | "list", ..] | ["pr", "view" | "status", ..] => Some((command, false)),
        _ => None,
    }
}

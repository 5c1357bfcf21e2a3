//! The checks run by tools that have no event of their own: a server's, watchers and subagents.

use andon_shell::Place;
use andon_shell::checks::{Check, CheckKind};
use andon_text::{Fingerprint, any_listed, excerpt, name_words};

use super::results::{self, LineEnd};
use crate::account::LineChecks;
use crate::input::{Ending, Tool, ToolCall};
use crate::observe::Observer;
use crate::observe::claim::kind_named;
use crate::record::{CheckFacts, CheckRun, UnknownRun};

/// A tool with one of these in its name is about a check, and does not run it.
const ABOUT: &str = "list, create, add, update, delete, search, generate, write, read, show, clean,
    settings, issue, case, cases, plan";
const RUNS_ANYTHING: &str = "run, exec, execute, terminal, shell, bash, command, check, verify";

pub(super) fn observe(observer: &Observer, calls: &[(ToolCall, Ending)]) -> CheckFacts {
    let mut facts = CheckFacts::default();
    for (call, ending) in calls {
        let Ending::Shown(shown) = ending else { continue };
        let found = match &call.tool {
            Tool::Watch { command } => watched(observer, call, command),
            Tool::Added { command: Some(line), .. } => of_line(observer, line, shown),
            Tool::Added { action, .. } => by_name(observer, call, action, shown),
            Tool::Delegate => super::unseen_work(observer),
            _ => continue,
        };
        facts.runs.extend(found.runs);
        facts.unknown = facts.unknown.max(found.unknown);
    }
    facts
}

fn place<'a>(observer: &Observer<'a>) -> Place<'a> {
    Place { cwd: &observer.input.cwd, home: observer.world.home() }
}

fn watched(observer: &Observer, call: &ToolCall, line: &str) -> CheckFacts {
    let script = andon_shell::parse(line, place(observer));
    let mut facts = super::launched(&script, &LineChecks::of(line, &script, observer.disk));
    facts.runs.iter_mut().for_each(|run| run.launched_by = Some(Fingerprint::of(&call.id)));
    facts
}

/// Such a tool's own success says nothing of the command's.
fn of_line(observer: &Observer, line: &str, output: &str) -> CheckFacts {
    let script = &andon_shell::parse(line, place(observer));
    let checks = &LineChecks::of(line, script, observer.disk);
    let end = LineEnd { line, script, checks, output, shown: output, succeeded: None };
    let runs = end.read(observer).0.into_iter().map(|(_, run)| run).collect();
    let unknown = (!checks.unknown.is_empty()).then_some(UnknownRun::Program);
    CheckFacts { runs, unknown, ..CheckFacts::default() }
}

fn by_name(observer: &Observer, call: &ToolCall, action: &str, output: &str) -> CheckFacts {
    let words = name_words(action);
    let has = |list: &str| any_listed(list, &words);
    let kind = words
        .iter()
        .find_map(|word| kind_named(word))
        .or(has("diagnostics").then_some(CheckKind::Types));
    let Some(kind) = kind.filter(|_| !has(ABOUT)) else {
        let unknown = has(RUNS_ANYTHING).then_some(UnknownRun::Program);
        return CheckFacts { unknown, ..CheckFacts::default() };
    };
    let check = Check { kind, cwd: Some(observer.world.root().into()), ..Check::default() };
    let scope = observer.disk.scope(&check, excerpt(&call.name, 100));
    let runs: Vec<CheckRun> = results::of_one_command(observer, &[scope], output, None);
    CheckFacts { runs, ..CheckFacts::default() }
}

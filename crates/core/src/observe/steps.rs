//! Turns calls into steps, each once.
//!
//! Commands, edits and failures have events of their own. The rest are known only from the list
//! that ends a model reply, unless that never comes.

use andon_shell::{Command, Script};

use andon_text::{Fingerprint, Phrases, excerpt, listed};

use super::Observer;
use crate::account::Account;
use crate::commands::does_work;
use crate::input::{Ending, Happening, Outcome, Tool, ToolCall};
use crate::record::{
    Access, CallError, CallStep, CheckRun, ErrorClass, Event, StepResult, says_pending,
};

const MOST_STEPS: usize = 16;
static UPLOAD_OPTIONS: Phrases =
    Phrases::new("-X*, -d*, -F*, -T*, --request*, --data*, --json*, --form*, --post*, --upload*");
static SEARCHERS: Phrases = Phrases::new("grep, egrep, rg, ag, fd, pgrep, which, lsof");

/// Programs and subcommands that report on something that changes by itself.
static STATUS_WORDS: Phrases = Phrases::new("status, ps, logs, get, describe, describe-*, list, ls, view, show, inspect, info, wait, watch, jobs,
    ping, squeue, qstat, journalctl, nvidia-smi");

pub(super) fn observe(observer: &Observer, event: &Event) -> Vec<CallStep> {
    match &observer.input.happening {
        Happening::Before(call) => vec![begin(observer, call)],
        Happening::After(call, outcome) => Vec::from_iter(ran(observer, event, call, outcome)),
        Happening::Replied(calls) => {
            let known = observer.session.calls.of(event.agent_id());
            let is_counted = |id| known.is_some_and(|known| known.has_counted(id));
            let new = calls.iter().filter(|(call, _)| !is_counted(&call.id));
            let steps = new.filter_map(|(call, ending)| from_reply(observer, call, ending));
            steps.take(MOST_STEPS).collect()
        }
        _ => Vec::new(),
    }
}

fn reports_itself(tool: &Tool) -> bool {
    tool.is_editor() || matches!(tool, Tool::Shell { .. })
}

fn ran(observer: &Observer, event: &Event, call: &ToolCall, outcome: &Outcome) -> Option<CallStep> {
    let awaits_list = observer.session.replies.are_reported() && !reports_itself(&call.tool);
    if outcome.refused || (awaits_list && !outcome.failed) {
        return None;
    }
    let mut step = begin(observer, call);
    let output = outcome.message();
    if event.run().is_some_and(CheckRun::fails) {
        return Some(CallStep { end: StepResult::Red, ..step });
    }
    let is_pending = (outcome.failed || step.manner == Access::Acts) && says_pending(output);
    if step.manner == Access::Acts && is_pending {
        step.manner = Access::Polls;
    } else if step.manner == Access::Acts && event.run().is_some_and(CheckRun::passes) {
        step.manner = Access::Passes;
    }
    let is_silent = output.trim().is_empty();
    let commands = observer.call.map_or(&[][..], Account::commands);
    let searches = commands.iter().any(|command| SEARCHERS.has(&command.program));
    let is_answer = outcome.code == Some(1)
        && (is_silent && searches || step.manner == Access::Reads && !output.contains(": "));
    // No wait installs a program or grants access.
    let is_not_yet = || {
        let class = CallError::read(outcome.code, output).class;
        step.manner == Access::Waits
            && !matches!(class, ErrorClass::NotRunnable | ErrorClass::Unauthorised)
    };
    step.end = if !outcome.failed || is_pending || is_answer || is_not_yet() {
        StepResult::Gave(Fingerprint::of(output))
    } else if is_silent || matches!(call.tool, Tool::Read { .. }) {
        StepResult::Failed(CallError::read(outcome.code, output).about(step.input))
    } else {
        StepResult::Failed(CallError::read(outcome.code, output))
    };
    Some(step)
}

fn from_reply(observer: &Observer, call: &ToolCall, ending: &Ending) -> Option<CallStep> {
    match ending {
        Ending::Invalid(why) => {
            let step = of_tool(observer, call);
            let error = CallError::invalid(why).about(Fingerprint::of(&step.name));
            Some(CallStep { end: StepResult::Failed(error), ..step })
        }
        Ending::Shown(shown) if !reports_itself(&call.tool) => {
            let end = StepResult::Gave(Fingerprint::of(shown));
            Some(CallStep { end, ..of_tool(observer, call) })
        }
        _ => None,
    }
}

fn begin(observer: &Observer, call: &ToolCall) -> CallStep {
    let Some((script, account)) = observer.script().zip(observer.call) else {
        return of_tool(observer, call);
    };
    let mut step = of_script(script, account);
    let agent = observer.input.agent.as_ref().map_or("", |agent| &agent.id);
    if observer.session.calls.of(agent).is_some_and(|calls| calls.has_slept) {
        step.manner = Access::Waits;
    }
    step
}

fn of_tool(observer: &Observer, call: &ToolCall) -> CallStep {
    let (manner, path) = match &call.tool {
        Tool::Read { path } => (Access::Reads, Some(path)),
        Tool::Search { .. } => (Access::Reads, None),
        Tool::Edit { path, .. } | Tool::Write { path, .. } => (Access::Acts, Some(path)),
        Tool::Patch(writes) => (Access::Acts, writes.first().map(|write| &write.path)),
        Tool::Shell { .. } | Tool::Alter(_) => (Access::Acts, None),
        _ => (Access::Polls, None),
    };
    let name = match path {
        Some(path) => format!("{} of {}", call.name, observer.disk.relative(path)),
        None => call.name.clone(),
    };
    let (input, family) = (call.input, Fingerprint::of(&call.name));
    CallStep { input, family, name: excerpt(&name, 160), manner, end: StepResult::NotYet }
}

fn of_script(script: &Script, call: &Account) -> CallStep {
    let pauses = |command: &Command| command.program == "sleep";
    if script.problem.is_some() {
        let input = call.given.input;
        return CallStep { input, family: input, ..CallStep::default() };
    }
    let trims = |command: &Command| command.reads_pipe && listed("head, tail", &command.program);
    let matters =
        |command: &&Command| !pauses(command) && !trims(command) && command.program != "cd";
    let work = script.commands.iter().filter(matters);
    let mut heads = work.clone().filter(|command| does_work(command));
    let family = heads.clone().fold(Fingerprint::default(), |all, command| {
        all.and(&command.program).and(operands(command).next().unwrap_or_default())
    });
    let manner = if script.commands.iter().any(waits) {
        Access::Waits
    } else if call.is_read_only {
        Access::Reads
    } else if heads.clone().count() > 0 && heads.all(polls) {
        Access::Polls
    } else {
        Access::Acts
    };
    let input = work.fold(Fingerprint::default(), add_command);
    CallStep { input, family, manner, ..CallStep::default() }
}

fn add_command(all: Fingerprint, command: &Command) -> Fingerprint {
    let folder = command.cwd.as_ref().map(|cwd| cwd.as_os_str().as_encoded_bytes());
    let env = command.env.iter().flat_map(|(name, value)| [name, value]);
    let targets = command.redirects.iter().map(|redirect| &redirect.target);
    let words = command.args.iter().chain(targets).map(|word| &word.text);
    let parts = command.wrappers.iter().chain(env).chain(words).chain(&command.stdin);
    parts.fold(all.and(folder.unwrap_or_default()).and(&command.path), Fingerprint::and)
}

fn operands(command: &Command) -> impl Iterator<Item = &str> {
    command.args.iter().map(|word| word.text.as_str()).filter(|word| !word.starts_with('-'))
}

/// Whether it sleeps, here or on another machine, or blocks until something is ready.
fn waits(command: &Command) -> bool {
    let is_wait = |word: &str| listed("sleep, wait, wait-*, watch, rollout", word);
    let is_remote = listed("ssh, docker, kubectl, adb", &command.program);
    is_wait(&command.program)
        || command.args.iter().any(|arg| arg.text == "--wait")
        || !listed("echo, grep, rg, git, cat", &command.program)
            && operands(command).take(2).any(is_wait)
        || is_remote && operands(command).any(|text| text.split([' ', ';']).any(|it| it == "sleep"))
}

fn polls(command: &Command) -> bool {
    let program = command.program.as_str();
    if listed("curl, wget", program) {
        return !command.args.iter().any(|word| UPLOAD_OPTIONS.has(&word.text));
    }
    let mut words = operands(command).take(2).chain([program]);
    !listed("go, rm, cp, mv, mkdir", program)
        && words.any(|word| STATUS_WORDS.has(word) || word.contains("status"))
}

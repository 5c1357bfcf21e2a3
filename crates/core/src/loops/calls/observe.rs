//! Turns calls into steps, each once.
//!
//! Commands, edits and failures have events of their own. The rest are known only from the list
//! that ends a model reply.

use andon_shell::{Command, Script};
use andon_testlog::TestResult;
use andon_text as text;
use andon_text::Fingerprint;

use super::error::says_pending;
use super::{End, Error, Manner, Step};
use crate::event::Event;
use crate::input::{Ending, Happening, Outcome, Tool, ToolCall};
use crate::loops::fixing;
use crate::observe::Scene;

const MOST_STEPS: usize = 16;
const SEARCHERS: &[&str] = &["grep", "egrep", "rg", "ag", "fd", "pgrep", "which", "lsof"];
/// Programs and subcommands that report on something that changes by itself.
const STATUS_WORDS: &[&str] = &[
    "status",
    "ps",
    "logs",
    "get",
    "describe",
    "list",
    "ls",
    "view",
    "show",
    "inspect",
    "info",
    "wait",
    "watch",
    "jobs",
    "ping",
    "squeue",
    "qstat",
    "journalctl",
    "nvidia-smi",
];

pub(crate) fn observe(scene: &Scene, event: &Event) -> Vec<Step> {
    match &scene.input.happening {
        Happening::Before(call) => begin(scene, call).into_iter().collect(),
        Happening::After(call, outcome) => ran(scene, event, call, outcome).into_iter().collect(),
        Happening::Replied(calls) => {
            let lane = scene.session.loops.calls.of(event.agent_id());
            let is_new = |call: &ToolCall| !lane.is_some_and(|lane| lane.has_heard(&call.id));
            let new = calls.iter().filter(|(call, _)| is_new(call));
            new.filter_map(|(call, ending)| listed(scene, call, ending)).take(MOST_STEPS).collect()
        }
        _ => Vec::new(),
    }
}

fn reports_itself(tool: &Tool) -> bool {
    matches!(tool, Tool::Shell { .. } | Tool::Edit { .. } | Tool::Write { .. })
}

fn ran(scene: &Scene, event: &Event, call: &ToolCall, outcome: &Outcome) -> Option<Step> {
    if outcome.refused || !(outcome.failed || reports_itself(&call.tool)) {
        return None;
    }
    let mut step = begin(scene, call)?;
    let output = outcome.message();
    if matches!(&event.loops.fixing, Some(fixing::Fact::Ran(run)) if run.result == TestResult::Red)
    {
        return Some(Step { end: End::Red, ..step });
    }
    let is_pending = (outcome.failed || step.manner == Manner::Acts) && says_pending(output);
    if is_pending && step.manner == Manner::Acts {
        step.manner = Manner::Polls;
    }
    let is_mute = output.trim().is_empty();
    let searches = |it: &Script| it.commands.iter().any(|it| SEARCHERS.contains(&&*it.program));
    let is_answer = outcome.code == Some(1)
        && (is_mute && scene.script.is_some_and(searches)
            || step.manner == Manner::Reads && !output.contains(": "));
    step.end = if !outcome.failed || is_pending || is_answer {
        End::Gave(Fingerprint::of(output))
    } else if is_mute || matches!(call.tool, Tool::Read { .. }) {
        End::Failed(Error::read(outcome.code, output).about(step.input))
    } else {
        End::Failed(Error::read(outcome.code, output))
    };
    Some(step)
}

fn listed(scene: &Scene, call: &ToolCall, ending: &Ending) -> Option<Step> {
    match ending {
        Ending::Invalid(why) => {
            let step = named(scene, call);
            let error = Error::invalid(why).about(Fingerprint::of(&step.name));
            Some(Step { end: End::Failed(error), ..step })
        }
        Ending::Shown(shown) if !reports_itself(&call.tool) => {
            Some(Step { end: End::Gave(Fingerprint::of(shown)), ..named(scene, call) })
        }
        _ => None,
    }
}

fn begin(scene: &Scene, call: &ToolCall) -> Option<Step> {
    match scene.script {
        Some(script) => command(script, call),
        None => Some(named(scene, call)),
    }
}

fn named(scene: &Scene, call: &ToolCall) -> Step {
    let (manner, path) = match &call.tool {
        Tool::Read { path } => (Manner::Reads, Some(path)),
        Tool::Search { .. } => (Manner::Reads, None),
        Tool::Edit { path, .. } | Tool::Write { path, .. } => (Manner::Acts, Some(path)),
        Tool::Shell { .. } => (Manner::Acts, None),
        _ => (Manner::Polls, None),
    };
    let name = match path {
        Some(path) => format!("{} of {}", call.name, scene.relative(path)),
        None => call.name.clone(),
    };
    let (input, family) = (call.input, Fingerprint::of(&call.name));
    Step { input, family, name: text::excerpt(&name, 160), manner, end: End::NotYet }
}

/// `None` for a mere pause.
fn command(script: &Script, call: &ToolCall) -> Option<Step> {
    let pauses = |it: &Command| it.program == "sleep";
    if script.problem.is_some() {
        return Some(Step { input: call.input, family: call.input, ..Step::default() });
    } else if script.commands.iter().all(pauses) {
        return None;
    }
    let trims = |it: &Command| it.reads_pipe && matches!(&*it.program, "head" | "tail");
    let work = script.commands.iter().filter(|it| !pauses(it) && !trims(it) && it.program != "cd");
    let mut heads =
        work.clone().filter(|it| !andon_shell::search::is_scenery(it) && !it.reads_pipe);
    let family = heads.clone().fold(Fingerprint::default(), |all, it| {
        all.and(&it.program).and(operands(it).next().unwrap_or_default())
    });
    let manner = if script.changes().read_only {
        Manner::Reads
    } else if script.commands.iter().any(pauses) || heads.clone().count() > 0 && heads.all(polls) {
        Manner::Polls
    } else {
        Manner::Acts
    };
    let input = work.fold(Fingerprint::default(), add_command);
    Some(Step { input, family, manner, ..Step::default() })
}

fn add_command(all: Fingerprint, it: &Command) -> Fingerprint {
    let folder = it.cwd.as_ref().map(|cwd| cwd.as_os_str().as_encoded_bytes());
    let env = it.env.iter().flat_map(|(name, value)| [name, value]);
    let words = it.args.iter().chain(it.redirects.iter().map(|it| &it.target)).map(|it| &it.text);
    let parts = it.wrappers.iter().chain(env).chain(words).chain(&it.stdin);
    parts.fold(all.and(folder.unwrap_or_default()).and(&it.path), Fingerprint::and)
}

fn operands(command: &Command) -> impl Iterator<Item = &str> {
    command.args.iter().map(|word| word.text.as_str()).filter(|word| !word.starts_with('-'))
}

fn polls(command: &Command) -> bool {
    let sends = |word: &str| {
        ["-X", "-d", "-F", "-T", "--request", "--data", "--json", "--form", "--post", "--upload"]
            .iter()
            .any(|option| word.starts_with(option))
    };
    match command.program.as_str() {
        "curl" | "wget" => !command.args.iter().any(|word| sends(&word.text)),
        "go" | "rm" | "cp" | "mv" | "mkdir" => false,
        program => operands(command).take(2).chain([program]).any(|word| {
            STATUS_WORDS.contains(&word) || word.contains("status") || word.starts_with("describe-")
        }),
    }
}

//! Matches what a call does against the paths, commands and errors that lessons name.

use andon_lessons::lesson::{Triggers, id_key};
use andon_shell::Command;

use crate::account::{Account, Subcommand};
use crate::command_triggers;
use crate::input::{Ending, Happening, Tool, ToolCall};
use crate::observe::Observer;
use crate::record::{Cue, Event};

/// What a call does that a trigger can match.
#[derive(Default)]
pub(super) struct Work<'a> {
    /// A shell command that is about to run.
    line: Option<&'a Account<'a>>,
    written: Vec<String>,
    read: Vec<String>,
    output: Vec<&'a str>,
}

impl<'a> Work<'a> {
    pub(super) fn of(observer: &Observer<'a>, event: &Event) -> Option<Self> {
        let mut work = Self::default();
        match &observer.input.happening {
            Happening::Before(_) => {
                work.line = observer.call.filter(|call| call.script.is_some());
                work.written = event.call()?.paths();
                let commands = observer.call?.commands().iter();
                let named = commands.flat_map(|command| {
                    let names = command.args.iter().filter(|arg| arg.text.contains(['/', '.']));
                    names.filter_map(|arg| command.resolve(&arg.text))
                });
                work.read = named.map(|path| observer.disk.relative(&path)).collect();
            }
            // What `cat` or `grep` prints only mentions an error.
            Happening::After(_, end) if end.failed || observer.call?.is_acting_command() => {
                work.output.push(&end.output)
            }
            Happening::After(ToolCall { tool: Tool::Read { path }, .. }, _) => {
                work.read.push(observer.disk.relative(path))
            }
            Happening::Replied(calls) => {
                for (call, ending) in calls {
                    match (&call.tool, ending) {
                        (_, Ending::Invalid(error)) => work.output.push(error),
                        (Tool::Read { path }, _) => work.read.push(observer.disk.relative(path)),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        let is_idle = work.written.is_empty() && work.read.is_empty() && work.output.is_empty();
        (work.line.is_some() || !is_idle).then_some(work)
    }

    /// The cue, and whether it is one that a guard refuses. Reading is never refused.
    pub(super) fn fires(&self, triggers: &Triggers, observer: &Observer) -> Option<(Cue, bool)> {
        let runs = |wanted: &String| self.line.is_some_and(|line| runs(line, wanted, observer));
        let shows =
            |error: &String| self.output.iter().any(|text| contains_in_any_case(text, error));
        if triggers.commands.iter().any(runs) {
            Some((Cue::Command, triggers.guard))
        } else if self.written.iter().any(|path| triggers.paths.matches(path)) {
            Some((Cue::Path, triggers.guard))
        } else if self.read.iter().any(|path| triggers.paths.matches(path)) {
            Some((Cue::Path, false))
        } else {
            triggers.errors.iter().any(shows).then_some((Cue::Error, false))
        }
    }

    /// Of the lessons shown earlier, those whose file it reads or that it gives to `andon lesson`.
    pub(super) fn opened(&self, observer: &Observer) -> Vec<String> {
        let own =
            self.line.and_then(|line| line.commands().get(line.own(Subcommand::Lesson)?.index));
        let words = own.map(Command::words).unwrap_or_default();
        let is_opened = |(id, path): &&(String, String)| {
            self.read.contains(path) || words.get(3).is_some_and(|name| id_key(name) == id_key(id))
        };
        observer.session.memory.shown.iter().filter(is_opened).map(|(id, _)| id.clone()).collect()
    }
}

/// Whether the line runs `wanted`, however it is spelt and through whichever of the project's tasks.
fn runs(line: &Account, wanted: &str, observer: &Observer) -> bool {
    if line.commands().iter().any(|command| command_triggers::names(wanted, command)) {
        return true;
    }
    if line.is_read_only || line.checks(observer.disk).known.is_empty() {
        return false;
    }
    // What a task passes to its tool is not kept, so only a tool's bare name is found in one.
    let Some(tool) = command_triggers::bare_tool(wanted) else { return false };
    let mut checks = line.checks(observer.disk).known.iter();
    checks.any(|check| !check.is_implied && check.scope.tool.as_ref() == Some(&tool))
}

fn contains_in_any_case(text: &str, wanted: &str) -> bool {
    let (text, wanted) = (text.as_bytes(), wanted.as_bytes());
    let Some(first) = wanted.first() else { return false };
    let mut starts =
        memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text);
    starts.any(|start| {
        text[start..].get(..wanted.len()).is_some_and(|part| part.eq_ignore_ascii_case(wanted))
    })
}

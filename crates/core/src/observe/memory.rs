//! Finds the lessons that a prompt, an issue, a plan or a call brings up.

use andon_lessons::lesson::Triggers;
use andon_lessons::{Library, Match};
use andon_shell::{Command, Script};
use andon_text::{listed, same_name};

use super::Observer;
use crate::account::Subcommand;
use crate::commands;
use crate::input::{Ending, Happening, Start, Tool, ToolCall};
use crate::record::{Cue, Event, PlanFact, Recall, Subject};
use crate::world::Effect;

const MOST_RECALLED: usize = 3;

pub(super) fn observe(observer: &Observer, event: &mut Event) {
    let Some(library) = observer.world.library() else { return };
    let finished = observer.call.filter(|call| call.outcome.is_some());
    if finished.is_some_and(|call| call.own(Subcommand::Lesson).is_some()) {
        observer.ask_for(Effect::ShareLessons);
    }
    if observer.input.happening == Happening::SessionStart(Start::Fresh) {
        observer.ask_for(Effect::DropMergedLessons);
    }
    let is_new_context = match observer.input.happening {
        Happening::SessionStart(start) => start != Start::Resumed,
        Happening::SubagentStart => true,
        _ => false,
    };
    if is_new_context && observer.is_watched(Subject::Guidance) {
        let (categories, troubles) = observer.world.categories();
        event.memory.push = andon_lessons::push::compose(&categories, &library.directives()).text;
        event.troubles.extend(troubles);
    }
    // What is wrong at a session's start is not shown then.
    if event.is_users_prompt()
        && observer.session.turn == 0
        && observer.is_watched(Subject::Guidance)
    {
        event.troubles.extend(observer.world.categories().1);
    }
    if observer.is_watched(Subject::Lessons) {
        event.memory.recalls = recalls(observer, event, library);
    }
    event.troubles.extend(library.troubles());
}

fn recalls(observer: &Observer, event: &Event, library: &dyn Library) -> Vec<Recall> {
    let ranked = |matches: Vec<Match>, cue| {
        matches.into_iter().map(move |found| Recall { card: found.card, cue, guard: false })
    };
    let mut recalls = Vec::new();
    if let Some((text, cue)) = topic(observer) {
        recalls.extend(ranked(library.query(text), cue));
    }
    if let Some(PlanFact::Drafted(plan) | PlanFact::Submitted(plan)) = &event.plan {
        let is_cited =
            |id: &str| plan.assessment.outline.lessons.iter().any(|cited| same_name(cited, id));
        let uncited = plan.matches.iter().filter(|found| !is_cited(&found.card.id));
        recalls.extend(ranked(uncited.cloned().collect(), Cue::Plan));
    }
    if let Some(work) = TriggerInput::of(observer, event) {
        // A guard fires after its lesson was shown, but a lesson is not shown after its guard.
        let judge = observer.judge(event);
        let has_said = |id: &str, guard| judge.has_said(Subject::Lessons, Recall::key(id, guard));
        let triggers = library.triggers().into_iter();
        let mut fired: Vec<_> =
            triggers.filter_map(|(id, triggers)| Some((id, work.fires(&triggers)?))).collect();
        fired.retain(|(id, (_, guard))| !has_said(id, true) && !has_said(id, *guard));
        fired.sort_by_key(|(_, (_, guard))| !guard);
        let recall =
            |(id, (cue, guard)): (String, _)| Some(Recall { card: library.card(&id)?, cue, guard });
        recalls.extend(fired.into_iter().filter_map(recall).take(MOST_RECALLED));
    }
    recalls.truncate(MOST_RECALLED);
    recalls
}

/// The text that says what the work is about, if the input has one.
fn topic<'a>(observer: &Observer<'a>) -> Option<(&'a str, Cue)> {
    let prefix = observer.config.setup.host.command_prefix;
    match &observer.input.happening {
        Happening::Prompt(text) => match text.trim_start().strip_prefix(prefix) {
            Some(command) => Some((command.strip_prefix("plan ")?, Cue::Prompt)),
            None => Some((text, Cue::Prompt)),
        },
        Happening::After(call, outcome) if !outcome.failed => {
            let commands = observer.call?.commands();
            let is_issue = call.tool == Tool::ReadIssue || commands.iter().any(shows_issue);
            is_issue.then_some((&outcome.output, Cue::Issue))
        }
        Happening::Replied(calls) => calls.iter().find_map(|(call, ending)| match ending {
            Ending::Shown(text) if call.tool == Tool::ReadIssue => Some((&**text, Cue::Issue)),
            _ => None,
        }),
        _ => None,
    }
}

pub fn is_issue_url(url: &str) -> bool {
    url.split_once("/issues/").is_some_and(|(_, id)| id.starts_with(|c: char| c.is_ascii_digit()))
}

fn shows_issue(command: &Command) -> bool {
    let words = command.words();
    let views = |pair: &[&str]| pair[0] == "issue" && listed("view, show", pair[1]);
    listed("gh, glab, jira, linear, curl", words[0])
        && (words.windows(2).any(views) || words.iter().any(|word| is_issue_url(word)))
}

/// What a call does that a trigger can match.
#[derive(Default)]
struct TriggerInput<'a> {
    script: Option<&'a Script>,
    written: Vec<String>,
    read: Vec<String>,
    output: Vec<&'a str>,
}

impl<'a> TriggerInput<'a> {
    fn of(observer: &Observer<'a>, event: &Event) -> Option<Self> {
        let mut work = Self::default();
        match &observer.input.happening {
            Happening::Before(_) => {
                (work.script, work.written) = (observer.script(), event.call()?.paths());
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
        (work.script.is_some() || !is_idle).then_some(work)
    }

    /// The cue, and whether it is one that a guard refuses. Reading is never refused.
    fn fires(&self, triggers: &Triggers) -> Option<(Cue, bool)> {
        let runs =
            |wanted: &String| self.script.is_some_and(|script| commands::runs(script, wanted));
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

//! Decisions and overrides as people read them, gathered from the journals.

use std::path::Path;

use andon_core::catalog::Report;
use andon_core::input::Millis;
use andon_core::record::{Action, Event, EventKind, Level, Ruling, Verdict};
use andon_store::{Homes, Journal, Record, SessionId, clock, file};
use andon_text as text;
use andon_text::listed;
use serde::Serialize;
use serde_json::Value;

use crate::output;

#[derive(Debug, Default, Clone, Serialize)]
pub(crate) struct Entry {
    pub at: Millis,
    pub session: String,
    pub gate: String,
    pub action: EntryAction,
    pub level: Option<Level>,
    pub locked: bool,
    /// The call or the moment that it was about.
    pub call: String,
    pub message: String,
    pub remedy: String,
    /// Why the user lifted the block.
    pub reason: String,
    pub report: Option<Report>,
}

/// What andon did, or what the user did about it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntryAction {
    #[default]
    Approved,
    AllowedOnce,
    AllowedForSession,
    #[serde(untagged)]
    Ruled(Action),
}

impl EntryAction {
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Ruled(action) => action.verdict(),
            _ => Verdict::Allow,
        }
    }

    pub(crate) fn words(self) -> String {
        output::bare(&serde_json::json!(self)).replace('_', " ")
    }
}

impl Entry {
    pub(crate) fn all_of(journal: &Journal, Record { event, decision, .. }: &Record) -> Vec<Self> {
        let about = |gate: &String, action| Self {
            at: event.at,
            session: journal.id.to_string(),
            gate: gate.clone(),
            action,
            call: occasion(event),
            ..Self::default()
        };
        let ruled = |ruling: &Ruling| Self {
            level: Some(ruling.level),
            locked: ruling.locked,
            message: ruling.message.clone(),
            remedy: ruling.remedy.clone(),
            report: ruling.report.clone(),
            ..about(&ruling.gate, EntryAction::Ruled(ruling.action))
        };
        // An echo is a second hook's record of an event, so only its rulings are new.
        if event.wiring.is_echo() {
            return decision.rulings.iter().map(ruled).collect();
        }
        let mut entries: Vec<Self> =
            event.overridden.iter().map(|gate| about(gate, EntryAction::Approved)).collect();
        if let EventKind::Allow(lift) = &event.kind {
            let action = if lift.for_session {
                EntryAction::AllowedForSession
            } else {
                EntryAction::AllowedOnce
            };
            let lifted = |gate| Self { reason: lift.reason.clone(), ..about(gate, action) };
            entries.extend(lift.gates.iter().map(lifted));
        }
        entries.extend(decision.rulings.iter().map(ruled));
        entries
    }

    pub(crate) fn journal(&self, homes: &Homes) -> Journal {
        Journal::new(homes, SessionId::new(&self.session))
    }

    /// Every session gets these, whatever the agent does.
    pub(crate) fn is_routine(&self) -> bool {
        listed("plan-brief, lesson-push", &self.gate)
    }

    /// `2026-03-09 14:05:00Z`.
    pub(crate) fn time(&self) -> String {
        output::time(self.at).replace('T', " ")
    }

    /// With no control characters, as whatever reads the JSON may print it.
    pub(crate) fn json(&self) -> Value {
        let mut value = serde_json::json!(self);
        value["time"] = self.time().into();
        make_harmless(&mut value);
        value
    }
}

fn make_harmless(value: &mut Value) {
    match value {
        Value::String(string) => *string = text::harmless(string),
        Value::Array(items) => items.iter_mut().for_each(make_harmless),
        Value::Object(fields) => fields.values_mut().for_each(make_harmless),
        _ => {}
    }
}

/// The command of an event's call, or else its tool and files.
pub(crate) fn call_text(event: &Event) -> String {
    let Some(call) = event.call() else { return String::new() };
    match call.command.is_empty() {
        true => format!("{} {}", call.tool, call.paths().join(" ")).trim_end().to_owned(),
        false => call.command.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

fn occasion(event: &Event) -> String {
    let what = match &event.kind {
        EventKind::Before(call) | EventKind::After(call) => {
            let subject =
                if call.command.is_empty() { call.paths().join(" ") } else { call.command.clone() };
            &text::excerpt(&format!("{} {subject}", call.tool), 320)
        }
        EventKind::SessionStart(_) => "the start of the session",
        EventKind::SubagentStart => "the start of a subagent",
        EventKind::Prompt(_) => "a prompt",
        EventKind::Replied => "the end of a reply",
        EventKind::Stop(_) => "the end of the turn",
        EventKind::SettingsChanged => "a change of settings",
        EventKind::Allow(_) | EventKind::Reset | EventKind::Command => "an andon command",
    };
    match &event.agent {
        Some(agent) => format!("{what} (subagent: {})", text::excerpt(&agent.kind, 40)),
        None => what.to_owned(),
    }
}

/// The journals to read.
pub(crate) enum Scope<'a> {
    Everywhere,
    Tree(&'a Path),
    Session(String),
}

impl Scope<'_> {
    pub(crate) fn holds(&self, journal: &Journal) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Session(id) => journal.id.to_string() == *id,
            Self::Tree(root) => journal.read().is_ok_and(|folded| {
                folded
                    .session
                    .roots()
                    .any(|tree| file::follow_links(tree) == file::follow_links(root))
            }),
        }
    }

    /// The latest `most` entries that are wanted, oldest first.
    pub(crate) fn latest(
        &self,
        homes: &Homes,
        most: usize,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<Entry> {
        // A file's time may be kept to no better than two seconds.
        const SLACK: Millis = 2000;
        let mut entries: Vec<Entry> = Vec::new();
        for (journal, written) in Journal::all(homes) {
            let written = clock::millis(written);
            let is_older = entries.first().is_none_or(|oldest| written + SLACK < oldest.at);
            if entries.len() == most && is_older {
                break;
            }
            if self.holds(&journal) {
                let all = journal.records().flat_map(|record| Entry::all_of(&journal, &record));
                entries.extend(all.filter(&wanted));
                if entries.len() >= most {
                    entries.sort_by_key(|entry| entry.at);
                    entries.drain(..entries.len() - most);
                }
            }
        }
        entries.sort_by_key(|entry| entry.at);
        entries
    }
}

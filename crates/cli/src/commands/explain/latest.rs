//! The latest decision, with its evidence.

use andon_core::catalog::Report;
use andon_core::options::Choice;
use andon_core::record::{Action, Level, Verdict};
use andon_store::Workspace;
use serde_json::{Value, json};

use super::field;
use crate::arguments::Format;
use crate::client::Client;
use crate::decisions::{Entry, EntryAction, Scope};
use crate::output::{self, QUIET, STRONG, say};

/// More rulings than any one event has.
const MOST_RULINGS: usize = 100;

pub(crate) fn print(workspace: &Workspace, format: Format) {
    let entries = latest(workspace);
    if format.json {
        let explained = |entry: &Entry| {
            let mut value = entry.json();
            value["why"] = json!(workspace.config.find_gate(&entry.gate).map(|gate| gate.doc.why));
            value["lift"] = lift(workspace, entry).into();
            value["tune"] = tune(entry).into();
            value
        };
        let decisions: Value = entries.iter().map(explained).collect();
        return output::json(&json!({ "decisions": decisions }));
    }
    let Some(first) = entries.first() else {
        return say!("There is no decision to explain. `andon explain GATE` describes a gate.");
    };
    say!(QUIET, "{}, session {}", first.time(), first.session);
    field("Call", &first.call);
    for same_gate in entries.chunk_by(|a, b| a.gate == b.gate && a.action == b.action) {
        describe(workspace, same_gate);
    }
}

/// The rulings on the latest event that had any, the most severe first.
fn latest(workspace: &Workspace) -> Vec<Entry> {
    let scope = match workspace.journal.id.is_terminal() {
        true => Scope::Tree(&workspace.repo.root),
        false => Scope::Session(workspace.journal.id.to_string()),
    };
    let is_ruling =
        |entry: &Entry| matches!(entry.action, EntryAction::Ruled(_)) && !entry.is_routine();
    let mut entries = scope.latest(&workspace.homes, MOST_RULINGS, is_ruling);
    if let Some(last) = entries.last().cloned() {
        entries.retain(|entry| entry.at == last.at && entry.session == last.session);
    }
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.action.verdict()));
    entries
}

fn describe(workspace: &Workspace, entries: &[Entry]) {
    let Some(first) = entries.first() else { return };
    let level = first.level.unwrap_or_default().word();
    let locked = if first.locked { ", locked by policy" } else { "" };
    output::styled(&[
        (STRONG, &format!("\n{}  ", first.gate)),
        (output::style_of(first.action.verdict()), &first.action.words()),
        (QUIET, &format!("  at level {level}{locked}")),
    ]);
    for entry in entries {
        field("Message", &entry.message);
        field("Remedy", &entry.remedy);
    }
    first.report.iter().for_each(report);
    field("Why", workspace.config.find_gate(&first.gate).map_or("", |gate| gate.doc.why));
    field("Lift", lift(workspace, first));
    field("Tune", &tune(first));
}

fn report(report: &Report) {
    let fields = json!(report);
    let names =
        ["class", "anti_pattern_id", "severity", "sub_class", "retry_category", "circuit_state"];
    let named = names.iter().filter_map(|name| Some(format!("{name}={}", fields[name].as_str()?)));
    field("Catalog", &named.collect::<Vec<_>>().join(", "));
    field("Impact", &report.impact);
    field("Recovery", &report.recovery_cmd);
}

fn lift(workspace: &Workspace, entry: &Entry) -> &'static str {
    let is_pending = || {
        let session = entry.journal(&workspace.homes).read().unwrap_or_default().session;
        session.decisions.latest_block.contains(&entry.gate)
    };
    match entry.action {
        EntryAction::Ruled(Action::Lifted) => {
            "The user had lifted the block, so the call went ahead."
        }
        EntryAction::Ruled(Action::Paused) => {
            "Nothing has to be lifted: the same call goes through when it is made again."
        }
        action if action.verdict() != Verdict::Block => "",
        _ if entry.locked => "It cannot be lifted. Ask whoever keeps the policy.",
        _ if !is_pending() => "The user has since lifted it.",
        _ if !Client::of_journal(&entry.journal(&workspace.homes)).host().can_ask => {
            "The user can run `andon allow REASON` in their own terminal."
        }
        _ => {
            "The user can type `/andon:allow REASON` in the session, or run `andon allow REASON` \
             in their own terminal."
        }
    }
}

fn tune(entry: &Entry) -> String {
    let gate = &entry.gate;
    let more = format!("`andon explain {gate}` shows its settings.");
    if entry.locked {
        return more;
    }
    let softer = if entry.level.is_some_and(Level::refuses) { "warn" } else { "off" };
    format!("`gates: {{ {gate}: {softer} }}` in .andon/config.yaml relaxes it. {more}")
}

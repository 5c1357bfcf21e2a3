//! The commands that change a lesson which is already there.

use andon_lessons::lesson::{self, Field, Lesson, Origin};
use andon_lessons::push::MOST_DIRECTIVES;
use andon_store::Workspace;
use andon_store::lessons::{Saved, Writer, now};
use andon_text as text;
use andon_text::date;
use clap::Args;
use serde_json::{Value, json};

use super::{Named, find, in_effect, recurrence};
use crate::failure::{DONE, Failure, Outcome, failure};
use crate::output;

/// In characters, so that twelve fit in what is pushed.
const LONGEST_DIRECTIVE: usize = 200;

#[derive(Args)]
pub(crate) struct Confirm {
    #[command(flatten)]
    named: Named,
    /// The failure happened again: what was being done, and what went wrong
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    incident: Option<String>,
    /// Another lesson is this failure again: record it here with its text, and retire it
    #[arg(long, value_name = "ID")]
    merge: Option<String>,
    /// More words of a prompt that should bring the lesson up
    #[arg(long, value_name = "WORD,...", alias = "keyword", value_delimiter = ',')]
    keywords: Vec<String>,
}

pub(crate) fn confirm(workspace: &Workspace, arguments: &Confirm) -> Outcome {
    let (writer, lessons) = (workspace.sources().writer(), in_effect(workspace));
    let old = find(workspace, &lessons, &arguments.named.id)?;
    let merged = arguments.merge.as_deref().map(|id| find(workspace, &lessons, id)).transpose()?;
    if merged.is_some_and(|merged| merged.card == old.card) {
        return Err(Failure::new("a lesson cannot be merged into itself"));
    }
    let incident = arguments.incident.as_deref().or(merged.map(|merged| &*merged.card.title));
    if incident.is_some_and(|incident| incident.trim().is_empty()) {
        return Err(Failure::new("--incident is empty").hint("Say what went wrong this time."));
    }
    let retrieved = incident
        .map(|_| recurrence::was_retrieved(&old.card, &workspace.recalled_at_design_time()));
    let mut keywords: Vec<String> =
        arguments.keywords.iter().map(|word| word.trim().into()).collect();
    keywords.extend(merged.iter().flat_map(|merged| merged.keywords.clone()));
    keywords.retain(|word| !word.is_empty() && !old.keywords.contains(word));

    let today = date::day_text(date::day_of(now()));
    let edit = |text: &str| {
        let mut text = lesson::set(text, "last_confirmed", Field::Bare(&today));
        if let Some((incident, retrieved)) = incident.zip(retrieved) {
            text = with_recurrence(&text, old, &today, incident, retrieved);
        }
        if !keywords.is_empty() {
            text = lesson::append(&text, "surface_trigger_keywords", Field::List(&keywords));
        }
        merged.iter().fold(text, |text, merged| with_text_of(&text, merged, &today))
    };
    let saved = writer.change(old, edit).map_err(Failure::new)?;
    merged.map(|merged| mark_retired(&writer, merged)).transpose()?;

    let card = &saved.lesson.card;
    let mut lines = vec![format!("Confirmed {} on {today}.", card.id)];
    if incident.is_some() {
        lines.push(format!("It has had {}.", text::count(card.recurrences as usize, "recurrence")));
    }
    let missed = incident.filter(|_| retrieved == Some(false));
    let proposed = missed.map(|missed| recurrence::missing_keywords(missed, old, &lessons));
    let mut proposed = proposed.unwrap_or_default();
    proposed.retain(|word| !keywords.contains(word));
    if missed.is_some() {
        lines.push("Neither it nor its category came up while the work was designed.".into());
    }
    if !proposed.is_empty() {
        let [id, words] = [&card.id, &proposed.join(",")].map(|word| text::shell_word(word));
        lines.push(format!("To find it next time: andon lesson confirm {id} --keywords {words}"));
    }
    let fields = json!({
        "last_confirmed": today,
        "confirmed_recurrences": card.recurrences,
        "was_category_retrieved_at_design_time": retrieved,
        "proposed_keywords": proposed,
    });
    report(workspace, &arguments.named, &saved, &lines, fields)
}

fn with_recurrence(text: &str, old: &Lesson, today: &str, what: &str, retrieved: bool) -> String {
    let (retrieved, count) = (retrieved.to_string(), old.card.recurrences.saturating_add(1));
    let incident = [
        ("date", Field::Bare(today)),
        ("what", Field::Text(what)),
        ("was_category_retrieved_at_design_time", Field::Bare(&retrieved)),
    ];
    let text = lesson::append(text, "incidents", Field::Map(&incident));
    lesson::set(&text, "confirmed_recurrences", Field::Bare(&count.to_string()))
}

fn with_text_of(text: &str, merged: &Lesson, today: &str) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let more = format!("\n\n## Again on {today}: {}\n\n{}\n", merged.card.title, merged.body);
    text.trim_end().to_owned() + &more.replace('\n', ending)
}

pub(crate) fn retire(workspace: &Workspace, named: &Named) -> Outcome {
    let (writer, lessons) = (workspace.sources().writer(), in_effect(workspace));
    let old = find(workspace, &lessons, &named.id)?;
    let saved = mark_retired(&writer, old)?;
    let card = &saved.lesson.card;
    let mut lines = vec![format!("Retired {}. Adding it again revives it.", card.id)];
    if card.origin == Origin::Project {
        lines.push(format!("Commit {} to retire it for your team too.", card.path));
    }
    report(workspace, named, &saved, &lines, json!({ "retired": true }))
}

/// The file stays, marked: a deleted one would come back from any other branch.
fn mark_retired(writer: &Writer, old: &Lesson) -> Outcome<Saved> {
    let edit = |text: &str| {
        let at = date::moment_text(now().max(old.card.standing.since + 1));
        lesson::set(text, "retired", Field::Bare(&at))
    };
    writer.change(old, edit).map_err(Failure::new)
}

pub(crate) fn promote(workspace: &Workspace, named: &Named, line: Option<&str>) -> Outcome {
    let (writer, lessons) = (workspace.sources().writer(), in_effect(workspace));
    let old = find(workspace, &lessons, &named.id)?;
    let promoted = lessons.iter().filter(|lesson| lesson.directive.is_some());
    if old.directive.is_none() && promoted.clone().count() >= MOST_DIRECTIVES {
        let ids = text::list(promoted.map(|lesson| &lesson.card.id));
        return Err(failure!("there can be {MOST_DIRECTIVES} directives, and these are: {ids}")
            .hint("Make room with `andon lesson demote ID`."));
    }
    let fits = |line: &&str| (1..=LONGEST_DIRECTIVE).contains(&line.trim().chars().count());
    let shape = Some(&*old.card.preferred).filter(|_| old.card.states_shape).filter(fits);
    let line = line.or(old.directive.as_deref()).or(shape).unwrap_or(&old.card.title);
    if !fits(&line) {
        return Err(failure!("a directive has 1 to {LONGEST_DIRECTIVE} characters")
            .hint("Give one with --line."));
    }
    let edit = |text: &str| lesson::set(text, "directive", Field::Text(line));
    let saved = writer.change(old, edit).map_err(Failure::new)?;
    let said = format!("Promoted {}. Every session is now told: {line}", old.card.id);
    report(workspace, named, &saved, &[said], json!({ "directive": saved.lesson.directive }))
}

pub(crate) fn demote(workspace: &Workspace, named: &Named) -> Outcome {
    let (writer, lessons) = (workspace.sources().writer(), in_effect(workspace));
    let old = find(workspace, &lessons, &named.id)?;
    let edit = |text: &str| lesson::set(text, "directive", Field::Absent);
    let saved = match old.directive {
        Some(_) => writer.change(old, edit).map_err(Failure::new)?,
        None => Saved { lesson: old.clone(), unshared: None },
    };
    if saved.lesson.directive.is_some() {
        let path = &old.card.path;
        return Err(failure!("{path} has `directive` under another key").hint("Remove it by hand."));
    }
    let said =
        format!("{} is not a directive now. It still comes up when it applies.", old.card.id);
    report(workspace, named, &saved, &[said], json!({ "directive": null }))
}

fn report(
    workspace: &Workspace,
    named: &Named,
    saved: &Saved,
    lines: &[String],
    mut json: Value,
) -> Outcome {
    // Tool calls read triggers from the cache, and would miss the change until the next prompt.
    workspace.lesson_index().refresh();
    let note = super::unshared_note(workspace, saved);
    json["id"] = json!(saved.lesson.card.id);
    json["path"] = json!(saved.lesson.card.path);
    json["notes"] = json!(note.as_slice());
    named.format.print(&json, || lines.iter().chain(&note).for_each(output::line));
    DONE
}

//! `andon lesson confirm`: a lesson still holds, has recurred, or should come up more often.

use andon_lessons::lesson::{self, Field, Lesson};
use andon_lessons::outcomes::Usage;
use andon_store::Workspace;
use andon_store::lessons::now;
use andon_text::{self as text, date};
use clap::Args;
use serde_json::json;

use super::change::{mark_retired, report};
use super::cues::Cues;
use super::proposals::Proposal;
use super::{Named, find, in_effect, recurrence};
use crate::failure::{Failure, Outcome};
use crate::output;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    named: Named,
    /// The failure happened again: what was being done, and what went wrong
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    incident: Option<String>,
    /// Another lesson is this failure again: record it here with its text, and retire it
    #[arg(long, value_name = "ID")]
    merge: Option<String>,
    #[command(flatten)]
    cues: Cues,
}

pub(crate) fn run(workspace: &Workspace, arguments: &Arguments) -> Outcome {
    arguments.cues.triggers()?;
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

    let today = date::day_text(date::day_of(now()));
    let edit = |text: &str| {
        let mut text = lesson::set(text, "last_confirmed", Field::Bare(&today));
        if let Some((incident, retrieved)) = incident.zip(retrieved) {
            text = with_recurrence(&text, old, &today, incident, retrieved);
        }
        text = arguments.cues.added_to(text, old, merged);
        merged.iter().fold(text, |text, merged| with_text_of(&text, merged, &today))
    };
    let saved = writer.change(old, edit).map_err(Failure::new)?;
    merged.map(|merged| mark_retired(&writer, merged)).transpose()?;

    let card = &saved.lesson.card;
    drop(writer);
    let counted = workspace.sources().count_usages(&[(card.id.clone(), Usage::Consulted)]);
    counted.unwrap_or_else(output::complain);
    let mut lines = vec![format!("Confirmed {} on {today}.", card.id)];
    if incident.is_some() {
        lines.push(format!("It has had {}.", text::count(card.recurrences as usize, "recurrence")));
    }
    let missed = incident.filter(|_| retrieved == Some(false));
    let proposed = missed.map(|missed| recurrence::missing_keywords(missed, old, &lessons));
    let mut proposed = proposed.unwrap_or_default();
    proposed.retain(|word| !saved.lesson.keywords.contains(word));
    if missed.is_some() {
        lines.push("Neither it nor its category came up while the work was designed.".into());
    }
    if !proposed.is_empty() {
        let [id, words] = [&card.id, &proposed.join(",")].map(|word| text::shell_word(word));
        lines.push(format!("To find it next time: andon lesson confirm {id} --keywords {words}"));
    }
    let triggers =
        incident.map(|_| Proposal::for_lesson(workspace, &saved.lesson)).unwrap_or_default();
    lines.extend(triggers.note(&card.id));
    let fields = json!({
        "last_confirmed": today,
        "confirmed_recurrences": card.recurrences,
        "was_category_retrieved_at_design_time": retrieved,
        "proposed_keywords": proposed,
        "proposed_triggers": triggers,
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

//! The commands that retire, promote and demote a lesson.

use andon_lessons::lesson::{self, Field, Lesson, Origin};
use andon_lessons::push::MOST_DIRECTIVES;
use andon_store::Workspace;
use andon_store::lessons::{Saved, Writer, now};
use andon_text as text;
use andon_text::date;
use serde_json::{Value, json};

use super::{Named, find, in_effect};
use crate::failure::{DONE, Failure, Outcome, failure};
use crate::output;

/// In characters, so that twelve fit in what is pushed.
const LONGEST_DIRECTIVE: usize = 200;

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
pub(super) fn mark_retired(writer: &Writer, old: &Lesson) -> Outcome<Saved> {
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

pub(super) fn report(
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

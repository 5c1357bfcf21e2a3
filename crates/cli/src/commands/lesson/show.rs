//! The commands that only look.

use std::path::Path;

use andon_lessons::lesson::{Card, LARGEST_LESSON, Lesson, Origin};
use andon_lessons::{Library, Match};
use andon_store::Workspace;
use andon_text as text;
use andon_text::date;
use serde_json::{Value, json};

use super::{Named, find, in_effect};
use crate::arguments::Format;
use crate::failure::{DONE, Outcome};
use crate::input::read_input;
use crate::output::{self, PLAIN, QUIET, STRONG, say};

pub(crate) fn query(workspace: &Workspace, text: &str, format: Format) -> Outcome {
    let piped =
        (text == "-").then(|| read_input(Path::new("-"), 8 * LARGEST_LESSON)).transpose()?;
    let index = workspace.lesson_index();
    let matches = index.query(piped.as_deref().unwrap_or(text).into());
    let troubles = index.troubles();
    troubles.iter().for_each(output::complain);
    if format.json {
        let entry = |found: &Match| {
            let Card { id, path, title, .. } = &found.card;
            json!({ "id": id, "path": path, "score": found.score, "title": title })
        };
        let matches: Vec<Value> = matches.iter().map(entry).collect();
        output::json(&json!({ "matches": matches, "problems": troubles }));
        return DONE;
    }
    if matches.is_empty() {
        say!("No lesson applies.");
    }
    for Match { card, score, .. } in &matches {
        output::styled(&[(STRONG, &card.id), (QUIET, &format!("  {score:.2}  {}", place(card)))]);
        say!("  {}", card.title);
    }
    DONE
}

pub(crate) fn list(workspace: &Workspace, format: Format) -> Outcome {
    let all = workspace.sources().all();
    all.troubles.iter().for_each(output::complain);
    if format.json {
        let lessons: Vec<Value> = all.lessons.iter().map(fields).collect();
        output::json(&json!({ "lessons": lessons, "problems": all.troubles }));
        return DONE;
    }
    for group in all.lessons.chunk_by(|a, b| a.card.origin == b.card.origin) {
        let name = group.first().map_or("", |lesson| group_name(lesson.card.origin));
        output::styled(&[(STRONG, name), (QUIET, &format!(" ({})", group.len()))]);
        for Lesson { card, directive, .. } in group {
            let mark = if directive.is_some() { " (directive)" } else { "" };
            let title = format!("  {}", text::excerpt(&card.title, 80));
            output::styled(&[(PLAIN, &format!("  {}{mark}", card.id)), (QUIET, &title)]);
        }
    }
    if all.lessons.is_empty() {
        say!("There are no lessons yet. `andon lesson add` records one.");
    }
    DONE
}

pub(crate) fn one(workspace: &Workspace, named: &Named) -> Outcome {
    let lessons = in_effect(workspace);
    let lesson = find(workspace, &lessons, &named.id)?;
    if named.format.json {
        let mut fields = fields(lesson);
        fields["body"] = json!(lesson.body);
        output::json(&fields);
        return DONE;
    }
    let Lesson { card, triggers, .. } = lesson;
    let recurrences =
        if card.recurrences > 0 { card.recurrences.to_string() } else { String::new() };
    // What was only guessed from the body is in the body below.
    let declared = |shape: &str, is_stated| if is_stated { shape } else { "" }.to_owned();
    let rows = [
        ("Id", card.id.clone()),
        ("File", place(card).to_owned()),
        ("Category", card.category.clone().unwrap_or_default()),
        ("Avoid", declared(&card.anti_pattern, card.states_shape)),
        ("Prefer", declared(&card.preferred, lesson.states_remedy)),
        ("Directive", lesson.directive.clone().unwrap_or_default()),
        ("Keywords", lesson.keywords.join(", ")),
        ("Paths", triggers.paths.patterns().join(", ")),
        ("Commands", triggers.commands.join(", ")),
        ("Errors", triggers.errors.join("; ")),
        ("Guard", if triggers.guard { "refuses the first matching call" } else { "" }.into()),
        ("Evidence", lesson.evidence.map_or("", <&str>::from).into()),
        ("Confirmed", card.confirmed.map(date::day_text).unwrap_or_default()),
        ("Recurrences", recurrences),
    ];
    let incidents = lesson.incidents.iter().map(|incident| ("Incident", incident.clone()));
    let situations = lesson.situations.iter().map(|situation| ("Situation", situation.clone()));
    let rows = rows.into_iter().chain(situations).chain(incidents);
    output::styled(&[(STRONG, &card.title)]);
    for (name, value) in rows.filter(|(_, value)| !value.is_empty()) {
        output::styled(&[(QUIET, &format!("{name:<13}")), (PLAIN, &value)]);
    }
    say!("\n{}", lesson.body);
    DONE
}

/// Under the names that the front matter uses.
fn fields(lesson: &Lesson) -> Value {
    let card = &lesson.card;
    json!({
        "id": card.id,
        "path": card.path,
        "origin": card.origin,
        "title": card.title,
        "description": card.summary,
        "category": card.category,
        "anti_pattern_shape": card.anti_pattern,
        "preferred_shape": card.preferred,
        "surface_trigger_keywords": lesson.keywords,
        "situations": lesson.situations,
        "triggers": lesson.triggers,
        "directive": lesson.directive,
        "evidence": lesson.evidence,
        "last_confirmed": card.confirmed.map(date::day_text),
        "incidents": lesson.incidents,
        "confirmed_recurrences": card.recurrences,
    })
}

fn place(card: &Card) -> &str {
    if card.path.is_empty() { "ships with andon" } else { &card.path }
}

fn group_name(origin: Origin) -> &'static str {
    match origin {
        Origin::Project => "In this project",
        Origin::Shared => "From other worktrees and clones",
        Origin::User => "Your own",
        Origin::Starter => "Starters",
    }
}

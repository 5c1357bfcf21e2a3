//! `andon lesson add`: writes a lesson, shares it, and checks that a query finds it.

use std::collections::HashSet;
use std::path::PathBuf;

use andon_lessons::lesson::{self, Card, Draft, Field, Lesson, Origin, id_key};
use andon_lessons::{Library, category};
use andon_store::Workspace;
use andon_store::lessons::{LessonIndex, Saved, Writer, now};
use andon_text as text;
use serde::Serialize;

use super::draft::Arguments;
use super::proposals::Proposal;
use super::recurrence::{self, whole_text};
use crate::failure::{Failure, Outcome, exit_code};
use crate::output::{self, say};

const EXACT_TITLE: &str = "exact title";

#[derive(Serialize)]
struct Report {
    id: String,
    path: String,
    action: Action,
    /// Other worktrees and clones, or with `--user` all projects, have it now.
    shared: bool,
    retrieved: bool,
    /// The least of the lesson that a query needs in order to find it.
    found_by: Option<&'static str>,
    category: Option<String>,
    new_category: bool,
    /// The id of a lesson that this one may be a recurrence of.
    near_duplicate: Option<String>,
    proposed_triggers: Proposal,
    /// What the user should know or do.
    notes: Vec<String>,
}

#[derive(Serialize, Debug, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Action {
    Added,
    /// The same title and text were there, and only the rest was brought up to date.
    Updated,
    Revived,
}

pub(crate) fn run(workspace: &Workspace, arguments: &Arguments) -> Outcome {
    let (mut draft, id) = arguments.draft()?;
    let new = lesson::parse("", arguments.origin(), &draft.text(0))?;
    let filed = categorise(workspace, &new, new.card.category.clone());
    let sources = workspace.sources();
    // An earlier add may have been killed between its two files.
    _ = sources.share_new();
    let writer = sources.writer();
    let copies = sources.copies();
    copies.troubles.iter().for_each(output::complain);
    let used = lesson::in_effect(copies.lessons.iter().map(|lesson| &lesson.card));
    let known: Vec<(&Lesson, bool)> = copies.lessons.iter().zip(used).collect();

    let target = Target::choose(&writer, &known, &new, id.as_deref());
    let (category, category_note) = match target.same.and_then(|old| old.card.category.clone()) {
        Some(earlier) if new.card.category.is_none() => categorise(workspace, &new, Some(earlier)),
        _ => filed,
    };
    draft.category = category;
    let saved = target.write(&writer, draft, arguments.origin()).map_err(|why| {
        let failure = Failure::new(why);
        match arguments.origin() {
            Origin::User => failure.hint("Run it in your own terminal, or leave out --user."),
            _ => failure,
        }
    })?;

    let card = &saved.lesson.card;
    let others = known.iter().filter(|(other, used)| *used && other.card.id != card.id);
    let twin = recurrence::near_duplicate(&saved.lesson, others.map(|(other, _)| *other));
    let found_by = finding_query(&LessonIndex::new(sources), &saved.lesson);
    let weak_note = (found_by == Some(EXACT_TITLE)).then(|| {
        let id = text::shell_word(&card.id);
        format!(
            "Only its exact title finds it, so a real prompt is unlikely to. Add the words that such a \
             prompt would use: andon lesson confirm {id} --keywords WORD,WORD"
        )
    });
    let twin_note = twin.map(|twin| merge_note(card, twin));
    let proposal = Proposal::for_lesson(workspace, &saved.lesson);
    let unshared_note = super::unshared_note(workspace, &saved);
    let notes =
        [weak_note, unshared_note, category_note.clone(), twin_note, proposal.note(&card.id)];
    let report = Report {
        id: card.id.clone(),
        path: card.path.clone(),
        action: target.action,
        shared: saved.unshared.is_none(),
        retrieved: found_by.is_some(),
        found_by,
        category: card.category.clone(),
        new_category: category_note.is_some(),
        near_duplicate: twin.map(|twin| twin.id.clone()),
        proposed_triggers: proposal,
        notes: notes.into_iter().flatten().collect(),
    };
    drop(writer);
    report.print(card.origin, arguments.format.json);
    Ok(exit_code(report.retrieved))
}

/// Where a lesson is written, and what was there.
struct Target<'a> {
    id: String,
    path: PathBuf,
    action: Action,
    /// The lesson in effect that has the same title and text.
    same: Option<&'a Lesson>,
    /// When it is added: later than any retirement, whatever the clocks said.
    at: i64,
}

impl<'a> Target<'a> {
    fn choose(
        writer: &Writer,
        known: &[(&'a Lesson, bool)],
        new: &Lesson,
        id: Option<&str>,
    ) -> Self {
        let origin = new.card.origin;
        let live: HashSet<String> =
            known.iter().filter(|(_, used)| *used).map(|(old, _)| id_key(&old.card.id)).collect();
        let is_meant = |old: &Lesson| match id {
            Some(id) => id_key(id) == id_key(&old.card.id),
            None => id_key(&old.card.title) == id_key(&new.card.title),
        };
        let is_own = |old: &Lesson| (old.card.origin == Origin::User) == (origin == Origin::User);
        let meant = || known.iter().filter(|(old, _)| is_meant(old) && is_own(old));
        let same =
            meant().find(|(old, used)| *used && old.body == new.body && !old.body.is_empty());
        let retired = meant().find(|(old, _)| !live.contains(&id_key(&old.card.id)));

        if let Some((old, used)) = same.or(retired) {
            let in_place = old.card.origin == origin;
            let card = &old.card;
            let path = if in_place { writer.file_of(card) } else { writer.place(&card.id, origin) };
            if in_place || path.symlink_metadata().is_err() {
                let latest = meant().map(|(copy, _)| copy.card.standing.since).max().unwrap_or(0);
                return Self {
                    id: old.card.id.clone(),
                    path,
                    action: if *used { Action::Updated } else { Action::Revived },
                    same: used.then_some(*old),
                    at: now().max(latest + 1),
                };
            }
        }
        let taken: HashSet<String> = known.iter().map(|(old, _)| id_key(&old.card.id)).collect();
        let slug = lesson::slug(id.unwrap_or(&new.card.title));
        let is_free = |id: &String| {
            !taken.contains(&id_key(id)) && writer.place(id, origin).symlink_metadata().is_err()
        };
        let numbered = (2_u32..).map(|number| format!("{slug}-{number}"));
        let id = std::iter::once(slug.clone()).chain(numbered).find(is_free).unwrap_or_default();
        Self { path: writer.place(&id, origin), id, action: Action::Added, same: None, at: now() }
    }

    fn write(&self, writer: &Writer, mut draft: Draft, origin: Origin) -> Result<Saved, String> {
        let mut incidents = Vec::new();
        if let Some(same) = self.same {
            if !draft.body.trim_start().starts_with("---") {
                draft.body = writer.text_of(same)?;
                incidents = std::mem::take(&mut draft.incidents);
            }
            incidents.retain(|incident| !same.incidents.contains(incident));
        }
        let mut text = draft.text(self.at);
        if !incidents.is_empty() {
            text = lesson::append(&text, "incidents", Field::List(&incidents));
        }
        let text = lesson::with_tier(&text);
        let named_by_file = self.path.file_stem().is_some_and(|stem| *stem == *self.id);
        let id = if named_by_file { Field::Absent } else { Field::Text(&self.id) };
        writer.put(&self.path, origin, &lesson::set(&text, "id", id))
    }
}

/// The category to write, and a note if it is none that is known.
fn categorise(
    workspace: &Workspace,
    new: &Lesson,
    stated: Option<String>,
) -> (String, Option<String>) {
    let loaded = workspace.load_categories();
    loaded.troubles.iter().for_each(output::complain);
    let known = &loaded.categories;
    let found = match &stated {
        Some(name) => known.iter().find(|category| text::same_name(&category.id, name)),
        None => category::best_for(known, &whole_text(new)),
    };
    match (found, stated) {
        (Some(category), _) => (category.id.clone(), None),
        (None, Some(name)) => {
            let meant = text::suggestion(&name, known.iter().map(|category| &*category.id));
            let end =
                if meant.is_empty() { ". Define it under .andon/categories." } else { &meant };
            (name.clone(), Some(format!("The category `{name}` is new{end}")))
        }
        (None, None) => {
            let note = "It fits no category, so it may be a new kind of failure. \
                        `andon category list` shows the known ones.";
            (String::new(), Some(note.to_owned()))
        }
    }
}

/// Queries with more and more of the lesson until it is found, and names the part that did it.
fn finding_query(library: &impl Library, lesson: &Lesson) -> Option<&'static str> {
    let card = &lesson.card;
    let gist = format!("{}. {}. {}", card.title, lesson.keywords.join(" "), card.summary);
    let is_this = |found: &Card| found.id == card.id && found.title == card.title;
    // The exact title gets a bonus that no real prompt would, so it is tried last.
    let title_words = format!("{0}. {0}", card.title);
    let exact = (EXACT_TITLE, card.title.clone());
    [("title", title_words), ("opening", gist), ("whole text", whole_text(lesson)), exact]
        .into_iter()
        .find(|(_, query)| {
            library.query(query.as_str().into()).iter().any(|found| is_this(&found.card))
        })
        .map(|(part, _)| part)
}

fn merge_note(new: &Card, twin: &Card) -> String {
    let [old, new] = [&twin.id, &new.id].map(|id| text::shell_word(id));
    format!(
        "It is much like `{}`. If that failure has happened again, record a recurrence in place \
         of a second lesson: andon lesson confirm {old} --merge {new}",
        twin.id
    )
}

impl Report {
    fn print(&self, origin: Origin, json: bool) {
        let (id, path) = (&self.id, &self.path);
        if !self.retrieved {
            output::complain(format!(
                "{path} was written, but no query finds it, not even its own text, so no agent \
                 would be shown it. Give it a more telling title or text, or merge it into the \
                 lessons that crowd it out."
            ));
        }
        if json {
            return output::json(self);
        }
        say!("{:?} {id}: {path}", self.action);
        if self.shared && origin == Origin::User {
            say!("All your projects have it now.");
        } else if self.shared {
            say!("Every worktree and clone on this machine has it now. Commit it for your team.");
        }
        if let Some(part) = self.found_by.filter(|part| *part != EXACT_TITLE) {
            say!("A query with its {part} finds it.");
        }
        if let Some(category) = self.category.as_ref().filter(|_| !self.new_category) {
            say!("Category: {category}");
        }
        self.notes.iter().for_each(output::line);
    }
}

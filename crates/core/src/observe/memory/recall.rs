//! Finds the lessons that a prompt, an issue, a plan, a call or a failure brings up.

use std::collections::HashSet;

use andon_lessons::integration::Designs;
use andon_lessons::rank::Query;
use andon_lessons::{Library, Match};
use andon_text::same_name;

use super::triggers::Work;
use super::{failure, issues};
use crate::input::Happening;
use crate::observe::Observer;
use crate::record::{Cue, Event, PlanFact, Recall, Subject};

const MOST_RECALLED: usize = 3;
/// In characters. A rule is shown whole, so long ones leave no room for a further lesson.
const ROOM_FOR_RULES: usize = 1100;

pub(super) fn recalls(
    observer: &Observer,
    event: &Event,
    library: &dyn Library,
    work: Option<&Work>,
) -> Vec<Recall> {
    // A guard fires after its lesson was shown, but a lesson is not shown after its guard.
    let judge = observer.judge(event);
    let has_said = |id: &str, guard| judge.has_said(Subject::Lessons, Recall::key(id, guard));
    let is_new = |id: &str, guard| !has_said(id, true) && !has_said(id, guard);
    let ranked = |matches: Vec<Match>, cue| {
        let new = matches.into_iter().filter(|found| is_new(&found.card.id, false));
        new.map(move |found| Recall { card: found.card, cue, guard: false })
    };
    let mut recalls = Vec::new();
    if let Some((text, cue)) = topic(observer) {
        recalls.extend(ranked(library.query(text.into()), cue));
    }
    if let Some(PlanFact::Drafted(plan) | PlanFact::Submitted(plan)) = &event.plan {
        let is_cited =
            |id: &str| plan.assessment.outline.lessons.iter().any(|cited| same_name(cited, id));
        let uncited = plan.matches.iter().filter(|found| !is_cited(&found.card.id));
        recalls.extend(ranked(uncited.cloned().collect(), Cue::Plan));
    }
    if let Some(work) = work {
        let triggers = library.triggers().into_iter();
        let fires = |(id, triggers)| Some((id, work.fires(&triggers, observer)?));
        let mut fired: Vec<(String, _)> = triggers.filter_map(fires).collect();
        fired.retain(|(id, (_, guard))| is_new(id, *guard));
        fired.sort_by_key(|(_, (_, guard))| !guard);
        let recall =
            |(id, (cue, guard)): (String, _)| Some(Recall { card: library.card(&id)?, cue, guard });
        recalls.extend(fired.into_iter().filter_map(recall).take(MOST_RECALLED));
    }
    recalls.extend(ranked(failure::matches(observer, event, library), Cue::Failure));

    let (mut seen, mut length) = (HashSet::new(), 0);
    recalls.retain(|recall| {
        let is_first = seen.insert(recall.card.id.clone());
        length += if is_first { recall.card.gist.least_length() } else { 0 };
        recall.guard || is_first && (seen.len() == 1 || length <= ROOM_FOR_RULES)
    });
    recalls.truncate(MOST_RECALLED);
    recalls
}

/// The text that says what the work is about, if the input has one.
fn topic<'a>(observer: &Observer<'a>) -> Option<(&'a str, Cue)> {
    let Happening::Prompt(text) = &observer.input.happening else {
        return Some((issues::text_read(observer)?, Cue::Issue));
    };
    match text.trim_start().strip_prefix(observer.config.setup.host.command_prefix) {
        Some(command) => Some((command.strip_prefix("plan ")?, Cue::Prompt)),
        None => Some((text, Cue::Prompt)),
    }
}

/// The lessons for a plan's text, title, design and files, and those that the files trigger.
pub(crate) fn for_plan(
    library: &dyn Library,
    text: &str,
    designs: &Designs,
    files: &[String],
) -> Vec<Match> {
    let parts = [&*designs.title, &designs.approach, &files.join(" ")];
    let mut matches = library.query(Query { text, parts: &parts, hints: &[] });
    let mut triggered = library.triggers();
    triggered.retain(|(id, triggers)| {
        files.iter().any(|path| triggers.paths.matches(path))
            && matches.iter().all(|found| found.card.id != *id)
    });
    let cards = triggered.iter().filter_map(|(id, _)| library.card(id)).take(MOST_RECALLED);
    // An author's trigger is surer than any match but a strong one.
    let at = matches.iter().rposition(|found| found.strong).map_or(0, |last| last + 1);
    matches.splice(at..at, cards.map(|card| Match { card, score: 0.0, strong: false }));
    matches
}

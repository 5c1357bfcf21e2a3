//! `lesson-integration`: a plan names the anti-pattern of each lesson that it meets, and rejects it.

mod design;
mod fragile;
mod shape;

use std::collections::HashSet;

use andon_plan::assessment::{Dimension, Grade, Graded};
use andon_plan::battery;
use andon_text::{count, excerpt, list};
use serde::{Deserialize, Serialize};

use super::Match;
use super::category::{self, Answers, Category};
use super::lesson::Card;
pub use design::Designs;
use shape::Shape;

/// How many cited lessons are checked. Each has to be compared with every option.
const MOST_CITED: usize = 20;

/// What a plan did with one lesson.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heeding {
    pub id: String,
    pub outcome: Outcome,
    pub preferred_chosen: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Heeded,
    Ignored,
    AntiPatternChosen,
}

/// The lessons that a plan is held against.
#[derive(Default)]
pub struct Bearing<'a> {
    /// Each id in `fsi_entries_consulted`, with its lesson if there is one.
    pub cited: &'a [(String, Option<Card>)],
    /// For the plan's own text. The strong ones have to be answered, as if they were cited.
    pub matches: &'a [Match],
    /// Those that the session has been shown.
    pub shown: &'a [Card],
}

/// How a lesson came to be held against the plan.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Cited,
    StrongMatch,
    /// It may have nothing to do with the plan, so it needs no answer. But it is known.
    Shown,
}

/// A lesson, and how the plan stands to it.
struct Answer<'a> {
    card: &'a Card,
    shape: Shape,
    link: Link,
    /// The line of the option that takes the anti-pattern.
    chosen_on: Option<usize>,
    /// That line is no marked choice, so the plan may mean something else by it.
    is_inferred: bool,
    rejected: bool,
    preferred_chosen: bool,
}

pub fn grade(plan: &str, designs: &Designs, bearing: &Bearing) -> (Graded, Vec<Heeding>) {
    let cited = bearing.cited.iter().filter_map(|(_, card)| card.as_ref()).take(MOST_CITED);
    let strong = bearing.matches.iter().filter(|found| found.strong);
    let shown = bearing.matches.iter().map(|found| &found.card).chain(bearing.shown);
    let shown = shown.filter(|card| card.gist.names_anti_pattern() || card.states_shape);
    let mut seen = HashSet::new();
    let lessons = (cited.map(|card| (card, Link::Cited)))
        .chain(strong.map(|found| (&found.card, Link::StrongMatch)))
        .chain(shown.map(|card| (card, Link::Shown)))
        .filter(|(card, _)| seen.insert(&card.id));
    let mut answers =
        Vec::from_iter(lessons.filter_map(|(card, link)| Answer::new(card, link, designs)));
    let unreadable = !answers.iter().all(Answer::is_heeded) && !battery::is_readable(plan);
    if unreadable {
        answers.retain(Answer::is_heeded);
    }
    let heedings = answers.iter().map(Answer::heeding).collect();

    let mut faults = answer_faults(&answers);
    faults.extend(citation_fault(bearing.cited));
    let graded = match faults.into_iter().reduce(merge_faults) {
        Some(faults) => faults,
        None if unreadable => Graded::not_in_english(Dimension::LessonIntegration),
        None => graded(Grade::Pass, pass_reason(&answers), String::new()),
    };
    (graded, heedings)
}

/// The grade, with a category's fragile shape taken into account. A lesson that already faults the
/// plan says it better.
pub fn with_categories(
    by_lessons: Graded,
    plan: &str,
    designs: &Designs,
    categories: impl FnOnce() -> Vec<Category>,
) -> Graded {
    if by_lessons.grade != Grade::Pass || designs.chosen.is_empty() {
        return by_lessons;
    }
    let categories = categories();
    let fits = category::recognize(&categories, plan, &Answers::default());
    fragile::fault(designs, &categories, &fits).unwrap_or(by_lessons)
}

impl<'a> Answer<'a> {
    /// `None` for a lesson that is only a title, and so leaves nothing to reject, and for one that
    /// was only shown and that the plan does not touch on.
    fn new(card: &'a Card, link: Link, designs: &Designs) -> Option<Self> {
        let shape = Shape::of(card)?;
        let rejected = designs.rejected.iter().any(|option| shape.is_rejected_in(option));
        let mut intended = designs.intended.iter().filter(|_| link == Link::Shown && !rejected);
        let takes_it = |(line, text): &(usize, String)| shape.is_chosen_in(text).then_some(*line);
        let marked = designs.chosen.iter().find_map(takes_it);
        let chosen_on = marked.or_else(|| intended.clone().find_map(takes_it));
        let preferred_chosen = chosen_on.is_none()
            && (designs.chosen.iter().any(|(_, proposal)| shape.has_remedy_in(proposal))
                || intended.any(|(_, statement)| shape.is_remedy(statement)));
        let is_inferred = chosen_on != marked;
        (link != Link::Shown || chosen_on.is_some() || rejected || preferred_chosen).then_some(
            Self { card, shape, link, chosen_on, is_inferred, rejected, preferred_chosen },
        )
    }

    fn outcome(&self) -> Outcome {
        match self.chosen_on {
            Some(_) => Outcome::AntiPatternChosen,
            None if self.rejected || self.link == Link::Shown => Outcome::Heeded,
            None => Outcome::Ignored,
        }
    }

    fn is_heeded(&self) -> bool {
        self.outcome() == Outcome::Heeded
    }

    /// An anti-pattern that was guessed from a lesson's body can fail only a plan that cites it.
    fn can_fail_plan(&self) -> bool {
        let is_cited = self.link == Link::Cited && !self.card.anti_pattern.is_empty();
        !self.is_inferred && (self.card.states_shape || is_cited)
    }

    fn heeding(&self) -> Heeding {
        let Self { card, preferred_chosen, .. } = *self;
        Heeding { id: card.id.clone(), outcome: self.outcome(), preferred_chosen }
    }
}

/// The faults in how the plan answers its lessons: choosing an anti-pattern, and passing one over.
fn answer_faults(answers: &[Answer]) -> Vec<Graded> {
    let grade = |binding| if binding { Grade::Fail } else { Grade::Partial };
    let mut faults = Vec::new();
    for answer in answers {
        let Some(line) = answer.chosen_on else { continue };
        let id = code(&answer.card.id);
        let reason = match answer.is_inferred {
            true => format!("Line {line} reads like the anti-pattern of lesson {id}."),
            false => {
                format!("The option chosen on line {line} is the anti-pattern of lesson {id}.")
            }
        };
        let instead = match answer.card.preferred.is_empty() {
            true => String::new(),
            false => format!(", such as \"{}\"", excerpt(&answer.card.preferred, 160)),
        };
        let remedy = format!("Choose another design{instead}, and add {}.", rejection(answer));
        faults.push(graded(grade(answer.can_fail_plan()), reason, remedy));
    }
    let is_ignored = |answer: &&Answer| answer.outcome() == Outcome::Ignored;
    let ignored: Vec<_> = answers.iter().filter(is_ignored).collect();
    if !ignored.is_empty() {
        let lessons = list(ignored.iter().map(|answer| {
            let why = if answer.link == Link::Cited {
                "which the plan cites"
            } else {
                "which matches the plan"
            };
            format!("lesson {} ({why})", code(&answer.card.id))
        }));
        let reason = format!("No rejected option names the anti-pattern of {lessons}.");
        let lines = list(ignored.iter().map(|answer| rejection(answer)));
        let remedy = format!("Among the alternatives, add {lines}, with what would break here.");
        let can_fail = ignored.iter().any(|answer| answer.can_fail_plan());
        faults.push(graded(grade(can_fail), reason, remedy));
    }
    faults
}

/// The line that answers a lesson, once its reason is filled in.
fn rejection(answer: &Answer) -> String {
    format!("\"Rejected: the known anti-pattern ({}), because ...\"", answer.shape.quotation)
}

/// A fault in `fsi_entries_consulted` itself.
fn citation_fault(consulted: &[(String, Option<Card>)]) -> Option<Graded> {
    let unknown = consulted.iter().filter(|(_, card)| card.is_none());
    let unknown: Vec<_> = unknown.take(MOST_CITED).map(|(id, _)| code(id)).collect();
    let fault = |reason, remedy: &str| graded(Grade::Partial, reason, remedy.to_owned());
    if !unknown.is_empty() {
        let verb = if unknown.len() == 1 { "does" } else { "do" };
        let reason =
            format!("`fsi_entries_consulted` names {}, which {verb} not exist.", list(unknown));
        return Some(fault(reason, "Cite only ids that `andon lesson list` shows."));
    }
    let cited = consulted.len();
    let reason = format!("The plan cites {cited} lessons; the first {MOST_CITED} were checked.");
    (cited > MOST_CITED).then(|| fault(reason, "Cite only the lessons that bear on the design."))
}

fn pass_reason(answers: &[Answer]) -> String {
    let verb = if answers.iter().all(|answer| answer.rejected) { "rejected" } else { "avoided" };
    match answers {
        [] => "No lesson calls for an answer.".to_owned(),
        [one] => format!("The anti-pattern of lesson {} is {verb}.", code(&one.card.id)),
        all => format!("The anti-patterns of {} are {verb}.", count(all.len(), "lesson")),
    }
}

/// Two faults as one, so that a single revision can mend both.
fn merge_faults(first: Graded, second: Graded) -> Graded {
    graded(
        if second.grade == Grade::Fail { Grade::Fail } else { first.grade },
        format!("{} {}", first.reason, second.reason),
        format!("{} {}", first.remedy, second.remedy),
    )
}

fn graded(grade: Grade, reason: String, remedy: String) -> Graded {
    Graded { dimension: Dimension::LessonIntegration, grade, reason, remedy }
}

fn code(id: &str) -> String {
    format!("`{}`", excerpt(id, 80))
}

#[cfg(test)]
mod tests;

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
use design::Designs;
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

/// A lesson, and how the plan stands to it.
struct Answer<'a> {
    card: &'a Card,
    shape: Shape,
    cited: bool,
    /// The line of the option that takes the anti-pattern.
    chosen_on: Option<usize>,
    rejected: bool,
}

/// `consulted` is each id in `fsi_entries_consulted`, with its lesson if there is one. Of the
/// `matches` for the plan's text, the strong ones have to be answered too.
pub fn grade(
    plan: &str,
    consulted: &[(String, Option<Card>)],
    matches: &[Match],
) -> (Graded, Vec<Heeding>) {
    let cited = consulted.iter().filter_map(|(_, card)| card.as_ref()).take(MOST_CITED);
    let strong = matches.iter().filter(|found| found.strong).map(|found| (&found.card, false));
    let mut seen = HashSet::new();
    let mut lessons: Vec<_> = cited.map(|card| (card, true)).chain(strong).collect();
    lessons.retain(|(card, _)| seen.insert(&card.id));

    let designs = if lessons.is_empty() { Designs::default() } else { Designs::read(plan) };
    let answer = |(card, cited)| Answer::new(card, cited, &designs);
    let mut answers: Vec<_> = lessons.into_iter().filter_map(answer).collect();
    let unreadable = !answers.iter().all(Answer::is_heeded) && !battery::is_readable(plan);
    if unreadable {
        answers.retain(Answer::is_heeded);
    }
    let heedings = answers.iter().map(|answer| answer.heeding(&designs)).collect();

    let mut faults = answer_faults(&answers);
    faults.extend(citation_fault(consulted));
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
    categories: impl FnOnce() -> Vec<Category>,
) -> Graded {
    if by_lessons.grade != Grade::Pass {
        return by_lessons;
    }
    let designs = Designs::read(plan);
    if designs.chosen.is_empty() {
        return by_lessons;
    }
    let categories = categories();
    let fits = category::recognize(&categories, plan, &Answers::default());
    fragile::fault(&designs, &categories, &fits).unwrap_or(by_lessons)
}

impl<'a> Answer<'a> {
    /// `None` for a lesson that is only a title, and so leaves nothing to reject.
    fn new(card: &'a Card, cited: bool, designs: &Designs) -> Option<Self> {
        let shape = Shape::of(card)?;
        let chosen = designs.chosen.iter().find(|(_, proposal)| shape.is_chosen_in(proposal));
        let rejected = designs.rejected.iter().any(|option| shape.is_rejected_in(option));
        Some(Self { card, shape, cited, chosen_on: chosen.map(|(line, _)| *line), rejected })
    }

    fn is_heeded(&self) -> bool {
        self.rejected && self.chosen_on.is_none()
    }

    /// An anti-pattern that was guessed from a lesson's body can fail only a plan that cites it.
    fn can_fail_plan(&self) -> bool {
        self.card.states_shape || (self.cited && !self.card.anti_pattern.is_empty())
    }

    fn heeding(&self, designs: &Designs) -> Heeding {
        let outcome = match (self.chosen_on, self.rejected) {
            (Some(_), _) => Outcome::AntiPatternChosen,
            (None, true) => Outcome::Heeded,
            (None, false) => Outcome::Ignored,
        };
        let preferred_chosen = self.chosen_on.is_none()
            && designs.chosen.iter().any(|(_, proposal)| self.shape.has_remedy_in(proposal));
        Heeding { id: self.card.id.clone(), outcome, preferred_chosen }
    }
}

/// The faults in how the plan answers its lessons: choosing an anti-pattern, and passing one over.
fn answer_faults(answers: &[Answer]) -> Vec<Graded> {
    let grade = |binding| if binding { Grade::Fail } else { Grade::Partial };
    let mut faults = Vec::new();
    for answer in answers {
        let Some(line) = answer.chosen_on else { continue };
        let id = code(&answer.card.id);
        let reason =
            format!("The option chosen on line {line} is the anti-pattern of lesson {id}.");
        let instead = match answer.card.preferred.is_empty() {
            true => String::new(),
            false => format!(", such as \"{}\"", excerpt(&answer.card.preferred, 160)),
        };
        let remedy = format!("Choose another design{instead}, and add {}.", rejection(answer));
        faults.push(graded(grade(answer.can_fail_plan()), reason, remedy));
    }
    let is_ignored = |answer: &&Answer| !answer.rejected && answer.chosen_on.is_none();
    let ignored: Vec<_> = answers.iter().filter(is_ignored).collect();
    if !ignored.is_empty() {
        let lessons = list(ignored.iter().map(|answer| {
            let why = if answer.cited { "which the plan cites" } else { "which matches the plan" };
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
    match answers {
        [] => "No lesson calls for an answer.".to_owned(),
        [one] => format!("The anti-pattern of lesson {} is rejected.", code(&one.card.id)),
        all => format!("The anti-patterns of {} are rejected.", count(all.len(), "lesson")),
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

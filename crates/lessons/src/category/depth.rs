//! How deep planning should go. docs/memory.md gives the formula.

use std::collections::HashSet;

use andon_plan::assessment::Assessment;
use andon_plan::battery;
use andon_plan::document::paths;
use andon_text::{self as text, Globs, Phrases, Words, count};
use serde::Serialize;

use super::{Fit, Status};
use crate::lesson::Card;

const STANDARD_FROM: u32 = 3;
const FULL_FROM: u32 = 6;

static EVERYWHERE: Phrases = Phrases::new(
    "whole codebase, entire codebase, across the codebase, whole repo*, entire repo*,
    across the repo*, all services, every service, all packages, every package, all modules,
    every module",
);

#[derive(Debug, Serialize)]
pub struct Depth {
    /// `short`, `standard` or `full`.
    pub path: &'static str,
    pub score: u32,
    pub terms: [Term; 4],
    pub advice: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Term {
    pub name: &'static str,
    pub points: u32,
    pub why: String,
}

pub fn depth(text: &str, fits: &[Fit], lessons: &[Card], irreversible_paths: &Globs) -> Depth {
    let assessment = battery::assess(text, Default::default(), irreversible_paths);
    let terms = [
        recurrence(fits, lessons),
        irreversibility(&assessment),
        breadth(text),
        novelty(fits, assessment.is_small),
    ];
    let score = terms.iter().map(|term| term.points).sum();
    let (path, advice) = match score {
        ..STANDARD_FROM if assessment.is_small => {
            ("short", "Say what changes, and how you will see that it worked.")
        }
        ..STANDARD_FROM => (
            "short",
            "State the goal, take a resilient shape, reject the fragile one by name, and name the test.",
        ),
        STANDARD_FROM..FULL_FROM => (
            "standard",
            "Start from a resilient shape, but also search the code and test the plan's main assumption.",
        ),
        _ => (
            "full",
            "Explore in full: goal, survey, rival designs, hypothesis and seams. `andon plan template` prints the form.",
        ),
    };
    Depth { path, score, terms, advice }
}

fn ids<'a>(fits: &[Fit<'a>], status: Status) -> Vec<&'a str> {
    fits.iter().filter(|fit| fit.status == status).map(|fit| fit.category).collect()
}

fn recurrence(fits: &[Fit], lessons: &[Card]) -> Term {
    let confirmed = ids(fits, Status::Confirmed);
    let is_confirmed = |category: &str| confirmed.iter().any(|id| text::same_name(category, id));
    let is_filed = |card: &&Card| card.category.as_deref().is_some_and(is_confirmed);
    let filed: Vec<&Card> = lessons.iter().filter(is_filed).collect();
    let again: usize = filed.iter().map(|card| card.recurrences as usize).sum();
    let why = match confirmed.is_empty() {
        true => "no category is confirmed, so no lessons are counted".to_owned(),
        false => format!("{} in {}", count(again, "recurrence"), count(filed.len(), "lesson")),
    };
    Term { name: "recurrence", points: u32::from(again >= 1) + u32::from(again >= 3), why }
}

fn irreversibility(assessment: &Assessment) -> Term {
    let (points, why) = match assessment.irreversible.first() {
        Some(act) => (STANDARD_FROM, format!("line {} {}", act.line, act.why)),
        None => (0, "no step was found that cannot be undone".to_owned()),
    };
    Term { name: "irreversibility", points, why }
}

fn breadth(text: &str) -> Term {
    let named = paths(text).collect::<HashSet<_>>().len();
    let (points, why) = match Words::new(text).has(&EVERYWHERE) {
        true => (2, "the text speaks of the whole codebase".to_owned()),
        false => (u32::from(named >= 4) + u32::from(named >= 10), count(named, "path") + " named"),
    };
    Term { name: "breadth", points, why }
}

fn novelty(fits: &[Fit], is_small: bool) -> Term {
    let (confirmed, ambiguous) = (ids(fits, Status::Confirmed), ids(fits, Status::Ambiguous));
    let (points, why) = if !confirmed.is_empty() {
        (0, format!("confirmed as {}", text::list(confirmed)))
    } else if is_small {
        (0, "the work is too small to be new ground".to_owned())
    } else if !ambiguous.is_empty() {
        (FULL_FROM, format!("only an ambiguous match with {}", text::list(ambiguous)))
    } else {
        (FULL_FROM, "no category is confirmed, so this counts as new ground".to_owned())
    };
    Term { name: "novelty", points, why }
}

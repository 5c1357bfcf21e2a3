//! Which categories a task belongs to, in three passes: keywords, structural tests, precursors.

use std::cmp::Reverse;

use andon_text::excerpt;
use serde::Serialize;

use super::answers::{self, Answers};
use super::prose::Prose;
use super::{Category, Pattern, Prior, Test};

/// The share of a category's tests, in percent, that have to be answered yes.
const CONFIRMS: usize = 80;
const LEAVES_AMBIGUOUS: usize = 50;
/// More would put more questions to the agent than it will answer with care.
const MOST_OPEN: usize = 3;
const LONGEST_QUOTE: usize = 100;

/// How well one category fits.
#[derive(Debug, Serialize)]
pub struct Fit<'a> {
    pub category: &'a str,
    pub status: Status,
    pub confidence: f32,
    pub keywords: Vec<&'a str>,
    pub tests: Vec<Answered<'a>>,
    pub precursors: Vec<&'a str>,
    /// Only for a confirmed category, as a wrong prior is worse than none.
    pub prior: Option<&'a Prior>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Confirmed,
    Ambiguous,
    /// Too few are yes so far, but the open questions could change that.
    Open,
    RuledOut,
}

#[derive(Debug, Serialize)]
pub struct Answered<'a> {
    /// What `--answers` calls it.
    pub id: String,
    pub question: &'a str,
    pub answer: Option<bool>,
    /// The sentence that answered it. None if the agent did, or nobody.
    pub quote: Option<String>,
}

/// The categories that the text or the answers bring up, best first.
pub fn recognize<'a>(categories: &'a [Category], text: &str, answers: &Answers) -> Vec<Fit<'a>> {
    let prose = Prose::new(text);
    let fits = categories.iter().map(|category| fit(categories, category, &prose, answers));
    let mut fits: Vec<Fit> = fits.filter(Fit::is_candidate).collect();
    fits.sort_by_key(|fit| (fit.status, Reverse(fit.score())));
    let mut open = 0;
    fits.retain(|fit| {
        open += usize::from(fit.status == Status::Open);
        fit.status != Status::Open || open <= MOST_OPEN || fit.given().next().is_some()
    });
    fits
}

fn fit<'a>(all: &[Category], category: &'a Category, prose: &Prose, answers: &Answers) -> Fit<'a> {
    let keywords = category.keywords.iter().filter(|pattern| pattern.is_mentioned(prose));
    let answer = |test: &'a Test| {
        let (answer, quote) = match answers.to(category, test) {
            Some(given) => (Some(given), None),
            None => answer_from_text(test, prose).unzip(),
        };
        let id = answers::short_name(all, category, test);
        Answered { id, question: &test.question, answer, quote }
    };
    let tests: Vec<Answered> = category.structural_tests.iter().map(answer).collect();
    let precursors = category.precursors.iter().filter(|pattern| pattern.asserted(prose).is_some());
    let status = status(&tests);
    Fit {
        category: &category.id,
        status,
        confidence: match status {
            Status::Confirmed => 1.0,
            Status::Ambiguous => 0.5,
            Status::Open | Status::RuledOut => 0.0,
        },
        keywords: keywords.map(Pattern::as_str).collect(),
        tests,
        precursors: precursors.map(Pattern::as_str).collect(),
        prior: (status == Status::Confirmed).then_some(&category.prior),
    }
}

/// The answer and the sentence that gives it. `None` if the text says neither yes nor no, or both.
fn answer_from_text(test: &Test, prose: &Prose) -> Option<(bool, String)> {
    let said = |patterns: &[Pattern]| patterns.iter().find_map(|pattern| pattern.asserted(prose));
    match (said(&test.yes_if), said(&test.no_if)) {
        (Some(sentence), None) => Some((true, excerpt(sentence, LONGEST_QUOTE))),
        (None, Some(sentence)) => Some((false, excerpt(sentence, LONGEST_QUOTE))),
        _ => None,
    }
}

fn status(tests: &[Answered]) -> Status {
    let reaches = |percent: usize, counts: fn(Option<bool>) -> bool| {
        100 * tests.iter().filter(|test| counts(test.answer)).count() >= percent * tests.len()
    };
    if tests.is_empty() {
        Status::Open
    } else if reaches(CONFIRMS, |answer| answer == Some(true)) {
        Status::Confirmed
    } else if reaches(LEAVES_AMBIGUOUS, |answer| answer == Some(true)) {
        Status::Ambiguous
    } else if reaches(LEAVES_AMBIGUOUS, |answer| answer != Some(false)) {
        Status::Open
    } else {
        Status::RuledOut
    }
}

impl<'a> Fit<'a> {
    pub fn yeses(&self) -> usize {
        self.tests.iter().filter(|test| test.answer == Some(true)).count()
    }

    /// The tests that the agent answered.
    pub fn given(&self) -> impl Iterator<Item = &Answered<'a>> {
        self.tests.iter().filter(|test| test.answer.is_some() && test.quote.is_none())
    }

    /// The tests still worth asking.
    pub fn open(&self) -> impl Iterator<Item = &Answered<'a>> {
        let is_undecided = matches!(self.status, Status::Ambiguous | Status::Open);
        self.tests.iter().filter(move |test| is_undecided && test.answer.is_none())
    }

    fn score(&self) -> usize {
        self.keywords.len() + 2 * self.yeses() + self.precursors.len()
    }

    /// The later passes can bring up a category whose keywords the text happens to lack.
    fn is_candidate(&self) -> bool {
        !self.keywords.is_empty()
            || self.status <= Status::Ambiguous
            || self.yeses() + self.precursors.len() >= 2
            || self.given().next().is_some()
    }
}

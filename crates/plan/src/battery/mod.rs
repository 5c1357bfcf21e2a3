//! Grades a plan on what it says, whatever its headings. One file holds one dimension.

mod alternatives;
mod constraints;
mod front_matter;
mod goal;
mod hypothesis;
mod irreversible;
mod language;
mod options;
mod rivals;
mod seams;
mod size;
mod survey;
mod test_plan;

pub use options::{DesignOption, Verdict};
pub use size::is_cosmetic;

use std::collections::HashSet;

use andon_text::{self as text, Globs, excerpt};

use super::assessment::{Assessment, Dimension, Found, Grade, Graded, Outline};
use super::document::{Document, Form, Statement, Topic};
use super::evidence::most_telling;
use super::grounding::Grounding;
use goal::Goal;

const LONGEST_GOAL: usize = 400;
const LONGEST_OPTION: usize = 160;
const MOST_OPTIONS: usize = 5;
const LONGEST_REMARK: usize = 240;

/// Grades the whole text of a plan, given what it was found to rest on.
pub fn assess(plan: &str, grounding: Grounding, irreversible_paths: &Globs) -> Assessment {
    let (front, document) = read(plan);
    let options = options::find(&document);
    let goal = Goal::read(&document);
    let readable = language::is_english(&document);
    // Each dimension also records in `found` which of its parts the plan has.
    let mut found = Found::default();
    let (seams, has_seam_map) = seams::mark(&document, &mut found);
    let marks = [
        (Dimension::GoalTraceability, goal.mark(&mut found)),
        (Dimension::CodebaseSurvey, survey::mark(&document, &grounding, &mut found)),
        (Dimension::DesignAlternatives, alternatives::mark(&document, &options, &mut found)),
        (
            Dimension::HypothesisValidation,
            hypothesis::mark(&document, &grounding, readable, &mut found),
        ),
        (Dimension::SeamMap, seams),
        (Dimension::TestPlan, test_plan::mark(&document, &mut found)),
    ];
    let dimensions = marks.map(|(dimension, mark)| mark.graded(dimension, &document, readable));
    let is_surveyed = dimensions
        .iter()
        .any(|graded| graded.dimension == Dimension::CodebaseSurvey && graded.grade == Grade::Pass);
    let sections = [
        ("Success Criteria", goal.has_criteria()),
        ("Information Retrieved", found.survey || is_surveyed),
        ("Design Alternatives Considered", !options.is_empty()),
        ("Seam Map", has_seam_map),
        ("Test Plan", found.test_plan),
    ];
    let missing = sections.into_iter().filter(|(_, present)| readable && !present);
    let mut irreversible = front.irreversible;
    irreversible.extend(irreversible::find(
        &document,
        &options,
        &grounding.evidence,
        irreversible_paths,
    ));

    let mut outline = outline_of(front.outline, &document, &goal, &options);
    outline.promises = grounding.promises;
    outline.test_files.retain(|file| !grounding.hedged.contains(file));

    Assessment {
        is_small: irreversible.is_empty() && size::is_small(&document),
        outline,
        found,
        dimensions: dimensions.into(),
        irreversible,
        missing_sections: missing.map(|(name, _)| name.to_owned()).collect(),
        evidence: most_telling(grounding.evidence),
        oversights: grounding.oversights,
        problems: front.problems,
    }
}

/// What a session has to remember of a plan, without grading it.
pub fn outline(plan: &str) -> Outline {
    let (front, document) = read(plan);
    outline_of(front.outline, &document, &Goal::read(&document), &options::find(&document))
}

/// What a plan says that it will build.
pub struct Design {
    pub title: String,
    /// Those that it chose or rejected, with their full text.
    pub options: Vec<DesignOption>,
    /// Its statements, less those on what is there already, what it rules out and what may happen.
    pub intentions: Vec<Statement>,
}

pub fn design(plan: &str) -> Design {
    use Topic::{
        Alternatives, Constraints, Contingency, Disproof, Hypothesis, Tests, Verification,
    };
    let document = Document::of_plan(plan);
    let options = options::find(&document);
    let Document { title, statements: mut intentions, .. } = document;
    let elsewhere =
        [Alternatives, Constraints, Contingency, Disproof, Hypothesis, Tests, Verification];
    intentions.retain(|statement| {
        statement.filled
            && matches!(statement.form, Form::Paragraph | Form::Item)
            && !(statement.is_set_aside()
                || statement.describes()
                || statement.topics.has_any(&elsewhere))
    });
    Design { title, options, intentions }
}

/// Whether a plan is in the language that the checks read.
pub fn is_readable(plan: &str) -> bool {
    language::is_english(&read(plan).1)
}

/// What the front matter declares, and the rest.
fn read(plan: &str) -> (Assessment, Document) {
    let plan = crate::document::tidied(plan);
    let fence_line = plan[..plan.len() - plan.trim_start().len()].matches('\n').count() + 1;
    let front = text::front_matter(&plan).0.map(|yaml| front_matter::read(yaml, fence_line));
    (front.unwrap_or_default(), Document::of_plan(&plan))
}

fn outline_of(
    front: Outline,
    document: &Document,
    goal: &Goal,
    options: &[DesignOption],
) -> Outline {
    let with = |verdict: Verdict| {
        let mut seen = HashSet::new();
        let matching = options.iter().filter(move |option| option.verdict == verdict);
        matching.filter(move |option| seen.insert(&option.name)).take(MOST_OPTIONS)
    };
    let names =
        |verdict| with(verdict).map(|option| excerpt(&option.name, LONGEST_OPTION)).collect();
    let short = |text: &str| excerpt(text, LONGEST_REMARK);
    Outline {
        title: excerpt(&document.title, LONGEST_OPTION),
        goal: excerpt(goal.text(), LONGEST_GOAL),
        done_when: excerpt(&goal.finish_line(), LONGEST_GOAL),
        chosen: Some(names(Verdict::Chosen))
            .filter(|names: &Vec<String>| !names.is_empty())
            .unwrap_or_else(|| Vec::from_iter(options::approach(document).map(short))),
        rejected: names(Verdict::Rejected),
        reasons: with(Verdict::Rejected)
            .map(|option| short(option.detail.trim_start_matches("but ")))
            .collect(),
        constraints: constraints::find(document)
            .take(MOST_OPTIONS)
            .map(|said| short(&said))
            .collect(),
        test_files: seams::promised_test_files(document),
        ..front
    }
}

/// A dimension's grade, before the plan's language is taken into account.
struct Mark {
    grade: Grade,
    reason: String,
    remedy: &'static str,
}

impl Mark {
    fn pass(reason: impl Into<String>) -> Self {
        Self { grade: Grade::Pass, reason: reason.into(), remedy: "" }
    }

    fn partial(reason: impl Into<String>, remedy: &'static str) -> Self {
        Self { grade: Grade::Partial, reason: reason.into(), remedy }
    }

    fn fail(reason: impl Into<String>, remedy: &'static str) -> Self {
        Self { grade: Grade::Fail, reason: reason.into(), remedy }
    }

    /// The rules cannot tell.
    fn unverified(reason: impl Into<String>, remedy: &'static str) -> Self {
        Self { grade: Grade::Unverified, reason: reason.into(), remedy }
    }

    fn graded(self, dimension: Dimension, document: &Document, readable: bool) -> Graded {
        let Self { grade, mut reason, mut remedy } = self;
        if grade != Grade::Pass && !readable {
            return Graded::not_in_english(dimension);
        }
        // What seems to be missing may stand in the part that was not read.
        if grade != Grade::Pass && document.is_cut {
            reason += " The plan is too long to be read to its end.";
            remedy = "Shorten the plan, and keep bulk data in a file of its own.";
        }
        Graded { dimension, grade, reason, remedy: remedy.to_owned() }
    }
}

/// `line 3 ("its first words…")`
fn cite(statement: &Statement) -> String {
    let text = if statement.body.is_empty() { &statement.text } else { &statement.body };
    format!("line {} ({})", statement.line, quote(text))
}

fn quote(text: &str) -> String {
    format!("\"{}\"", excerpt(&text.replace("**", ""), 70))
}

#[cfg(test)]
mod tests;

//! Grades a plan on what it says, whatever its headings. One file holds one dimension.

mod alternatives;
mod front_matter;
mod goal;
mod hypothesis;
mod irreversible;
mod language;
mod options;
mod seams;
mod survey;
mod test_plan;

pub use options::{DesignOption, Verdict};

use std::collections::HashSet;

use andon_text::{self as text, Globs, excerpt};

use super::assessment::{Assessment, Dimension, Found, Grade, Graded, Outline};
use super::document::{Document, Statement};
use super::evidence::Evidence;
use goal::Goal;

const LONGEST_GOAL: usize = 400;
const LONGEST_OPTION: usize = 160;
const MOST_OPTIONS: usize = 5;

/// Grades the whole text of a plan, given the evidence that was found in it.
pub fn assess(plan: &str, evidence: Vec<Evidence>, irreversible_paths: &Globs) -> Assessment {
    let (front, document) = read(plan);
    let options = options::find(&document);
    let goal = Goal::read(&document);
    let readable = language::is_english(&document);
    // Each dimension also records in `found` which of its parts the plan has.
    let mut found = Found::default();
    let (seams, has_seam_map) = seams::mark(&document, &mut found);
    let marks = [
        (Dimension::GoalTraceability, goal.mark(&mut found)),
        (Dimension::CodebaseSurvey, survey::mark(&document, &evidence, &mut found)),
        (Dimension::DesignAlternatives, alternatives::mark(&options, &mut found)),
        (Dimension::HypothesisValidation, hypothesis::mark(&document, &evidence, &mut found)),
        (Dimension::SeamMap, seams),
        (Dimension::TestPlan, test_plan::mark(&document, &mut found)),
    ];
    let dimensions = marks.map(|(dimension, mark)| mark.graded(dimension, &document, readable));
    let sections = [
        ("Success Criteria", goal.has_criteria()),
        ("Information Retrieved", found.survey),
        ("Design Alternatives Considered", !options.is_empty()),
        ("Seam Map", has_seam_map),
        ("Test Plan", found.test_plan),
    ];
    let missing = sections.into_iter().filter(|(_, present)| readable && !present);
    let mut irreversible = front.irreversible;
    irreversible.extend(irreversible::find(&document, &options, &evidence, irreversible_paths));

    Assessment {
        outline: outline_of(front.outline, &document, &goal, &options),
        found,
        dimensions: dimensions.into(),
        irreversible,
        missing_sections: missing.map(|(name, _)| name.to_owned()).collect(),
        evidence,
        problems: front.problems,
    }
}

/// What a session has to remember of a plan, without grading it.
pub fn outline(plan: &str) -> Outline {
    let (front, document) = read(plan);
    outline_of(front.outline, &document, &Goal::read(&document), &options::find(&document))
}

/// The designs that a plan chose or rejected, with their full text.
pub fn design_options(plan: &str) -> Vec<DesignOption> {
    options::find(&read(plan).1)
}

/// Whether a plan is in the language that the checks read.
pub fn is_readable(plan: &str) -> bool {
    language::is_english(&read(plan).1)
}

/// What the front matter declares, and the rest.
fn read(plan: &str) -> (Assessment, Document) {
    let plan = text::clean(plan);
    let (yaml, markdown) = text::front_matter(&plan);
    let line_after = |skipped: usize| plan[..skipped].matches('\n').count() + 1;
    let fence_line = line_after(plan.len() - plan.trim_start().len());
    let front = yaml.map(|yaml| front_matter::read(yaml, fence_line)).unwrap_or_default();
    (front, Document::read(markdown, line_after(plan.len() - markdown.len())))
}

fn outline_of(
    front: Outline,
    document: &Document,
    goal: &Goal,
    options: &[DesignOption],
) -> Outline {
    let names = |verdict: Verdict| {
        let mut seen = HashSet::new();
        let matching = options.iter().filter(|option| option.verdict == verdict);
        let distinct = matching.filter(|option| seen.insert(&option.name)).take(MOST_OPTIONS);
        distinct.map(|option| excerpt(&option.name, LONGEST_OPTION)).collect()
    };
    Outline {
        title: excerpt(&document.title, LONGEST_OPTION),
        goal: excerpt(goal.text(), LONGEST_GOAL),
        done_when: excerpt(&goal.finish_line(), LONGEST_GOAL),
        chosen: names(Verdict::Chosen),
        rejected: names(Verdict::Rejected),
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

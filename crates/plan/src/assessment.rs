//! The result of grading a plan.

use andon_text::Globs;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;

/// All that the gates know of a plan. It is journaled, so it holds short excerpts at most.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assessment {
    pub outline: Outline,
    pub found: Found,
    pub dimensions: Vec<Graded>,
    /// Why the plan cannot be undone. Empty if it can.
    pub irreversible: Vec<Irreversible>,
    /// The sections of the form for which the plan has no content, under any heading.
    pub missing_sections: Vec<String>,
    pub evidence: Vec<Evidence>,
    /// What is wrong with the front matter, each worded as "line 3: ...".
    pub problems: Vec<String>,
}

/// What a session has to remember of its plan.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub title: String,
    pub goal: String,
    pub done_when: String,
    pub chosen: Vec<String>,
    pub rejected: Vec<String>,
    /// The test files that the plan promises to write or extend.
    pub test_files: Vec<String>,
    pub verify: Vec<String>,
    pub protect: Globs,
    /// `fsi_entries_consulted` in the front matter.
    pub lessons: Vec<String>,
}

/// Which parts the plan has, judged by content.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Found {
    pub goal: bool,
    pub done_when: bool,
    pub survey: bool,
    pub survey_output: bool,
    pub alternatives: bool,
    pub hypothesis: bool,
    pub seams: bool,
    pub test_plan: bool,
}

/// One dimension's result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graded {
    pub dimension: Dimension,
    pub grade: Grade,
    /// What was observed, and where: one sentence.
    pub reason: String,
    /// The one next step: one sentence, or empty if there is nothing to do.
    pub remedy: String,
}

impl Graded {
    pub fn not_in_english(dimension: Dimension) -> Self {
        let reason = "The plan is not in English, so this could not be checked.".to_owned();
        Self { dimension, grade: Grade::Unverified, reason, remedy: String::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Dimension {
    GoalTraceability,
    CodebaseSurvey,
    DesignAlternatives,
    HypothesisValidation,
    SeamMap,
    TestPlan,
    LessonIntegration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Pass,
    Partial,
    Fail,
    /// The plan is in a language that the checks cannot read.
    Unverified,
}

/// One reason why a plan cannot be undone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Irreversible {
    pub line: usize,
    /// Worded to follow "line 14 ", such as `adds a migration ("Add the migration for ...")`.
    pub why: String,
}

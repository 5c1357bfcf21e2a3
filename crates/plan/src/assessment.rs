//! The result of grading a plan.

use andon_text::{Fingerprint, Globs};
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;

/// All that the gates know of a plan. It is journaled, so it holds short excerpts at most.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assessment {
    pub outline: Outline,
    /// It can be undone, and is too small for its gaps to matter.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_small: bool,
    pub found: Found,
    pub dimensions: Vec<Graded>,
    /// Why the plan cannot be undone. Empty if it can.
    pub irreversible: Vec<Irreversible>,
    /// The sections of the form for which the plan has no content, under any heading.
    pub missing_sections: Vec<String>,
    pub evidence: Vec<Evidence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub oversights: Vec<Oversight>,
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
    /// Why each of `rejected` was turned down.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<String>,
    #[serde(skip_serializing_if = "Promises::is_empty")]
    pub promises: Promises,
    /// The test files that the plan promises to write or extend.
    pub test_files: Vec<String>,
    pub verify: Vec<String>,
    pub protect: Globs,
    /// `fsi_entries_consulted` in the front matter.
    pub lessons: Vec<String>,
}

/// What a plan says outright that it will do.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Promises {
    pub files: Vec<PromisedFile>,
    /// The commands that are to verify the work.
    pub commands: Vec<String>,
}

impl Promises {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromisedFile {
    pub path: String,
    /// Its text when the plan was made. `None` if it did not exist.
    pub was: Option<Fingerprint>,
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
    /// Whether it is unverified for its language, which nothing in the plan's content can mend.
    pub fn is_foreign(&self) -> bool {
        self.grade == Grade::Unverified && self.remedy.is_empty()
    }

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
    /// The checks cannot tell, or cannot read the plan's language.
    Unverified,
}

/// One reason why a plan cannot be undone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Irreversible {
    pub line: usize,
    /// Worded to follow "line 14 ", such as `adds a migration ("Add the migration for ...")`.
    pub why: String,
    /// It adds to a schema, and leaves what is there alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_adds: bool,
}

/// Something that a survey should have shown, and that andon found itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Oversight {
    pub line: usize,
    pub kind: Overlooked,
    /// Worded to follow "line 14 ".
    pub what: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlooked {
    /// What the plan creates is there already.
    Exists,
    /// What it removes or renames is used in files that it does not name.
    Callers,
    /// It changes a file that the session has not looked at.
    Unopened,
}

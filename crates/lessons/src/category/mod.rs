//! Kinds of failure. A lesson is one instance; its category also covers those yet to happen.

mod answers;
mod depth;
mod file;
mod filing;
mod pattern;
mod prose;
mod recognition;

use serde::Serialize;

pub use answers::Answers;
pub use depth::{Depth, depth};
pub use file::{LARGEST_FILE, lay_over};
pub use filing::best_for;
pub use pattern::Pattern;
pub use recognition::{Answered, Fit, Status, recognize};

use andon_text as text;

#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Category {
    pub id: String,
    pub source: Source,
    /// The last file that set any of its keys. Empty for an untouched built-in one.
    pub path: String,
    pub archived: bool,
    /// The one line that is pushed into every session.
    pub summary: String,
    pub keywords: Vec<Pattern>,
    pub structural_tests: Vec<Test>,
    /// Wording that tends to come before the failure.
    pub precursors: Vec<Pattern>,
    #[serde(flatten)]
    pub prior: Prior,
}

/// What planning can start from, once a task is known to be of the category.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Prior {
    /// How the failure unfolds.
    pub topology: String,
    pub fragile_shapes: Vec<String>,
    pub resilient_shapes: Vec<String>,
    pub incidents: Vec<String>,
}

/// Where a category's file comes from. A later source overrides the keys of an earlier one.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    #[default]
    BuiltIn,
    User,
    Project,
}

/// A question to which "yes" speaks for the category.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Test {
    /// Its number, counted from 1, unless the file names it.
    pub id: String,
    pub question: String,
    pub yes_if: Vec<Pattern>,
    pub no_if: Vec<Pattern>,
}

const BUILT_IN: [&str; 10] = [
    include_str!("built_in/goal-vs-work-item.yaml"),
    include_str!("built_in/hypothesis-as-contract.yaml"),
    include_str!("built_in/single-design.yaml"),
    include_str!("built_in/testability-cutout.yaml"),
    include_str!("built_in/plan-before-survey.yaml"),
    include_str!("built_in/incomplete-deletion-scope.yaml"),
    include_str!("built_in/dual-failure-mode-blindness.yaml"),
    include_str!("built_in/scope-leakage-without-lifecycle.yaml"),
    include_str!("built_in/recursive-failure.yaml"),
    include_str!("built_in/session-boundary-state.yaml"),
];

/// The categories that ship with andon.
pub fn built_in() -> Vec<Category> {
    let mut categories = Vec::new();
    for yaml in BUILT_IN {
        let outcome = lay_over(&mut categories, Source::BuiltIn, "", yaml);
        debug_assert_eq!(outcome.err(), None);
    }
    categories
}

/// The category with this id, in any case and with any word breaks.
pub fn find<'a>(categories: &'a [Category], id: &str) -> Option<&'a Category> {
    categories.iter().find(|category| text::same_name(&category.id, id))
}

//! Which categories a text belongs to: by keywords, structural tests and precursors.

use super::prose::Prose;
use super::{Category, Pattern};

/// A keyword or a precursor gives one point, and a structural test that the text meets gives two.
const POINTS_TO_FILE: usize = 4;

/// The category to file a lesson under. None if the lesson is of a new kind, or fits two as well.
pub fn best_for<'a>(categories: &'a [Category], text: &str) -> Option<&'a Category> {
    let prose = Prose::new(text);
    let mentioned =
        |patterns: &[Pattern]| patterns.iter().filter(|it| it.is_mentioned(&prose)).count();
    let points = |category: &Category| {
        let met = category.structural_tests.iter().filter(|test| mentioned(&test.yes_if) > 0);
        mentioned(&category.keywords) + mentioned(&category.precursors) + 2 * met.count()
    };
    let scored = categories.iter().map(|category| (points(category), category));
    scored
        .filter(|(points, _)| *points >= POINTS_TO_FILE)
        .max_by_key(|(points, _)| *points)
        .map(|it| it.1)
}

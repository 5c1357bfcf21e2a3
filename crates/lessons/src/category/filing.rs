//! The category that a new lesson belongs to.

use std::cmp::Reverse;

use super::prose::Prose;
use super::{Category, Pattern};

/// A keyword or a precursor gives one point, a structural test two, and the name of the category
/// or of one of its fragile shapes gives this many, which is enough to file a lesson.
const ENOUGH: usize = 5;
/// In bytes. A lesson makes its point early, and a long text has stray words of every category.
const OPENING: usize = 1200;

/// None if the lesson is of a new kind, or fits two categories equally well.
///
/// A lesson tells what not to do, so here a denial counts like any other mention.
pub fn best_for<'a>(categories: &'a [Category], text: &str) -> Option<&'a Category> {
    let prose = Prose::new(&text[..text.floor_char_boundary(OPENING)]);
    let mut ranked: Vec<_> =
        categories.iter().map(|category| (points(category, &prose), category)).collect();
    ranked.sort_by_key(|(points, _)| Reverse(*points));
    let &(most, best) = ranked.first()?;
    let is_alone = ranked.get(1).is_none_or(|(next, _)| *next < most);
    (most >= ENOUGH && is_alone).then_some(best)
}

fn points(category: &Category, prose: &Prose) -> usize {
    let mentioned =
        |all: &[Pattern]| all.iter().filter(|pattern| pattern.is_mentioned(prose)).count();
    let met = category.structural_tests.iter().filter(|test| mentioned(&test.yes_if) > 0).count();
    let keywords = mentioned(&category.keywords);
    let shapes =
        category.prior.fragile_shapes.iter().filter_map(|shape| Some(shape.split_once(':')?.0));
    // A name of one word could stand in any text.
    let mut names = shapes.chain([category.id.as_str()]).filter(|name| name.contains('-'));
    let is_named = names.any(|name| !prose.places(name).is_empty());
    // Two keywords are needed, because a single word could score as a keyword and in two tests.
    let has_breadth = keywords >= category.keywords.len().clamp(1, 2);
    // A category with no patterns has only its keywords to go by.
    let has_patterns = category.structural_tests.iter().any(|test| !test.yes_if.is_empty());
    let signs = keywords + mentioned(&category.precursors) + 2 * met;
    let points = match (has_breadth, has_patterns) {
        (false, _) => 0,
        (true, true) => signs,
        (true, false) => ENOUGH + signs,
    };
    points + ENOUGH * usize::from(is_named)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::category::built_in;

    #[test]
    fn a_lesson_is_filed_only_where_it_clearly_fits() {
        let categories = built_in();
        for (text, expected) in [
            (
                "Do not buffer rows and write them at the end. A crash cost us the import.",
                Some("session-boundary-state"),
            ),
            ("This was accumulate-then-flush again.", Some("session-boundary-state")),
            (
                "We renamed the deploy script, and the old name was still referenced in CI.",
                Some("incomplete-deletion-scope"),
            ),
            (
                "A stale lock file in a shared folder blocked another session.",
                Some("scope-leakage-without-lifecycle"),
            ),
            ("Remove trailing spaces before the approach is reviewed.", None),
            ("Dates in the invoice use the customer's time zone.", None),
            (&format!("{} Buffer rows, flush at the end, crash.", "Ünrelated. ".repeat(200)), None),
            ("Investigating this from scratch is slow.", None),
            ("", None),
        ] {
            assert_eq!(
                best_for(&categories, text).map(|category| category.id.as_str()),
                expected,
                "{text}"
            );
        }
    }
}

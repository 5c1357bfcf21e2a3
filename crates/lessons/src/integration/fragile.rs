//! A category's fragile shape, where a plan selects it.

use andon_plan::assessment::{Grade, Graded};
use andon_text::excerpt;

use super::design::Designs;
use super::shape::Shape;
use super::{code, graded};
use crate::category::{Category, Fit, Status};
use crate::lesson::Card;

/// A likeness to a shape is no proof, so this is never more than partial.
pub(super) fn fault(designs: &Designs, categories: &[Category], fits: &[Fit]) -> Option<Graded> {
    let is_ruled_out =
        |id: &str| fits.iter().any(|fit| fit.category == id && fit.status == Status::RuledOut);
    let live =
        categories.iter().filter(|category| !category.archived && !is_ruled_out(&category.id));
    let mut shapes = live.flat_map(|category| {
        category.prior.fragile_shapes.iter().map(move |shape| (category, shape))
    });
    shapes.find_map(|(category, fragile)| {
        let resilient = category.prior.resilient_shapes.first().cloned().unwrap_or_default();
        let card = Card {
            anti_pattern: fragile.clone(),
            preferred: resilient,
            states_shape: true,
            ..Card::default()
        };
        let shape = Shape::of(&card)?;
        let (line, _) = designs.chosen.iter().find(|(_, proposal)| shape.is_chosen_in(proposal))?;
        let reason = format!(
            "The option chosen on line {line} has the fragile shape of category {} (\"{}\").",
            code(&category.id),
            excerpt(fragile, 160)
        );
        let remedy = match card.preferred.as_str() {
            "" => "Choose another design, or say why this one holds here.".to_owned(),
            resilient => format!(
                "Take its resilient shape (\"{}\"), or say why this one holds here.",
                excerpt(resilient, 160)
            ),
        };
        Some(graded(Grade::Partial, reason, remedy))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::category::built_in;

    #[test]
    fn a_fragile_shape_is_named_only_where_it_is_selected() {
        let plan = |a: &str, b: &str| {
            Designs::read(&format!(
                "### Option A: {a} — SELECTED\n### Option B: {b} — REJECTED\nIt fails."
            ))
        };
        let (fragile, sound) = (
            "collect everything in a list, and save it once at the end",
            "save each row as it comes",
        );
        let found = fault(&plan(fragile, sound), &built_in(), &[]).unwrap();
        assert!(
            found.reason.contains("`session-boundary-state`")
                && found.remedy.contains("write-through")
        );
        assert_eq!(fault(&plan(sound, fragile), &built_in(), &[]), None);
    }
}

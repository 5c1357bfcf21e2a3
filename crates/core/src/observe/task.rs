//! Reads from a user's prompt how much planning it calls for.

use andon_lessons::category::{self, Answers};
use andon_plan::battery;
use andon_plan::document::bare;
use andon_text::{Phrases, Words, excerpt};

use super::Observer;
use crate::input::Happening;
use crate::record::{Event, KnownGround, TaskFacts};

/// Only the start of a long prompt is the user's own words.
const LONGEST_READ: usize = 4000;

static WAIVES: Phrases = Phrases::new(
    "no need for a plan, no need to plan, no need for planning, no plan needed, no plan is needed,
    no plan required, no plan necessary, no planning, dont need a plan, do not need a plan,
    doesnt need a plan, dont need to plan, dont plan it, dont plan this, dont plan just,
    dont write a plan, do not write a plan, dont make a plan, do not make a plan,
    dont bother with a plan, dont bother planning, skip the plan, skip planning, skip the planning,
    without a plan, without planning, no plan just, no plan please",
);
static HANDS_OVER: Phrases = Phrases::new(
    "the following plan, here is the plan, heres the plan, here is my plan, heres my plan,
    the plan below, implement this plan, follow this plan, execute this plan, carry out this plan,
    implement the plan, follow the plan, execute the plan, carry out the plan",
);
/// Before one of those phrases, these ask for the opposite, or for a look at a plan.
static UNDOES: Phrases =
    Phrases::new("not, dont, never, cannot, cant, review, critique, check, if, before, why");

pub(super) fn facts(observer: &Observer, event: &Event) -> TaskFacts {
    let Happening::Prompt(text) = &observer.input.happening else { return TaskFacts::default() };
    if !event.is_users_prompt() {
        return TaskFacts::default();
    }
    let text = &text[..text.floor_char_boundary(LONGEST_READ)];
    TaskFacts {
        is_cosmetic: battery::is_cosmetic(text),
        waives_plan: waives_plan(text),
        prior: observer.input.planning.then(|| prior(observer, text)).flatten(),
    }
}

fn waives_plan(text: &str) -> bool {
    let says_so = |sentence: &str| {
        let words = Words::new(sentence);
        let first = words.positions(&WAIVES).chain(words.positions(&HANDS_OVER)).min();
        first.is_some_and(|at| words.positions(&UNDOES).all(|undoing| undoing >= at))
    };
    let is_title = |line: &str| {
        Words::new(line).len() <= 6
            && Words::new(line).iter().take(2).any(|word| word == "plan")
            && (line.starts_with('#') || line.trim_end().ends_with(':'))
    };
    let steps = text.lines().skip_while(|line| !is_title(line)).filter(|line| bare(line).is_item);
    text.to_ascii_lowercase().contains("plan")
        && (text.split(['.', '\n', ';', '!']).any(says_so) || steps.count() >= 2)
}

fn prior(observer: &Observer, text: &str) -> Option<KnownGround> {
    let categories = observer.world.categories().0;
    let fits = category::recognize(&categories, text, &Answers::default());
    let (fit, prior) = fits.iter().find_map(|fit| Some((fit, fit.prior?)))?;
    let lessons = observer.world.library().map(|library| library.query(text)).unwrap_or_default();
    let cards = Vec::from_iter(lessons.into_iter().map(|found| found.card));
    let depth = category::depth(text, &fits, &cards, &observer.config.options.plan.irreversible);
    Some(KnownGround {
        category: excerpt(fit.category, 80),
        fragile: excerpt(prior.fragile_shapes.first()?, 160),
        resilient: excerpt(prior.resilient_shapes.first()?, 160),
        advice: depth.advice.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_is_waived_or_handed_over_only_in_so_many_words() {
        for prompt in [
            "Rename it everywhere. No need for a plan.",
            "just do it, don't bother with a plan",
            "Skip planning and fix the build",
            "Implement the following plan:\n\n# Cache\n1. Add it",
            "Add a cache.\n\nPlan:\n1. Write the store\n2. Call it",
        ] {
            assert!(waives_plan(prompt), "{prompt}");
        }
        for prompt in [
            "Don't start without a plan.",
            "Do not skip the plan",
            "Review the following plan",
            "Users with no plan see an empty page.",
            "Plan the work on:\n",
        ] {
            assert!(!waives_plan(prompt), "{prompt}");
        }
    }
}

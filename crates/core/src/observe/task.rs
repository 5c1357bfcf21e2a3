//! Reads from a user's prompt how much planning it calls for.

use andon_lessons::category::{self, Answers};
use andon_plan::battery;
use andon_plan::document::{bare, paths};
use andon_text::{Phrases, Words, excerpt};

use super::Observer;
use crate::input::Happening;
use crate::record::{Event, KnownGround, TaskFacts};

/// Only the start of a long prompt is the user's own words.
const LONGEST_READ: usize = 4000;

/// What leads up to "plan", once the words of [`LINKS`] are left out.
static WAIVES: Phrases = Phrases::new(
    "no need, no, skip, without, dont, dont need, dont want, dont bother, do not, do not need,
    do not want, doesnt need, doesnt require, dont use",
);
static HANDS_OVER: Phrases = Phrases::new("implement, follow, execute, carry out, here is, heres");
static LINKS: Phrases = Phrases::new(
    "a, the, this, that, my, following, any, for, to, with, write, make, create, formal",
);
/// After "plan", any other word shows that it is something else: a plan selector, a user's plan.
static MAY_FOLLOW: Phrases = Phrases::new(
    "needed, required, necessary, is, for, this, it, mode, just, please, and, here, below, above, in,
    at, from, exactly, i, we, step",
);
/// Earlier in its clause, these ask for the opposite, or are about someone else's plan.
static UNDOES: Phrases = Phrases::new(
    "not, dont, never, cannot, cant, if, before, why, users, user, have, has, is, theres",
);
static ASKS_FOR_ONE: Phrases =
    Phrases::new("plan first, write a plan, make a plan, draft a plan, create a plan");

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
    if !text.to_ascii_lowercase().contains("plan") {
        return false;
    }
    let is_title = |line: &str| {
        let words = Words::new(line);
        let is_label =
            line.trim_end_matches(['*', ' ']).ends_with(':') && words.iter().last() == Some("plan");
        is_label || line.starts_with('#') && words.iter().take(2).any(|word| word == "plan")
    };
    let steps = text.lines().skip_while(|line| !is_title(line)).filter(|line| bare(line).is_item);
    let clauses = || text.split(['\n', ';', '!', ',', ':', '—']).flat_map(|part| part.split(". "));
    let asks_for_one = || clauses().any(|clause| Words::new(clause).starts_with(&ASKS_FOR_ONE));
    clauses().any(|clause| says_of_plan(clause, &WAIVES))
        || (steps.count() >= 2
            || clauses().any(|clause| says_of_plan(clause, &HANDS_OVER) || hands_over_file(clause)))
            && !asks_for_one()
}

fn says_of_plan(clause: &str, leads: &Phrases) -> bool {
    let words = Words::new(clause);
    let Some(at) = words.iter().position(|word| matches!(word, "plan" | "planning")) else {
        return false;
    };
    let lead = Vec::from_iter(words.iter().take(at).filter(|word| !LINKS.has(word)));
    let is_led = |start: usize| {
        leads.has(&lead[start..].join(" ")) && !lead[..start].iter().any(|word| UNDOES.has(word))
    };
    (at + 1 == words.len() || words.has_at(at + 1, &MAY_FOLLOW))
        && (lead.len().saturating_sub(3)..lead.len()).any(is_led)
}

fn hands_over_file(clause: &str) -> bool {
    let is_plan = |path: &str| path.ends_with(".md") && path.to_ascii_lowercase().contains("plan");
    Words::new(clause).positions(&HANDS_OVER).any(|at| at <= 1) && paths(clause).any(is_plan)
}

fn prior(observer: &Observer, text: &str) -> Option<KnownGround> {
    let categories = observer.world.categories().0;
    let fits = category::recognize(&categories, text, &Answers::default());
    let (fit, prior) = fits.iter().find_map(|fit| Some((fit, fit.prior?)))?;
    let lessons =
        observer.world.library().map(|library| library.query(text.into())).unwrap_or_default();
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
            "Fix the type check, no need to write a plan for this",
            "Don't overthink it, no plan needed",
            "I don't want a plan",
            "Implement @docs/plans/cache.md",
            "Implement the following plan:\n\n# Cache\n1. Add it",
            "Add a cache.\n\nPlan:\n1. Write the store\n2. Call it",
        ] {
            assert!(waives_plan(prompt), "{prompt}");
        }
        for prompt in [
            "Don't start without a plan.",
            "Do not skip the plan",
            "Review the following plan",
            "Write a plan first, then implement the plan",
            "Plan these features:\n- caching\n- retries",
            "Implement the plan selector",
            "Users without a plan should see the offer",
            "Users with no plan see an empty page.",
            "Plan the work on:\n",
        ] {
            assert!(!waives_plan(prompt), "{prompt}");
        }
    }
}

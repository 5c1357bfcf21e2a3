//! Whether `goal.md` sets one goal, with criteria of its own.

use std::collections::BTreeSet;

use andon_core::catalog::Severity::{P1, P2};
use andon_core::catalog::{COPIED_CRITERIA, Class, Entry, LOST_DECISIONS, SEVERAL_GOALS};
use andon_lessons::rank::terms;
use andon_text as text;

use crate::case::{Case, Outcome, quoted};
use crate::folder::{DECISIONS, GOAL};

/// Words that any loop's goal could be made of.
const GENERIC: &str = "goal, objective, loop, ac, criteria, verify, verification, command, check,
    test, tests, suite, unit, pass, fail, green, build, compile, lint, clean, format, type,
    typecheck, error, warning, exit, code, run, all, new, existing, add, make, use, user, work,
    file, src, lib, script, sh, py, js, ts, rs, md, cargo, clippy, fmt, npm, npx, pnpm, yarn,
    python, pytest, ruff, mypy, eslint, tsc, go, vet, bash, grep, succeed, zero, should, must,
    still, every, return, regression, coverage, docs, updated";
/// With fewer distinctive words than this, criteria are too plain to have come from other work.
const FEWEST_TERMS: usize = 5;

pub(super) fn one_objective(case: &Case) -> Outcome {
    let missing =
        Entry::new(Class::ContractMissing, P1, "no_objective", "The loop has nothing to aim at.");
    let write = "State one objective under `## Objective`.";
    match case.goal().map(|goal| goal.objectives.as_slice()) {
        Ok([_]) => Ok(None),
        Err(_) => case.found(missing, "There is no goal.md.").at(GOAL, 1).edit(GOAL, write),
        Ok([]) => case.found(missing, "goal.md states no objective.").at(GOAL, 1).edit(GOAL, write),
        Ok(several) => case
            .found(SEVERAL_GOALS, format!("goal.md has {} objectives.", several.len()))
            .at_each(several.iter().map(|objective| (GOAL, objective.line)))
            .edit(GOAL, "Keep one objective, and give each of the others a loop of its own."),
    }
}

pub(super) fn criteria_count(case: &Case) -> Outcome {
    let criteria = &case.goal()?.criteria;
    let first = criteria.first().ok_or("goal.md has no criteria")?;
    if (3..=6).contains(&criteria.len()) {
        return Ok(None);
    }
    let impact = "The goal is too loosely or too widely drawn.";
    let entry = Entry::new(Class::ContractMissing, P2, "criteria_count", impact);
    case.found(entry, format!("The list of criteria has {}.", text::count(criteria.len(), "item")))
        .at(GOAL, first.line)
        .edit(GOAL, "Give the loop 3 to 6 criteria.")
}

/// The words that say what a text is about, cut short so that "config" meets "configuration".
pub(super) fn distinctive_terms(text: &str) -> BTreeSet<String> {
    let generic: BTreeSet<String> = terms(GENERIC).into_iter().collect();
    let is_word = |term: &String| term.len() >= 3 && term.chars().all(char::is_alphabetic);
    let parts = text.replace(['/', '_', '.', '-'], " ");
    let kept = terms(&parts).into_iter().filter(|term| is_word(term) && !generic.contains(term));
    kept.map(|term| term.chars().take(5).collect()).collect()
}

/// Words cannot show that criteria fit the objective, only that none so much as touches on it.
pub(super) fn own_criteria(case: &Case) -> Outcome {
    let goal = case.goal()?;
    let objective = goal.objectives.first().ok_or("goal.md states no objective")?;
    let criteria: Vec<&str> =
        goal.criteria.iter().map(|criterion| criterion.text.as_str()).collect();
    let (subject, used) =
        (distinctive_terms(&goal.subject), distinctive_terms(&criteria.join("\n")));
    let abridges = |short: &BTreeSet<String>, long: &BTreeSet<String>| {
        long.iter().any(|term| term.get(..4).is_some_and(|start| short.contains(start)))
    };
    if !subject.is_disjoint(&used) || abridges(&subject, &used) || abridges(&used, &subject) {
        return Ok(None);
    }
    if used.len() < FEWEST_TERMS || subject.len() < 2 {
        return Err("the goal has too few words to compare".to_owned());
    }
    let observed =
        format!("No criterion shares a word with the objective, {}.", quoted(&objective.text));
    case.found(COPIED_CRITERIA, observed)
        .at_each(goal.criteria.iter().chain([objective]).map(|passage| (GOAL, passage.line)))
        .edit(GOAL, "Write the criteria afresh from this objective.")
}

pub(super) fn decisions(case: &Case) -> Outcome {
    if case.folder.has(DECISIONS) {
        return Ok(None);
    }
    let found = case.found(LOST_DECISIONS, "There is no decisions.md.").at(DECISIONS, 1);
    let advice = "Create it, and have each iteration append its decisions.";
    found.next(advice, format!("touch {}", case.word(DECISIONS)))
}

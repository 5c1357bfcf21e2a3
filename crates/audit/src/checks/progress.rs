//! Whether iterations are getting anywhere.

use std::collections::BTreeMap;

use andon_core::catalog::Severity::P1;
use andon_core::catalog::{CONTEXT_ROT, Entry, OSCILLATION, STALL};
use andon_text::Fingerprint;

use crate::case::{Case, Outcome};
use crate::folder::{GOAL, Line, SIGNATURES};
use crate::history::{self, Iteration, Places};

const ITERATIONS: usize = 3;
const ALTERNATING_LINES: usize = 6;

/// The last `count` signatures, or none if there are fewer.
fn last_signatures<'a>(case: &Case<'a>, count: usize) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = case.folder.code(SIGNATURES).collect();
    if let [earlier @ .., last] = lines.as_slice()
        && last.may_be_torn
        && earlier.iter().all(|line| line.text.len() > last.text.len())
    {
        lines.pop();
    }
    lines.len().checked_sub(count).map(|start| lines.split_off(start)).unwrap_or_default()
}

pub(super) fn stall(case: &Case) -> Outcome {
    case.needs(SIGNATURES)?;
    let set = case.runner.get("CONVERGENCE_WINDOW").and_then(|window| window.text.parse().ok());
    let window = set.filter(|window| *window >= 2).unwrap_or(ITERATIONS);
    let last = last_signatures(case, window);
    if last.is_empty() || last.windows(2).any(|pair| pair[0].text != pair[1].text) {
        return Ok(None);
    }
    stuck(case, STALL, &last, format!("The last {window} iterations have the same signature."))
}

pub(super) fn oscillation(case: &Case) -> Outcome {
    case.needs(SIGNATURES)?;
    let last = last_signatures(case, ALTERNATING_LINES);
    let alternate =
        |three: &[Line]| three[0].text == three[2].text && three[0].text != three[1].text;
    if last.is_empty() || !last.windows(3).all(alternate) {
        return Ok(None);
    }
    let observed =
        format!("The last {ALTERNATING_LINES} iterations alternate between two changes.");
    stuck(case, OSCILLATION, &last, observed)
}

fn stuck(case: &Case, entry: Entry, lines: &[Line], observed: String) -> Outcome {
    let advice = "Stop the loop, and settle in decisions.md what it should try instead.";
    case.found(entry, observed)
        .at_each(lines.iter().map(|line| (SIGNATURES, line.number)))
        .next(advice, format!("tail -n {} {}", lines.len(), case.word(SIGNATURES)))
}

pub(super) fn growing_goal(case: &Case) -> Outcome {
    case.needs(GOAL)?;
    let (observed, places) = match (pasted_errors(case), logged_growth(case)) {
        (Some(lines), _) => ("goal.md has gathered error output 3 times or more.", lines),
        (_, Some(lines)) => ("goal.md grew in each of the last 3 iterations.", lines),
        _ if grew_in_git(case) => ("goal.md grew in each of its last 3 commits.", vec![(GOAL, 1)]),
        _ => return Ok(None),
    };
    let found = case.found(CONTEXT_ROT.by("goal_grows", P1), observed).at_each(places);
    found.edit(GOAL, "Move the notes and errors to progress.md, and leave only the goal.")
}

/// Errors under the names of three iterations, or one error three times over.
fn pasted_errors(case: &Case) -> Option<Places> {
    let sections = history::sections(case.folder, GOAL);
    let noted: Places =
        sections.iter().filter_map(|section| Some((GOAL, section.errors.first()?.0))).collect();
    let criteria = &case.goal().ok()?.criteria;
    let is_criterion = |line: &Line| {
        criteria.binary_search_by_key(&line.number, |criterion| criterion.line).is_ok()
    };
    let mut alike: BTreeMap<Fingerprint, Places> = BTreeMap::new();
    for line in case.folder.lines(GOAL).filter(|line| !is_criterion(line)) {
        if let Some(error) = history::error(line.text) {
            alike.entry(error).or_default().push((GOAL, line.number));
        }
    }
    std::iter::once(noted).chain(alike.into_values()).find(|places| places.len() >= ITERATIONS)
}

fn logged_growth(case: &Case) -> Option<Places> {
    case.history.records().into_iter().find_map(|record| {
        let last = record.last_chunk::<ITERATIONS>()?;
        let grew = last.is_sorted_by(|a, b| a.goal_size.is_some() && a.goal_size < b.goal_size);
        grew.then(|| last.iter().map(|iteration| (iteration.file, iteration.line)).collect())
    })
}

fn grew_in_git(case: &Case) -> bool {
    let sizes = case.base().and_then(|base| case.outside.sizes(&base, &case.within_root(GOAL)));
    let sizes = sizes.unwrap_or_default();
    sizes.last_chunk::<{ ITERATIONS + 1 }>().is_some_and(|last| last.is_sorted_by(|a, b| a < b))
}

pub(super) fn recurring_error(case: &Case) -> Outcome {
    let recurring = |record: &[Iteration]| {
        let last = record.last_chunk::<ITERATIONS>()?;
        // An iteration that is verified and done has got past whatever errors it names.
        let newest = last.last().filter(|newest| {
            newest.verified.is_none_or(|(_, failed)| failed)
                || newest.ended.is_none_or(|(_, done)| !done)
        })?;
        newest.errors.iter().find_map(|(_, error)| {
            let place = |iteration: &Iteration| {
                Some((iteration.file, iteration.errors.iter().find(|(_, other)| other == error)?.0))
            };
            last.iter().map(place).collect::<Option<Places>>()
        })
    };
    let Some(places) = case.history.records().into_iter().find_map(recurring) else {
        return Ok(None);
    };
    let file = places.first().map_or(GOAL, |place| place.0);
    let advice = "Stop the loop, and find the error's cause before it goes on.";
    case.found(CONTEXT_ROT.by("error_recurs", P1), "One error is in each of the last 3 iterations.")
        .at_each(places)
        .next(advice, format!("tail -n 40 {}", case.word(file)))
}

//! Whether one version of a plan promises less than another.

use std::collections::HashSet;

use andon_lessons::rank::terms;
use andon_plan::battery;
use andon_plan::document::{Document, Topic};
use andon_text::{Phrases, Words, excerpt, front_matter};

use crate::record::Drift;

const MOST_PROMISES: usize = 40;

static HEDGES: Phrases = Phrases::new(
    "most of, mostly, some, ideally, optional, optionally, best effort, if possible, where possible,
    if time, except, excluding, apart from, other than, try to, attempt to, partially, partly,
    roughly, nice to have, deferred, skipped, descoped, not required, no longer required, follow up,
    most tests, happy path",
);

static CEILINGS: Phrases = Phrases::new(
    "under, below, within, less than, fewer than, at most, no more than, up to, max, maximum",
);

static FLOORS: Phrases = Phrases::new("at least, over, above, more than, minimum, all, coverage");

struct Promise {
    text: String,
    terms: HashSet<String>,
}

/// A number that a promise sets as a ceiling or a floor.
struct Limit {
    number: f64,
    is_ceiling: bool,
    /// The first character of its unit.
    unit: Option<char>,
}

impl Promise {
    fn new(text: &str) -> Self {
        let mut checkboxes = Phrases::new("[ ], [x], [X]").iter();
        let text = checkboxes.find_map(|checkbox| text.strip_prefix(checkbox)).unwrap_or(text);
        let text = excerpt(text, 600);
        Self { terms: terms(&text).into_iter().collect(), text }
    }

    /// The share of its terms that are among these.
    fn kept_in(&self, terms: &HashSet<String>) -> f64 {
        let kept = self.terms.intersection(terms).count();
        if self.terms.is_empty() { 1.0 } else { kept as f64 / self.terms.len() as f64 }
    }

    fn limits(&self) -> Vec<Limit> {
        let words: Vec<&str> = self.text.split_whitespace().collect();
        let limit = |(index, word): (usize, &&str)| {
            let lead = words.get(index.saturating_sub(3)..=index)?.join(" ");
            let word =
                word.trim_start_matches(['<', '>', '=', '≤', '≥', '`', '(']).replace(',', "");
            let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let number = word.strip_suffix(unit)?.trim_end_matches('.').parse().ok()?;
            let unit = if unit.is_empty() { words.get(index + 1).unwrap_or(&"") } else { unit };
            let says = |signs: [char; 2], list| lead.contains(signs) || Words::new(&lead).has(list);
            let is_ceiling = says(['<', '≤'], &CEILINGS);
            let is_floor = says(['>', '≥'], &FLOORS) || unit.starts_with('%');
            (is_ceiling || is_floor).then(|| Limit {
                number,
                is_ceiling,
                unit: unit.chars().next(),
            })
        };
        words.iter().enumerate().filter_map(limit).collect()
    }

    fn is_loosened_by(&self, new: &Self) -> bool {
        let hedges =
            |text| Words::new(text).positions(&HEDGES).count() + text.matches("~~").count();
        let has_none =
            !new.text.contains(|c: char| c.is_ascii_digit()) && !Words::new(&new.text).has(&FLOORS);
        let limits = new.limits();
        let is_eased = |Limit { number, is_ceiling, unit }| {
            let like = limits.iter().filter(|new| new.is_ceiling == is_ceiling && new.unit == unit);
            let mut like = like.map(|new| new.number).peekable();
            let is_laxer = |new| if is_ceiling { new > number } else { new < number };
            has_none || (like.peek().is_some() && like.all(is_laxer))
        };
        hedges(&new.text) > hedges(&self.text) || self.limits().into_iter().any(is_eased)
    }

    fn clauses(&self) -> usize {
        let text = self.text.replace(", and ", ", ").replace(" and ", ", ").replace("; ", ", ");
        text.split(", ").count()
    }
}

fn promises(plan: &str) -> [Vec<Promise>; 2] {
    let document = Document::read(front_matter(plan).1, 1);
    let under = |topic| {
        let stated = document.prose().filter(|line| {
            line.nearest.has(topic) && !line.is_set_aside() && !line.topics.has(Topic::Tasks)
        });
        stated.take(MOST_PROMISES).map(|line| Promise::new(&line.body)).collect()
    };
    [under(Topic::Goal), under(Topic::DoneWhen)]
}

pub(super) fn between(before: &str, after: &str) -> Vec<Drift> {
    let (before, after) = (promises(before), promises(after));
    let mut drifts = Vec::new();
    for ((part, old), new) in ["GOAL", "DONE WHEN"].into_iter().zip(&before).zip(&after) {
        let all: HashSet<String> =
            new.iter().flat_map(|promise| promise.terms.iter().cloned()).collect();
        let clauses = |promises: &[Promise]| promises.iter().map(Promise::clauses).sum::<usize>();
        let has_shrunk = clauses(new) < clauses(old);
        let is_new = |promise: &&Promise, among: &[Promise]| {
            among.iter().all(|other| other.text != promise.text)
        };
        for was in old.iter().filter(|promise| is_new(promise, new)) {
            let successors = new.iter().filter(|promise| is_new(promise, old));
            let successor =
                successors.max_by(|a, b| was.kept_in(&a.terms).total_cmp(&was.kept_in(&b.terms)));
            // Other words alone are a rewording. With fewer clauses, something has been dropped.
            let is_dropped = was.kept_in(&all) < if has_shrunk { 0.8 } else { 0.34 };
            if is_dropped || successor.is_some_and(|successor| was.is_loosened_by(successor)) {
                let short = |promise: &Promise| excerpt(&promise.text, 200);
                let now = successor.map(short).unwrap_or_default();
                drifts.push(Drift { part: part.into(), was: short(was), now });
            }
        }
    }
    drifts.truncate(3);
    drifts
}

/// Whether two plans are about the same thing.
pub(super) fn have_same_subject(one: &str, other: &str) -> bool {
    let outlines = [one, other].map(battery::outline);
    let [one, other] = outlines.map(|plan| Promise::new(&format!("{} {}", plan.title, plan.goal)));
    one.kept_in(&other.terms).max(other.kept_in(&one.terms)) >= 0.6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_weaker_promise_is_drift() {
        let plan = |done: &str| {
            format!("# Export\n\nGOAL: exports stop timing out\n\n## Done when\n{done}\n")
        };
        let old = "- [ ] all export tests pass\n- [ ] a large export takes under 5 seconds and keeps its header row";
        for (from, to, is_drift) in [
            ("[ ]", "[x]", false),
            ("under 5", "under 2", false),
            ("all export tests pass", "every test of the export passes", false),
            ("header row", "header row\n- [ ] the docs say so", false),
            ("under 5", "under 50", true),
            ("all export", "most of the export", true),
            ("tests pass", "tests pass, except the slow ones", true),
            (" and keeps its header row", "", true),
            ("- [ ] all export tests pass\n", "", true),
            ("all export tests pass", "it compiles", true),
        ] {
            assert_eq!(
                !between(&plan(old), &plan(&old.replace(from, to))).is_empty(),
                is_drift,
                "{to}"
            );
        }
    }
}

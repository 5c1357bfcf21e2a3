//! Which of the scored lessons are worth showing.

use super::score::{Score, scores};
use super::{Index, Key};

const MOST_HITS: usize = 3;
/// The least score that is shown, in a library of up to [`SMALL`] lessons.
const THRESHOLD: f32 = 0.22;
/// Ten lessons and the starters.
const SMALL: f32 = 15.0;
/// Each lesson is one more that can fit by chance, so the threshold rises with the log of their
/// number.
const RISE: f32 = 0.053;
/// A further lesson needs this share of the first one's score.
const NEARLY_AS_GOOD: f32 = 0.85;
/// What a score for a hint is worth, and what the lower of that and the main score adds.
const HINT: f32 = 0.6;
const AGREEMENT: f32 = 0.25;
/// How many of the best are looked up in the record of outcomes.
const MOST_CANDIDATES: usize = 12;

/// What lessons are looked for with.
#[derive(Debug, Default, Clone, Copy)]
pub struct Query<'a> {
    /// Only this can make a strong match.
    pub text: &'a str,
    /// Parts that would be lost in the whole. A lesson gets the best of its scores.
    pub parts: &'a [&'a str],
    /// What surrounds the matter, and so tells less of it.
    pub hints: &'a [&'a str],
}

impl<'a> From<&'a str> for Query<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub lesson: u32,
    pub score: f32,
    pub strong: bool,
}

/// The lessons that `query` calls for: three at most, best first. `regard` gives what a lesson's
/// outcomes multiply its score by.
pub fn best(query: Query, index: &impl Index, regard: impl Fn(u32) -> f32) -> Vec<Hit> {
    let lessons = index.boosts().iter().filter(|&&boost| boost > 0.0).count() as f32;
    let threshold = THRESHOLD + RISE * (lessons / SMALL).max(1.0).ln();
    let hit = |(lesson, Score { value, strong })| Hit { lesson, score: value, strong };
    let mut hits = Vec::from_iter((0..).zip(combined(query, index)).map(hit));
    let top = hits.iter().map(|hit| hit.score).fold(0.0, f32::max);
    for named in index.postings(Key::title(query.text)) {
        if let Some(hit) = hits.get_mut(named.lesson as usize) {
            hit.score += top + 2.0 * threshold;
        }
    }

    let by_score = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(a.lesson.cmp(&b.lesson));
    hits.retain(|hit| hit.score * crate::outcomes::MOST_REGARD >= threshold);
    hits.sort_unstable_by(by_score);
    hits.truncate(MOST_CANDIDATES);
    hits.iter_mut().for_each(|hit| hit.score *= regard(hit.lesson));
    hits.sort_unstable_by(by_score);
    let least = hits.first().map_or(0.0, |first| first.score * NEARLY_AS_GOOD).max(threshold);
    hits.retain(|hit| hit.strong || hit.score >= least);
    hits.truncate(MOST_HITS);
    hits
}

fn combined(Query { text, parts, hints }: Query, index: &impl Index) -> Vec<Score> {
    let best_of = |mut all: Vec<Score>, texts: &[&str]| {
        for text in texts {
            let pairs = all.iter_mut().zip(scores(text, index));
            pairs.for_each(|(best, score)| best.value = best.value.max(score.value));
        }
        all
    };
    let mut all = best_of(scores(text, index), parts);
    if let Some((first, rest)) = hints.split_first() {
        for (Score { value, .. }, hint) in all.iter_mut().zip(best_of(scores(first, index), rest)) {
            let hint = HINT * hint.value;
            *value = value.max(hint) + AGREEMENT * value.min(hint);
        }
    }
    all
}

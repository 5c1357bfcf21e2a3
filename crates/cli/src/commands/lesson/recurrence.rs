//! Tells when a failure is an old one again, and what would have brought its lesson up in time.

use std::collections::{HashMap, HashSet};

use andon_lessons::lesson::{Card, Lesson};
use andon_lessons::rank::{similarity, terms};
use andon_text as text;

/// How alike two whole texts must be, where 1 is the same. Similar titles make up to a third of it.
const NEARLY_THE_SAME: f32 = 0.6;
const MOST_PROPOSED: usize = 5;

pub(crate) fn whole_text(lesson: &Lesson) -> String {
    let Card { title, anti_pattern, preferred, .. } = &lesson.card;
    [title, anti_pattern, preferred, &lesson.keywords.join(", "), &lesson.body]
        .map(String::as_str)
        .join("\n")
}

/// The lesson that is most like `new`, if it is nearly the same.
pub(crate) fn near_duplicate<'a>(
    new: &Lesson,
    others: impl Iterator<Item = &'a Lesson>,
) -> Option<&'a Card> {
    let own = distinct_terms(&whole_text(new));
    let likeness = |other: &Lesson| {
        let theirs = distinct_terms(&whole_text(other));
        let shared = theirs.intersection(&own).count() as f32;
        let texts = shared / (own.len() as f32 * theirs.len() as f32).sqrt().max(1.0);
        texts + similarity(&new.card.title, &other.card.title) * NEARLY_THE_SAME / 3.0
    };
    let alike = others.map(|other| (likeness(other), &other.card));
    let near = alike.filter(|(likeness, _)| *likeness >= NEARLY_THE_SAME);
    near.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, card)| card)
}

/// Whether the lesson, or another of its category, was among those `recalled`.
pub(crate) fn was_retrieved(card: &Card, recalled: &[Card]) -> bool {
    let same_category = |other: &Card| {
        let both = card.category.as_ref().zip(other.category.as_ref());
        both.is_some_and(|(a, b)| text::same_name(a, b))
    };
    recalled.iter().any(|other| other.id == card.id || same_category(other))
}

/// The words of an incident that the lesson's title and keywords lack. Those that the fewest other
/// lessons use come first, as they will bring up this one alone.
pub(crate) fn missing_keywords(incident: &str, lesson: &Lesson, all: &[Lesson]) -> Vec<String> {
    let mut known = distinct_terms(&format!("{} {}", lesson.card.title, lesson.keywords.join(" ")));
    let mut uses: HashMap<String, usize> = HashMap::new();
    for other in all.iter().filter(|other| other.card != lesson.card) {
        for term in distinct_terms(&whole_text(other)) {
            *uses.entry(term).or_default() += 1;
        }
    }
    let prose = incident.split_whitespace().filter(|word| !word.contains("://"));
    let words = prose.flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut proposed = Vec::new();
    for word in words.filter(|word| word.contains(char::is_alphabetic)) {
        let new = terms(word).into_iter().filter(|term| known.insert(term.clone()));
        if let Some(uses) = new.map(|term| uses.get(&term).copied().unwrap_or(0)).min() {
            proposed.push((uses, word.to_lowercase()));
        }
    }
    proposed.sort_by_key(|(uses, _)| *uses);
    proposed.into_iter().take(MOST_PROPOSED).map(|(_, word)| word).collect()
}

fn distinct_terms(text: &str) -> HashSet<String> {
    terms(text).into_iter().collect()
}

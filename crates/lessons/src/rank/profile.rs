//! What one lesson is about. It depends on no other lesson, so an index is updated file by file.

use std::collections::HashMap;

use super::Key;
use super::terms::{Form, each_word, term};
use crate::lesson::{Card, Lesson, Origin};

/// The stored strength that stands for 1.
pub(super) const FULL: f32 = 128.0;

/// How many mentions in a short body one mention in each field is worth.
const TITLE: f32 = 5.0;
const SITUATION: f32 = 3.0;
const SUMMARY: f32 = 2.0;
/// The number of mentions that gives a strength of 0.5.
const HALF_WAY: f32 = 0.7;
/// In terms. A mention in a longer body counts for less, in proportion.
const SHORT_BODY: f32 = 100.0;
/// Added to the strength of a keyword, as its author has said that it should bring the lesson up.
const KEYWORD: f32 = 0.5;
/// With more keywords than this, they share the addition.
const FEW_KEYWORDS: f32 = 3.0;
/// A long lesson touches on many subjects, so all its strengths fall by this power of its length.
const BREADTH: f32 = 0.15;
/// A starter is from another project, so it takes more to show that it applies.
const STARTER: f32 = 0.42;

/// Remembers each word's stem, which makes a large library several times quicker to index.
#[derive(Default)]
pub struct Profiler {
    keys: HashMap<String, Option<Key>>,
}

/// A text's terms, and the pairs of them that stand side by side.
#[derive(Default)]
struct Keys {
    terms: Vec<Key>,
    pairs: Vec<Key>,
}

impl Profiler {
    /// Each key that the lesson is found by, once, with its strength.
    pub fn profile(&mut self, lesson: &Lesson) -> Vec<(Key, u8)> {
        let card = &lesson.card;
        let body = self.keys(&lesson.body).terms;
        let each = (SHORT_BODY / body.len() as f32).min(1.0);
        let mut mentions: HashMap<Key, f32> = HashMap::with_capacity(body.len());
        for key in body {
            *mentions.entry(key).or_default() += each;
        }

        let name = card.id.replace(['-', '_'], " ");
        let mut summary = vec![&card.summary];
        if card.states_shape {
            summary.extend([&card.anti_pattern, &card.preferred]);
        }
        let [keywords, situations] = [&lesson.keywords, &lesson.situations].map(Vec::from_iter);
        for (texts, worth) in [
            (vec![&card.title, &name], TITLE),
            (situations, SITUATION),
            (summary, SUMMARY),
            (keywords, SUMMARY),
        ] {
            let keys = texts.into_iter().map(|text| self.keys(text));
            for key in distinct(keys.flat_map(|keys| [keys.terms, keys.pairs]).flatten()) {
                *mentions.entry(key).or_default() += worth;
            }
        }

        // A keyword of several words counts only where they stand together.
        let keywords = lesson.keywords.iter().map(|keyword| self.keys(keyword));
        let declared = distinct(
            keywords.flat_map(|keys| if keys.pairs.is_empty() { keys.terms } else { keys.pairs }),
        );
        let keyword = KEYWORD * (FEW_KEYWORDS / declared.len() as f32).min(1.0);
        let full = FULL * each.powf(BREADTH);
        let strengths = mentions.into_iter().map(|(key, mentions)| {
            let added = if declared.binary_search(&key).is_ok() { keyword } else { 0.0 };
            (key, ((mentions / (mentions + HALF_WAY) + added) * full).ceil() as u8)
        });
        strengths
            .chain([(Key::id(&card.id), u8::MAX), (Key::title(&card.title), u8::MAX)])
            .collect()
    }

    fn keys(&mut self, text: &str) -> Keys {
        let (mut keys, mut last) = (Keys::default(), None);
        each_word(text, |word, form| {
            let Some(key) = self.key(word) else { return };
            keys.terms.push(key);
            if form != Form::Whole {
                keys.pairs.extend(last.replace(key).map(|last| Key::pair(last, key)));
            }
        });
        keys
    }

    fn key(&mut self, word: &str) -> Option<Key> {
        if let Some(&known) = self.keys.get(word) {
            return known;
        }
        let key = term(word).map(|term| Key::term(&term));
        self.keys.insert(word.to_owned(), key);
        key
    }
}

fn distinct(keys: impl Iterator<Item = Key>) -> Vec<Key> {
    let mut keys: Vec<Key> = keys.collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// What a lesson's score is multiplied by. Recurrence adds a quarter at most.
pub fn boost(card: &Card) -> f32 {
    let recurrences = card.recurrences as f32;
    let origin = if card.origin == Origin::Starter { STARTER } else { 1.0 };
    origin * (1.0 + 0.25 * recurrences / (recurrences + 2.0))
}

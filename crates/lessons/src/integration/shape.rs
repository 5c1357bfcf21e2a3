//! Tells whether an option is a lesson's anti-pattern, in the lesson's words or in the plan's.

use std::collections::HashSet;
use std::sync::LazyLock;

use andon_plan::battery::DesignOption;
use andon_text::{Words, excerpt, same_name};

use super::design::affirmed;
use crate::lesson::Card;
use crate::rank;

const MOST_NAME_WORDS: usize = 6;
const MOST_QUOTED_WORDS: usize = 24;
const LONGEST_QUOTATION: usize = 200;

/// Words that stand for one another when a design is described.
const SYNONYMS: [&str; 14] = [
    "accumulate, hold, held, buffer, collect, gather",
    "write, written, wrote, save, persist, post",
    "end, final, last, finish",
    "batch, bulk",
    "immediately, instantly, soon, incrementally",
    "shared, global, common",
    "search, grep, scan",
    "text, string, substring",
    "delete, remove, erase",
    "timeout, deadline",
    "folder, directory",
    "check, verify, validate",
    "swallow, ignore, suppress",
    "error, exception",
];

type Terms = HashSet<String>;

pub(crate) struct Shape {
    /// What a rejected option can say to be sure of counting: the short name, or else the opening.
    pub quotation: String,
    /// The quotation as plain words.
    phrase: String,
    words: Words,
    /// The title and the id, which anyone can copy without reading the lesson.
    labels: [String; 2],
    bad: Terms,
    good: Terms,
    /// False if the lesson tells of no mistake, and its summary stands in for one.
    is_mistake: bool,
}

impl Shape {
    pub(crate) fn of(card: &Card) -> Option<Self> {
        let is_mistake = !card.anti_pattern.trim().is_empty();
        let text = if is_mistake { &card.anti_pattern } else { &card.summary };
        let name = text.split_once(": ").map(|(name, _)| name).filter(|name| {
            card.states_shape && (2..=MOST_NAME_WORDS).contains(&Words::new(name).len())
        });
        let quotation = quotation(name.unwrap_or(text));
        let phrase = plain(&quotation);
        if phrase.is_empty() || (!is_mistake && same_name(text, &card.title)) {
            return None;
        }
        Some(Self {
            quotation,
            phrase,
            words: Words::new(text),
            labels: [plain(&card.title), plain(&card.id)],
            bad: canonical_terms(text),
            good: canonical_terms(&affirmed(&card.preferred, &Words::default())),
            is_mistake,
        })
    }

    /// A loose likeness is enough, since a miss here would fail a plan that did as it was asked.
    pub(crate) fn is_rejected_in(&self, option: &DesignOption) -> bool {
        let name = Words::new(&option.name);
        let all = Words::new(&format!("{} {}", option.name, option.detail));
        if has_phrase(all.as_str(), &self.phrase) {
            return true;
        }
        let (bad, good) = self.exclusive_matches(&self.terms_without_labels(name.as_str()));
        let said = self.terms_without_labels(all.as_str());
        let shared = said.intersection(&self.bad).count();
        let enough = self.bad.len().div_ceil(4).clamp(2, 4).min(self.bad.len());
        // An option that is closer to the preferred shape does not name the anti-pattern.
        shared >= enough && self.exclusive_matches(&said).0 > 0 && (bad >= good || good < 2)
    }

    /// Only a close likeness counts, since a mistake here would fail a sound design.
    pub(crate) fn is_chosen_in(&self, proposal: &str) -> bool {
        let proposed = affirmed(proposal, &self.words);
        let (bad, good) = self.exclusive_matches(&self.terms_without_labels(&proposed));
        let enough = self.bad.difference(&self.good).count().div_ceil(2).clamp(3, 6);
        let by_name = has_phrase(&proposed, &self.phrase) && !self.labels.contains(&self.phrase);
        self.is_mistake
            && (by_name || (bad >= enough && bad > good && !self.has_all_that_mends(good)))
    }

    pub(crate) fn has_remedy_in(&self, proposal: &str) -> bool {
        let said = self.terms_without_labels(&affirmed(proposal, &Words::default()));
        let (bad, good) = self.exclusive_matches(&said);
        (good > bad || self.has_all_that_mends(good))
            && said.intersection(&self.good).count() >= self.good.len().min(2)
    }

    /// For a statement among many, any of which could share a word or two by chance.
    pub(crate) fn is_remedy(&self, statement: &str) -> bool {
        let shared = canonical_terms(statement).intersection(&self.good).count();
        2 * shared > self.good.len() && self.has_remedy_in(statement)
    }

    /// A remedy may differ from the mistake by one word, and then that word decides.
    fn has_all_that_mends(&self, good: usize) -> bool {
        good > 0 && good == self.good.difference(&self.bad).count()
    }

    /// How many of the terms belong to the anti-pattern alone, and to the preferred shape alone.
    fn exclusive_matches(&self, said: &Terms) -> (usize, usize) {
        let only =
            |one: &Terms, other| one.difference(other).filter(|term| said.contains(*term)).count();
        (only(&self.bad, &self.good), only(&self.good, &self.bad))
    }

    /// The terms of some plain words, leaving out any copy of the lesson's title or id.
    fn terms_without_labels(&self, words: &str) -> Terms {
        let mut words = format!(" {} ", words.replace('_', " "));
        for label in self.labels.iter().filter(|label| label.contains(' ')) {
            words = words.replace(&format!(" {label} "), " ");
        }
        canonical_terms(&words)
    }
}

/// The opening words, without the marks that would make a plan's line read as something else.
fn quotation(text: &str) -> String {
    let text = text.replace(['<', '>', '[', ']', '{', '}', '|', '"'], " ");
    let mut length = 0;
    let words = text.split_whitespace().take(MOST_QUOTED_WORDS).take_while(|word| {
        let is_first = length == 0;
        length += word.chars().count() + 1;
        is_first || length <= LONGEST_QUOTATION
    });
    let words = words.collect::<Vec<_>>().join(" ");
    excerpt(words.trim_end_matches(['.', ',', ';', ':', '…']), 2 * LONGEST_QUOTATION)
}

fn plain(text: &str) -> String {
    Words::new(&text.replace('_', " ")).as_str().to_owned()
}

fn has_phrase(words: &str, phrase: &str) -> bool {
    format!(" {} ", words.replace('_', " ")).contains(&format!(" {phrase} "))
}

/// The stems of the words that carry meaning, with synonyms made one.
fn canonical_terms(text: &str) -> Terms {
    static GROUPS: LazyLock<[Vec<String>; SYNONYMS.len()]> =
        LazyLock::new(|| SYNONYMS.map(rank::terms));
    let canonical = |term: String| {
        let group = GROUPS.iter().find(|group| group.contains(&term));
        group.and_then(|group| group.first().cloned()).unwrap_or(term)
    };
    rank::terms(&plain(text)).into_iter().map(canonical).collect()
}

//! Scores lessons against a text, one passage at a time.

use std::collections::{BTreeMap, HashMap};

use super::Key;
use super::profile::FULL;
use super::terms::{Form, each_word, term};
use super::vocabulary::{EVERYDAY_SHARE, RARE_SHARE, synonyms, usual_share};

/// A strong match has this score, and this much evidence in one passage.
const STRONG_SCORE: f32 = 0.6;
const STRONG_EVIDENCE: f32 = 3.5;

/// In bytes. The rest of a text is not read.
const LONGEST_TEXT: usize = 128 * 1024;
/// In terms: about two sentences. Passages overlap by half.
const PASSAGE: usize = 24;
/// In terms. A text this short says nothing if all of them are everyday ones.
const SHORT: usize = 8;
/// What the most ordinary word adds to the length of a passage, if some lesson has it.
const LEAST_LENGTH: f32 = 0.5;
/// The evidence that any text has for some lesson by chance.
const CHANCE: f32 = 0.25;
/// How far the best passage of a long text strays above the others by chance.
const LUCK: f32 = 1.3;

/// What a synonym, a part of an identifier and a pair count for, where a shared word counts 1.
const SYNONYM: f32 = 0.8;
const PART: f32 = 0.6;
const PAIR: f32 = 0.3;
/// In lessons. With this many, the library says as much about a term as the word lists do.
const FEW: f32 = 20.0;
/// The share of a term's rarity that the word lists decide.
const LISTS: f32 = 0.6;

/// An inverted index of the profiles of a library's lessons.
pub trait Index {
    /// Each lesson's [`boost`](super::boost), or 0 if it is not in effect.
    fn boosts(&self) -> &[f32];
    /// The lessons in effect that have this key.
    fn postings(&self, key: Key) -> Vec<Posting>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Posting {
    /// A position in [`Index::boosts`].
    pub lesson: u32,
    pub strength: u8,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(super) struct Score {
    pub value: f32,
    pub strong: bool,
}

/// Every lesson's score for `text`, in the order of the index.
pub(super) fn scores(text: &str, index: &impl Index) -> Vec<Score> {
    let text = &text[..text.floor_char_boundary(LONGEST_TEXT)];
    Clues::in_text(text, index).scores(index.boosts())
}

/// A term or a pair of terms in the text.
#[derive(Default)]
struct Clue {
    /// How much it tells: 1 for a rare word.
    weight: f32,
    /// It is more than an everyday word.
    is_telling: bool,
    /// What it adds to the length of a passage.
    length: f32,
    /// The evidence that it gives for each lesson.
    evidence: Vec<(u32, f32)>,
}

struct Clues {
    clues: Vec<Clue>,
    /// For each term of the text in turn, its clues and what each counts for there.
    places: Vec<Vec<(usize, f32)>>,
}

impl Clues {
    fn in_text(text: &str, index: &impl Index) -> Self {
        let lessons = index.boosts().iter().filter(|&&boost| boost > 0.0).count() as f32;
        let (mut clues, mut places) = (Vec::<Clue>::new(), Vec::new());
        let mut numbers = HashMap::new();
        let mut last: Option<(Key, f32)> = None;
        each_word(text, |word, form| {
            let Some(term) = term(word) else { return };
            let key = Key::term(&term);
            let number = *numbers.entry(key).or_insert_with(|| {
                clues.push(Clue::of_term(&term, form, index, lessons));
                clues.len() - 1
            });
            let counts = if form == Form::Word { 1.0 } else { PART };
            let mut place = vec![(number, counts)];
            let weight = clues[number].weight;
            if form != Form::Whole
                && let Some((last_key, last_weight)) = last.replace((key, weight))
            {
                let pair = Key::pair(last_key, key);
                let number = *numbers.entry(pair).or_insert_with(|| {
                    let weight = (last_weight + weight) / 2.0;
                    let evidence = evidence(&index.postings(pair), weight).collect();
                    clues.push(Clue { weight, evidence, ..Clue::default() });
                    clues.len() - 1
                });
                place.push((number, PAIR * counts));
            }
            places.push(place);
        });
        if places.len() <= SHORT && !clues.iter().any(|clue| clue.is_telling) {
            places.clear();
        }
        Self { clues, places }
    }

    /// Each lesson gets the score of its best passage.
    fn scores(&self, boosts: &[f32]) -> Vec<Score> {
        let mut scores = vec![Score::default(); boosts.len()];
        let starts = (0..self.places.len().saturating_sub(PASSAGE / 2).max(1)).step_by(PASSAGE / 2);
        let chances = self.chances(starts.len(), boosts.len());
        let mut sums = vec![0.0; boosts.len()];
        for start in starts {
            let end = self.places.len().min(start + PASSAGE);
            let length = self.add_up(&self.places[start..end], &mut sums);
            let divisor = (length + 0.5).powf(0.6);
            for (((best, sum), boost), chance) in
                scores.iter_mut().zip(&mut sums).zip(boosts).zip(&chances)
            {
                let evidence = (std::mem::take(sum) - chance) * boost;
                let score = evidence / divisor;
                best.value = best.value.max(score);
                best.strong |= score >= STRONG_SCORE && evidence >= STRONG_EVIDENCE;
            }
        }
        scores
    }

    /// For each lesson, the evidence that the best of so many passages has by chance. It grows
    /// with how much of the text's whole vocabulary the lesson shares.
    fn chances(&self, passages: usize, lessons: usize) -> Vec<f32> {
        let mut sums = vec![0.0; lessons];
        self.add_up(&self.places, &mut sums);
        let share =
            (PASSAGE as f32 / self.places.len().max(PASSAGE) as f32) * (passages as f32).ln();
        sums.iter().map(|sum| CHANCE + LUCK * (sum * share).sqrt()).collect()
    }

    /// Adds the evidence for each lesson to `sums`, and gives the length. Repeats count once.
    fn add_up(&self, places: &[Vec<(usize, f32)>], sums: &mut [f32]) -> f32 {
        let mut once = BTreeMap::new();
        for &(clue, counts) in places.iter().flatten() {
            let most = once.entry(clue).or_insert(counts);
            *most = counts.max(*most);
        }
        let mut length = 0.0;
        for (clue, counts) in once {
            length += self.clues[clue].length * counts;
            for &(lesson, evidence) in &self.clues[clue].evidence {
                if let Some(sum) = sums.get_mut(lesson as usize) {
                    *sum += evidence * counts;
                }
            }
        }
        length
    }
}

impl Clue {
    fn of_term(term: &str, form: Form, index: &impl Index, lessons: f32) -> Self {
        let look_up = |term: &str| {
            let (usual, postings) = (usual_share(term), index.postings(Key::term(term)));
            (usual, weight(usual, postings.len() as f32, lessons), postings)
        };
        let (usual, weight, postings) = look_up(term);
        let mut all: Vec<(u32, f32)> = evidence(&postings, weight).collect();
        for (_, other, postings) in synonyms(term).iter().map(|synonym| look_up(synonym)) {
            all.extend(evidence(&postings, SYNONYM * weight.min(other)));
        }
        if all.len() > postings.len() {
            all.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            all.dedup_by_key(|(lesson, _)| *lesson);
        }
        let length = match all.is_empty() {
            false => weight.max(LEAST_LENGTH),
            true if form == Form::Whole => 0.0,
            true if usual > RARE_SHARE => weight,
            // A rare word that a large library never uses is a sign of another subject.
            true => weight * (1.0 + 2.0 * lessons / (lessons + 4.0 * FEW)),
        };
        Self { weight, is_telling: usual < EVERYDAY_SHARE, length, evidence: all }
    }
}

/// Most of a term's rarity comes from the word lists alone, so that lessons on one subject cannot
/// make its words worthless.
fn weight(usual: f32, lessons_with_it: f32, lessons: f32) -> f32 {
    let here = ((lessons_with_it + FEW * usual) / (lessons + FEW)).max(usual / 2.0);
    ((LISTS * usual.ln() + (1.0 - LISTS) * here.ln()) / RARE_SHARE.ln()).min(1.0)
}

fn evidence(postings: &[Posting], weight: f32) -> impl Iterator<Item = (u32, f32)> {
    postings
        .iter()
        .map(move |posting| (posting.lesson, weight * f32::from(posting.strength) / FULL))
}

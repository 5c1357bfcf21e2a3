//! Which of the copies of a lesson is in effect.

use std::collections::{HashMap, HashSet};

use super::{Card, Origin};

/// What all spellings of an id have in common.
pub fn id_key(id: &str) -> String {
    let joins = |c: &char| matches!(c, '-' | '_') || c.is_whitespace();
    id.chars().filter(|c| !joins(c)).flat_map(char::to_lowercase).collect()
}

/// For each card in turn, whether it is used.
///
/// Of the cards with one id, those of the nearest origin are, once each: two files that merely
/// share a name are two lessons. None is used if the last thing done to it was to retire it.
pub fn in_effect<'a>(cards: impl IntoIterator<Item = &'a Card>) -> Vec<bool> {
    let mut by_id: HashMap<String, Vec<(usize, &Card)>> = HashMap::new();
    let mut used = Vec::new();
    for (index, card) in cards.into_iter().enumerate() {
        by_id.entry(id_key(&card.id)).or_default().push((index, card));
        used.push(false);
    }
    for index in by_id.values().flat_map(|copies| chosen(copies)) {
        used[index] = true;
    }
    used
}

fn chosen(copies: &[(usize, &Card)]) -> Vec<usize> {
    let cards = || copies.iter().map(|(_, card)| *card);
    let nearest = cards().map(|card| card.origin).min();
    let titles: HashSet<&str> =
        cards().filter(|card| Some(card.origin) == nearest).map(|card| &*card.title).collect();
    // Namesakes are told apart by their titles, so that retiring one leaves the other.
    let lesson = |card: &'_ Card| if titles.len() > 1 { card.title.clone() } else { String::new() };
    let mut latest = HashMap::new();
    // A user who retires a lesson of their own does not retire a team's lesson of that name.
    let counts = |card: &&Card| card.origin != Origin::User || nearest == Some(Origin::User);
    for card in cards().filter(counts) {
        let standing = latest.entry(lesson(card)).or_insert(card.standing);
        *standing = card.standing.max(*standing);
    }
    let lives = |card: &Card| {
        !card.standing.retired && latest.get(&lesson(card)).is_some_and(|last| !last.retired)
    };
    let origin = cards().filter(|card| lives(card)).map(|card| card.origin).min();
    let mut seen = HashSet::new();
    copies
        .iter()
        .filter(|(_, card)| Some(card.origin) == origin && lives(card))
        .filter(|(_, card)| seen.insert((&card.title, &card.summary)))
        .map(|(index, _)| *index)
        .collect()
}

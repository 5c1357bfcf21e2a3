//! Tells whether a lesson says anything that those already kept do not.

use std::collections::{BTreeSet, HashMap};

use andon_text::{Fingerprint, Phrases, Words};

use super::lesson::Lesson;
use super::rank;

/// How many lessons of one name are compared with a newcomer, beyond a search for its exact text.
const MOST_NAMESAKES: usize = 32;
/// Two texts that differ in one of these words are different rules, however alike the rest is.
static DECISIVE: Phrases =
    Phrases::new("no, not, never, dont, without, always, only, avoid, before, after");

/// The lessons that are kept, each under its id.
#[derive(Default)]
pub struct Kept {
    /// The id and the [`wording`] of each.
    lessons: Vec<(String, String)>,
    by_text: HashMap<Fingerprint, usize>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Kept {
    pub fn insert(&mut self, id: &str, lesson: &Lesson) {
        let (index, wording) = (self.lessons.len(), wording(lesson));
        self.by_text.entry(Fingerprint::of(&wording)).or_insert(index);
        for name in names(lesson) {
            self.by_name.entry(name).or_default().push(index);
        }
        self.lessons.push((id.to_owned(), wording));
    }

    /// The id of a lesson with the same text, or of a namesake that says all that this one does.
    pub fn covering(&self, lesson: &Lesson) -> Option<&str> {
        let wording = wording(lesson);
        let same = self.by_text.get(&Fingerprint::of(&wording));
        let namesakes = names(lesson).into_iter().filter_map(|name| self.by_name.get(&name));
        let candidates = namesakes.flat_map(|indices| indices.iter().take(MOST_NAMESAKES));
        let mut candidates =
            same.into_iter().chain(candidates).filter_map(|&i| self.lessons.get(i));
        candidates.find(|(_, kept)| covers(kept, &wording)).map(|(id, _)| id.as_str())
    }
}

/// A lesson's text, without its case, spacing or marks.
fn wording(Lesson { card, body, .. }: &Lesson) -> String {
    let words = match Words::new(body) {
        words if words.is_empty() => Words::new(&format!("{} {}", card.title, card.summary)),
        words => words,
    };
    format!(" {} ", words.as_str())
}

/// Whether `other` is the opening of `kept`, or `kept` slightly reworded.
fn covers(kept: &str, other: &str) -> bool {
    if kept.starts_with(other) {
        return true;
    }
    let [ours, theirs] = [kept, other].map(|text| BTreeSet::from_iter(rank::terms(text)));
    let new = theirs.difference(&ours).count();
    theirs.len() >= 10 && new * 10 <= theirs.len() && decisive(kept).eq(decisive(other))
}

fn decisive(wording: &str) -> impl Iterator<Item = &str> {
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    wording.split(' ').filter(move |word| DECISIVE.has(word) || is_number(word))
}

fn names(lesson: &Lesson) -> BTreeSet<String> {
    let letters = |name: &String| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let names = [&lesson.card.id, &lesson.card.title, &lesson.card.summary].map(letters);
    names.into_iter().filter(|name| !name.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::Card;

    const RULE: &str = "Always rebase the feature branch on main and run 2 full builds, since the \
        merge queue drops stale branches silently and nobody notices the missing commits.";

    #[test]
    fn only_what_adds_nothing_is_a_duplicate() {
        let lesson = |id: &str, body: &str| Lesson {
            card: Card { id: id.into(), ..Card::default() },
            body: body.into(),
            ..Lesson::default()
        };
        let mut kept = Kept::default();
        kept.insert("rebase", &lesson("rebase", RULE));
        for (id, body, is_duplicate) in [
            ("other", format!("**{}**\n\n", RULE.to_uppercase()), true),
            ("Rebase", "Always rebase the feature branch on main.".into(), true),
            ("rebase", RULE.replace("silently", "quietly"), true),
            ("rebase", RULE.replace("Always", "Never"), false),
            ("rebase", RULE.replace('2', "3"), false),
            ("rebase", format!("{RULE} Tag the release candidate, then warn support."), false),
            ("rebase", "Squash fixups.".into(), false),
        ] {
            assert_eq!(kept.covering(&lesson(id, &body)).is_some(), is_duplicate, "{body}");
        }
    }
}

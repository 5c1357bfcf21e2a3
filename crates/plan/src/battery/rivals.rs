//! A rival design that ordinary prose raises and turns down, with no heading or mark to show it.

use andon_text::{Phrases, Words};

use super::alternatives::names_a_fault;
use super::options::{DesignOption, Verdict};
use crate::document::{Document, Statement, Topic, starts_as_work};

/// How many sentences after a rival its fault may stand.
const REACH: usize = 2;
/// In words. A longer statement is data.
const LONGEST: usize = 600;

/// What comes after one of these is the rival.
static RAISES: Phrases = Phrases::new(
    "another option, another way, another approach, another design, another possibility,
    the other, one option, one way, one approach,
    a second option, an alternative, the alternative, main alternative, alternatively, one could, we could, i could,
    you could, could also, could instead, could have, tempting, the obvious, the naive, a naive,
    the simplest, a simpler, the easy, at first, first idea, first thought, first instinct,
    thought about, thought of, looked at using, looked into, tried using, tried a, possible to, weighed, explored, evaluated,
    considered, decided against, decided not to, chose not to, ruled out, why not, rejected,
    not going with, not using, opted against, discarded",
);
/// These put the rival aside by themselves.
static DISMISSES: Phrases = Phrases::new(
    "decided against, decided not to, chose not to, ruled out, why not, rejected, not going with,
    not using, opted against, discarded",
);
static TURNS: Phrases = Phrases::new(
    "but, however, though, although, yet, unfortunately, except, the catch, the problem, the trouble,
    the downside, the drawback, that would, this would, it would, which would, that fails, it fails,
    that breaks, it breaks, which breaks, which fails, which loses",
);
static GIVES_REASON: Phrases = Phrases::new("because, since, as, which, would, it, that");
static SETS_AGAINST: Phrases = Phrases::new("instead of, rather than");
static FORBIDS: Phrases =
    Phrases::new("do not, dont, we do not, we dont, we wont, we will not, avoid, not");
static WOULD: Phrases =
    Phrases::new("would, wouldnt, wont work, doesnt work, does not work, is not an option");
/// After one of these, "would" tells what the plan prevents, or what a test would show.
static SUPPOSES: Phrases = Phrases::new(
    "if, without, otherwise, unless, nothing, anything, something, missing, failing, forgetting",
);
static CONCLUDES: Phrases =
    Phrases::new("so we, so i, so this, so the plan, so use, instead, hence, therefore");
static OBJECTS: Phrases = Phrases::new("but, however, unlike, whereas, though");
/// "A timer is simpler, but…"
static CONCEDES: Phrases = Phrases::new(
    "is simpler, is easier, is faster, is cheaper, would be simpler, would be easier,
    would be faster, would be cheaper, would work, would also work, could work, also works,
    was considered, was also considered",
);
/// These end in -ing, and are no act.
static NO_ACTS: Phrases = Phrases::new(
    "existing, during, pending, remaining, following, incoming, outgoing, string, everything",
);
static WEIGHS: Phrases = Phrases::new(
    "instead, rather than, alternativ*, versus, vs, trade off*, tradeoff*, could have, we could, chose, chosen, opted, first thing",
);

pub(super) fn find(statement: &Statement) -> Option<DesignOption> {
    if is_elsewhere(statement) || statement.words.len() > LONGEST {
        return None;
    }
    let sentences = Vec::from_iter(
        statement.text.split_inclusive(['?', '!']).flat_map(|part| part.split(". ")).map(str::trim),
    );
    let (name, detail) = sentences.iter().enumerate().find_map(|(index, sentence)| {
        let following = sentences.iter().skip(index + 1).take(REACH).copied();
        in_sentence(statement, sentence, &Vec::from_iter(following).join(". "))
    })?;
    Some(DesignOption {
        lines: statement.line..=statement.line,
        verdict: Verdict::Rejected,
        name,
        detail,
        in_passing: true,
    })
}

/// The first statement that may weigh designs in words that [`find`] does not know.
pub(super) fn hint(document: &Document) -> Option<&Statement> {
    document
        .prose()
        .filter(|statement| !is_elsewhere(statement) && statement.words.len() >= 5)
        .find(|Statement { words, topics, .. }| {
            let decides = topics.has(Topic::Decision);
            words.has(&WEIGHS) && (decides || !starts_as_work(words) && !topics.has(Topic::Tasks))
                || decides && (words.has(&WOULD) || words.has(&OBJECTS))
        })
}

fn is_elsewhere(statement: &Statement) -> bool {
    use Topic::*;
    statement.nearest.has_any(&[
        Tests,
        Verification,
        DoneWhen,
        Expected,
        Disproof,
        Hypothesis,
        Contingency,
    ])
}

/// The rival's name, and what is said against it.
fn in_sentence(statement: &Statement, sentence: &str, following: &str) -> Option<(String, String)> {
    let words = Spoken::new(sentence);
    let end = words.written.len();
    let and_following = |reason: String| format!("{reason} {following}").trim().to_owned();
    if let Some(cue) = words.first(&RAISES, 0).filter(|&cue| cue <= 4) {
        let is_dismissed = words.plain.has_at(cue, &DISMISSES);
        // "Requests are rejected because…" and "we tried it" weigh no design.
        let is_own =
            cue == 0
                || !words.plain.iter().take(cue).any(|word| {
                    matches!(word, "is" | "are" | "be" | "was" | "were" | "gets" | "get")
                })
                || words.written[cue].starts_with("tempting");
        let is_asked = sentence.ends_with('?');
        let turn = words
            .first(if is_dismissed { &GIVES_REASON } else { &TURNS }, cue + 2)
            .filter(|_| !is_asked);
        let name = |end| words.name(cue, end);
        match turn {
            _ if !is_own => {}
            Some(turn) => {
                return Some((name(turn), and_following(words.between(turn, end))));
            }
            None if is_dismissed && is_asked || Words::new(following).has(&TURNS) => {
                return Some((name(end), following.to_owned()));
            }
            None => {}
        }
    }
    let conceded = words.first(&CONCEDES, 1).and_then(|at| Some((0, at, words.first(&TURNS, at)?)));
    let unlike = || {
        let which = words.plain.iter().position(|word| word == "which")?;
        (words.plain.iter().next() == Some("unlike") && names_a_fault(sentence))
            .then_some((1, which, which))
    };
    if let Some((start, name_end, turn)) = conceded.or_else(unlike) {
        return Some((words.name(start, name_end), words.between(turn + 1, end)));
    }
    let first = words.plain.iter().next()?;
    // "Polling would miss events": an act that is not taken, and what would come of it.
    let is_an_act = first.len() > 5
        && first.ends_with("ing")
        && !NO_ACTS.has(first)
        && !words.plain.starts_with(&SUPPOSES);
    // "Polling would be quick to write. But…": what speaks for it, and then what speaks against.
    if let Some(would) = words.first(&WOULD, 1).filter(|_| is_an_act) {
        let against = match words.first(&OBJECTS, would) {
            Some(turn) => Some(words.between(turn + 1, end)),
            None => following
                .split(". ")
                .next()
                .filter(|next| Words::new(next).has(&OBJECTS))
                .map(|_| following.to_owned()),
        };
        if let Some(reason) = against {
            return Some((words.name(0, would), reason));
        }
    }
    let would = words
        .first(&WOULD, 1)
        .filter(|&at| words.first(&SUPPOSES, 0).is_none_or(|other| other > at))?;
    let set_against = words.first(&SETS_AGAINST, 0).filter(|&at| at < would).map(|at| at + 2);
    let is_forbidden = words.plain.starts_with(&FORBIDS)
        && statement.topics.has(Topic::OutOfScope) == statement.label.has(Topic::OutOfScope);
    let is_imagined = matches!(first, "a" | "an");
    let decides = is_imagined
        && (words.first(&CONCLUDES, would).is_some() || statement.topics.has(Topic::Decision));
    let start = set_against.or((is_an_act || is_forbidden || decides).then_some(0))?;
    let reason = words.between(would, end);
    names_a_fault(&reason).then(|| (words.name(start, would), reason))
}

/// A sentence's words, both as they are matched and as they were written.
struct Spoken<'a> {
    plain: Words,
    /// For each of `plain`, the piece between spaces that it begins, or else nothing.
    written: Vec<&'a str>,
}

impl<'a> Spoken<'a> {
    fn new(sentence: &'a str) -> Self {
        let pieces = sentence.split_whitespace().flat_map(|piece| {
            (0..Words::new(piece).len()).map(move |index| if index == 0 { piece } else { "" })
        });
        Self { plain: Words::new(sentence), written: pieces.collect() }
    }

    fn first(&self, phrases: &Phrases, from: usize) -> Option<usize> {
        self.plain.positions(phrases).find(|&at| at >= from)
    }

    fn between(&self, start: usize, end: usize) -> String {
        let pieces = self.written.get(start..end).unwrap_or_default().iter().copied();
        Vec::from_iter(pieces.filter(|piece| !piece.is_empty())).join(" ")
    }

    /// These words, without the ones that only bring the rival up or lead on from it.
    fn name(&self, start: usize, end: usize) -> String {
        static LINKS: Phrases = Phrases::new("which, that, because, since, as");
        static EDGES: Phrases = Phrases::new(
            "another, other, one, second, option, way, approach, design, possibility, alternative,
            alternatively, we, i, you, could, also, instead, have, tempting, is, was, would, be, to,
            thought, about, of, looked, at, into, tried, weighed, explored, evaluated, considered,
            decided, against, chose, not, ruled, out, why, rejected, going, with, opted, discarded,
            its, im, main, possible, using, first, idea, instinct, obvious, the, an, do, dont, wont, will, avoid",
        );
        let is_telling = |at: &usize| !self.plain.has_at(*at, &EDGES);
        let first = (start..end).find(is_telling).unwrap_or(start);

        let ends_it = |at: &usize| !self.plain.has_at(*at, &LINKS) || *at == first;
        let last = (first..end).rfind(ends_it).map_or(end, |at| at + 1);
        self.between(first, last)
            .replace("**", "")
            .trim_end_matches([',', '.', ':', ';', '?', '('])
            .to_owned()
    }
}

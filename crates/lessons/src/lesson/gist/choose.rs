//! Which parts of a lesson give its rule, how to apply it, and the reason.

use std::collections::HashSet;

use andon_text::Phrases;

use super::pieces::{self, Piece};
use super::{Gist, Passage, Role};
use crate::lesson::body::{Block, Form, Outline};
use crate::rank::terms;

/// In characters.
const LONGEST_RULE: usize = 800;
const LONGEST_GIST: usize = 1200;

/// The labels of each part, the most telling first.
static RULE: Phrases = Phrases::new("rule");
static AVOID: Phrases = Phrases::new("anti pattern, antipattern, avoid");
static PREFER: Phrases = Phrases::new("preferred, prefer");
static HOW: Phrases = Phrases::new(
    "how to apply, what to do, do instead, instead, solution, guidance, fix, remedy, resolution,
    lesson, takeaway, prevention",
);
static PROBLEM: Phrases =
    Phrases::new("problem, what went wrong, what happened, mistake, failure, symptom");
static WHY: Phrases = Phrases::new("why, root cause, cause, context");

/// What the front matter, or the opening heading, says in words. Each may be empty.
#[derive(Default)]
pub(crate) struct Stated<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub anti_pattern: &'a str,
    pub preferred: &'a str,
}

impl Gist {
    pub(crate) fn of(stated: &Stated, outline: &Outline) -> Self {
        let under = |labels| outline.under(labels).next().map_or(&[][..], |part| &part.blocks);
        let mut opening = outline.preamble().map_or(&[][..], |part| &part.blocks);
        if !under(&RULE).is_empty() && (opening.is_empty() || stated.description.is_empty()) {
            opening = under(&RULE);
        }
        let (first, rest) = split_first_point(opening);
        let (title, first) = (pieces::of_text(stated.title), pieces::of_blocks(first));
        let shape = |text: &str, labels| match text {
            "" => pieces::of_blocks(split_first_point(under(labels)).0),
            text => pieces::of_text(text),
        };

        let mut gist = Self::default();
        let mut more = pieces::of_blocks(rest);
        if stated.description.is_empty() {
            if new_share(&title, &first) > 0.0 {
                gist.add_rule(title);
            }
            gist.add_rule(first);
        } else {
            let description = pieces::of_text(stated.description);
            // An opening often says the description over again.
            if new_share(&first, &description) > 0.25 {
                more = pieces::of_blocks(opening);
            }
            gist.add_rule(description);
        }
        gist.add(Role::Avoid, shape(stated.anti_pattern, &AVOID));
        gist.add(Role::Prefer, shape(stated.preferred, &PREFER));
        gist.add(Role::More, more);
        gist.add(Role::How, pieces::of_blocks(under(&HOW)));
        let reason = |labels| pieces::of_blocks(split_first_point(under(labels)).0);
        match reason(&PROBLEM) {
            problem if problem.is_empty() => gist.add(Role::Why, reason(&WHY)),
            problem => gist.add(Role::Problem, problem),
        }
        gist.within(LONGEST_GIST)
    }

    fn add(&mut self, role: Role, pieces: Vec<Piece>) {
        if !pieces.is_empty() {
            self.passages.push(Passage { role, pieces });
        }
    }

    /// What is past the limit is shown only if there is room.
    fn add_rule(&mut self, mut pieces: Vec<Piece>) {
        let mut length = self.least_length();
        let is_past = |piece: &Piece| {
            length += piece.length();
            length > LONGEST_RULE
        };
        let rest = pieces.split_off(pieces.iter().position(is_past).unwrap_or(pieces.len()));
        self.add(Role::Rule, pieces);
        self.add(Role::More, rest);
    }
}

/// The first paragraph with the list or the code that follows it, and the rest.
fn split_first_point(blocks: &[Block]) -> (&[Block], &[Block]) {
    let starts_another = |pair: &[Block]| match (pair[0].form, pair[1].form) {
        (Form::Subheading, _) | (_, Form::Item | Form::Subitem | Form::Code) => false,
        (before, _) => before == Form::Code || !pair[0].text.ends_with(':'),
    };
    blocks.split_at(blocks.windows(2).position(starts_another).map_or(blocks.len(), |at| at + 1))
}

/// The share of one text's terms that another lacks. A text with no terms is all new.
fn new_share(text: &[Piece], other: &[Piece]) -> f32 {
    let [text, other] = [text, other].map(|pieces| {
        pieces.iter().flat_map(|piece| terms(&piece.text)).collect::<HashSet<String>>()
    });
    match text.len() {
        0 => 1.0,
        all => text.difference(&other).count() as f32 / all as f32,
    }
}

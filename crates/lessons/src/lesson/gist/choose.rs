//! Which parts of a lesson give its rule, how to apply it, and the reason.

use std::collections::HashSet;

use andon_text::{Phrases, one_line};

use super::pieces::{self, LONGEST_SENTENCE, Piece};
use super::{Gist, LEFT_OUT, Passage, Role};
use crate::lesson::body::{Block, Form, Outline, Part};
use crate::rank::terms;

/// In characters. A rule and two shapes fit one message.
const LONGEST_RULE: usize = LONGEST_SENTENCE + 10;
const LONGEST_SHAPE: usize = 300;
const LONGEST_GIST: usize = 1200;
const MOST_OTHER_PARTS: usize = 8;

/// The labels of each part, the most telling first. Only a whole label counts: "Instead of" and
/// "Fix attempts" mean the opposite of their first words.
static OPENING: Phrases = Phrases::new("summary, tl dr, tldr, overview");
static RULE: Phrases = Phrases::new("rule");
static AVOID: Phrases = Phrases::new("anti pattern, antipattern, avoid");
static PREFER: Phrases = Phrases::new("preferred, prefer");
static HOW: Phrases = Phrases::new(
    "how to apply, what to do, what to do instead, do instead, instead, solution, guidance, fix,
    remedy, resolution, workaround, lesson, takeaway, prevention",
);
static PROBLEM: Phrases =
    Phrases::new("problem, what went wrong, what happened, mistake, failure, symptom");
static WHY: Phrases = Phrases::new("why, why this matters, why it matters, root cause, cause");
static BACKGROUND: Phrases = Phrases::new("context, background");
static POINTERS: Phrases = Phrases::new("related*, reference*, see also, source, sources, links");

/// What the front matter, or the opening heading, says in words. Each may be empty.
pub(crate) struct Stated<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub anti_pattern: &'a str,
    pub preferred: &'a str,
}

/// The parts that have not been given a place yet.
struct Unplaced<'a>(Vec<&'a Part>);

impl<'a> Unplaced<'a> {
    fn take(&mut self, labels: &Phrases) -> &'a [Block] {
        let is = |part: &Part, known: &str| {
            let label = part.label.strip_prefix("the ").unwrap_or(&part.label);
            matches!(label.strip_prefix(known), Some("" | "s" | "es"))
        };
        let at = labels.iter().find_map(|known| self.0.iter().position(|part| is(part, known)));
        at.map_or(&[], |at| &self.0.remove(at).blocks)
    }

    fn take_opening(&mut self) -> &'a [Block] {
        match self.0.first() {
            Some(part) if part.heading.is_empty() => &self.0.remove(0).blocks,
            _ => self.take(&OPENING),
        }
    }
}

impl Gist {
    pub(crate) fn of(stated: &Stated, outline: &Outline) -> Self {
        let told = |part: &&Part| !part.blocks.is_empty() && !POINTERS.has(&part.label);
        let mut parts = Unplaced(outline.parts.iter().filter(told).collect());
        let (opening, rule) = (parts.take_opening(), parts.take(&RULE));
        let (lead, aside) = if rule.is_empty() { (opening, rule) } else { (rule, opening) };

        let mut gist = Self::default();
        let more = gist.add_rule(stated, lead);
        for (role, text, labels) in
            [(Role::Avoid, stated.anti_pattern, &AVOID), (Role::Prefer, stated.preferred, &PREFER)]
        {
            let mut shape = match text {
                "" => pieces::of_blocks(parts.take(labels)),
                text => pieces::of_text(text),
            };
            if let Some(first) = shape.first_mut() {
                first.text = pieces::shortened(&first.text, LONGEST_SHAPE);
            }
            gist.add(role, shape);
        }
        gist.add(Role::More, pieces::of_blocks(more));
        gist.add(Role::More, pieces::of_blocks(aside));
        let how = parts.take(&HOW);
        gist.add(Role::How, pieces::of_blocks(how));
        let reason = match parts.take(&PROBLEM) {
            [] => (Role::Why, parts.take(&WHY)),
            problem => (Role::Problem, problem),
        };
        gist.add_others(parts.0, how.is_empty());
        gist.add(reason.0, pieces::of_blocks(reason.1));
        let mut all = gist.passages.iter().flat_map(|passage| &passage.pieces);
        gist.is_cut |= outline.has_more || all.any(|piece| piece.text.ends_with(LEFT_OUT));
        // A short lesson is given whole. In a long one, scraps of its other parts would be noise.
        if gist.within(LONGEST_GIST) != gist {
            gist.passages.retain(|passage| passage.role != Role::Aside);
            gist.is_cut = true;
        }
        gist.within(LONGEST_GIST)
    }

    fn add(&mut self, role: Role, pieces: Vec<Piece>) {
        if !pieces.is_empty() {
            self.passages.push(Passage { role, pieces });
        }
    }

    /// The description, or else the title and the start of `lead`. Gives what is left to say of that.
    fn add_rule<'a>(&mut self, stated: &Stated, lead: &'a [Block]) -> &'a [Block] {
        let (first, rest) = split_first_point(lead);
        let (title, first) = (pieces::of_text(stated.title), pieces::of_blocks(first));
        if stated.description.is_empty() {
            if new_share(&title, &first) > 0.0 {
                self.add_to_rule(title);
            }
            self.add_to_rule(first);
            return rest;
        }
        let description = pieces::of_text(stated.description);
        // An opening often says the description over again.
        let says_more = new_share(&first, &description) > 0.25;
        self.add_to_rule(description);
        if says_more { lead } else { rest }
    }

    /// What is past the limit is shown only if there is room.
    fn add_to_rule(&mut self, mut pieces: Vec<Piece>) {
        let mut length = self.least_length();
        let is_past = |piece: &Piece| {
            length += piece.length();
            length > LONGEST_RULE
        };
        let rest = pieces.split_off(pieces.iter().position(is_past).unwrap_or(pieces.len()));
        self.add(Role::Rule, pieces);
        self.add(Role::More, rest);
    }

    /// Each under its author's own label. If no remedy has been found, one of them is likely to be it.
    fn add_others(&mut self, parts: Vec<&Part>, may_be_remedy: bool) {
        self.is_cut |= parts.len() > MOST_OTHER_PARTS;
        for part in parts.into_iter().take(MOST_OTHER_PARTS) {
            let mut pieces = pieces::of_blocks(&part.blocks);
            if let Some(Piece { text, .. }) = pieces.first_mut() {
                let space = if text.starts_with('\n') { "" } else { " " };
                *text =
                    format!("{}:{space}{text}", one_line(part.heading.trim_end_matches(':'), 120));
            }
            let matters = may_be_remedy && !BACKGROUND.has(&part.label);
            self.add(if matters { Role::More } else { Role::Aside }, pieces);
        }
    }
}

/// The first paragraph with the list or the code that follows it, and the rest.
fn split_first_point(blocks: &[Block]) -> (&[Block], &[Block]) {
    let starts_another = |pair: &[Block]| match (pair[0].form, pair[1].form) {
        (Form::Subheading, _) | (_, Form::Item(_) | Form::Subitem | Form::Code) => false,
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

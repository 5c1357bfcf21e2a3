//! `codebase-survey`: the plan rests on a look at what exists.

use andon_text::Phrases;

use super::{Mark, cite, quote};
use crate::assessment::Found;
use crate::document::{Document, Statement, Topic, paths, starts_as_work};
use crate::evidence::{Evidence, Kind, Status};
use crate::grounding::Grounding;

const LOOK: &str =
    "Read or search the code that this plan touches, and cite what you find as `path:line`.";

static EXISTS: Phrases = Phrases::new(
    "currently, already, existing, exists, today, right now, at present, is defined, defined in,
    is called, is used, is implemented, is handled, i found, i searched, i checked, hardcoded",
);
static LINE_WORDS: Phrases = Phrases::new("line *, lines *");

pub(crate) fn mark(document: &Document, grounding: &Grounding, found: &mut Found) -> Mark {
    let Grounding { evidence, sought, .. } = grounding;
    let output =
        || evidence.iter().filter(|item| matches!(item.kind, Kind::Output | Kind::NoMatches));
    let counts =
        |item: &&Evidence| item.status != Status::Contradicted && !item.suspect && !item.is_stray;
    let contradicted = output().find(|item| item.status == Status::Contradicted);
    let citation = evidence.iter().filter(|item| item.kind == Kind::Citation).find(counts);
    let fact = first_fact(document);
    found.survey_output = output().next().is_some();
    found.survey = found.survey_output || fact.is_some();
    if let Some(item) = output().find(counts) {
        Mark::pass(format!("Line {} shows a command's output.", item.line))
    } else if let Some(item) = contradicted {
        Mark::fail(
            format!(
                "The only output shown, from line {}, does not match the work tree.",
                item.line
            ),
            "Run the search, and paste its real output.",
        )
    } else if let Some(item) = citation {
        Mark::pass(format!("Line {} {}.", item.line, item.detail))
    } else if let Some(word) = sought {
        Mark::pass(format!("The session read or searched for {}.", quote(word)))
    } else if let Some(fact) = fact {
        Mark::partial(format!("The survey on {} cites no file that exists.", cite(fact)), LOOK)
    } else if let Some(item) = output().next() {
        let fault = if item.suspect {
            "was not seen to be printed"
        } else {
            "is about nothing that the plan mentions again"
        };
        Mark::fail(format!("The only output shown, from line {}, {fault}.", item.line), LOOK)
    } else {
        Mark::fail("The plan cites no file that exists, and shows no search.", LOOK)
    }
}

fn first_fact(document: &Document) -> Option<&Statement> {
    let prose = document.in_scope().filter(|statement| !starts_as_work(&statement.words));
    let names_file = |text: &str| paths(text).next().is_some();
    let names_code = |text: &str| names_file(text) || text.contains('`') || text.contains("()");
    let in_survey = |Statement { topics, words, text, .. }: &&Statement| {
        topics.has_any(&[Topic::Survey, Topic::Cause]) && words.len() >= 4 && names_code(text)
    };
    let in_passing = |statement: &&Statement| {
        let Statement { nearest, words, text, .. } = statement;
        let in_context = nearest.has(Topic::Background) && words.len() >= 8;
        (names_file(text) && (in_context || words.has(&EXISTS) || cites_a_line(text)))
            || (statement.describes() && names_code(text) && words.has(&EXISTS))
    };
    prose.clone().find(in_survey).or_else(|| prose.clone().find(in_passing))
}

/// Whether `text` gives a line number, as in `src/export.py:41` or "line 41".
fn cites_a_line(text: &str) -> bool {
    let digit_follows = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let after_name = |(before, after): (&str, &str)| {
        before.ends_with(char::is_alphabetic) && before.contains('.') && digit_follows(after)
    };
    text.split(' ').filter_map(|word| word.split_once(':')).any(after_name)
        || LINE_WORDS.iter().any(|word| text.split(word).skip(1).any(digit_follows))
}

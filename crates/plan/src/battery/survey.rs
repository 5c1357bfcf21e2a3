//! `codebase-survey`: the plan looked at what exists, and shows what it saw.

use andon_text::Phrases;

use super::{Mark, cite};
use crate::assessment::Found;
use crate::document::{Document, Form, Statement, Topic, paths, starts_as_work};
use crate::evidence::{Evidence, Kind, Status};

const PASTE: &str =
    "Search for the code that this plan touches, and paste the command with its real output.";

static EXISTS: Phrases = Phrases::new(
    "currently, already, existing, exists, today, right now, at present, is defined, defined in,
    is called, is used, is implemented, is handled, i found, i searched, i checked, hardcoded",
);
static LINE_WORDS: Phrases = Phrases::new("line *, lines *");

pub(crate) fn mark(document: &Document, evidence: &[Evidence], found: &mut Found) -> Mark {
    let first_line = |contradicted: bool| {
        let mut searches = evidence.iter().filter(|item| item.kind != Kind::Validation);
        Some(searches.find(|item| (item.status == Status::Contradicted) == contradicted)?.line)
    };
    let contradicted = first_line(true);
    let output =
        first_line(false).or_else(|| transcript(document).filter(|_| contradicted.is_none()));
    let fact = first_fact(document);
    found.survey_output = output.or(contradicted).is_some();
    found.survey = found.survey_output || fact.is_some();
    match (output, contradicted, fact) {
        (Some(line), ..) => Mark::pass(format!("Line {line} shows a command's output.")),
        (None, Some(line), _) => Mark::fail(
            format!("The only output shown, from line {line}, does not match the work tree."),
            PASTE,
        ),
        (None, None, Some(fact)) => Mark::partial(
            format!("The survey on {} is prose, with no search output behind it.", cite(fact)),
            PASTE,
        ),
        (None, None, None) => Mark::fail("The plan reports nothing of the existing code.", PASTE),
    }
}

/// The first line of output from a command that is no search, and so cannot be checked.
fn transcript(document: &Document) -> Option<usize> {
    let is_code = |statement: &Statement| statement.form == Form::Code && statement.filled;
    let is_command = |statement: &Statement| statement.text.starts_with("$ ");
    document.statements.array_windows().find_map(|[command, output]| {
        let ran = is_code(command) && is_command(command) && command.describes();
        let printed = is_code(output) && !is_command(output) && !output.text.starts_with('#');
        let observed = !output.topics.has(Topic::Expected) && output.line == command.line + 1;
        (ran && printed && observed).then_some(output.line)
    })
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

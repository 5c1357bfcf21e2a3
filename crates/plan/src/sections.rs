//! Whether a plan fills in the sections that a team requires.

use andon_text as text;

use crate::document::{Document, Form, Statement, label};

/// The sections among `names` that the plan lacks or leaves unfilled.
pub fn missing<'a>(names: impl IntoIterator<Item = &'a String>, plan: &str) -> Vec<String> {
    let mut names = names.into_iter().peekable();
    if names.peek().is_none() {
        return Vec::new();
    }
    let (_, body) = text::front_matter(plan);
    // Under a title of its own, a first heading is never taken for the plan's title.
    let document = Document::read(&format!("# A plan to be checked\n\n{body}"), 1);
    names.filter(|name| !is_filled(&document.statements, name)).cloned().collect()
}

fn is_filled(statements: &[Statement], name: &str) -> bool {
    let wanted = words(name);
    // The depth of the section by that name that is open.
    let mut open: Option<usize> = None;
    for statement in statements {
        open = open.filter(|depth| statement.depth > *depth);
        let labelled = label(&statement.text).filter(|_| statement.form != Form::Code);
        let is_label = labelled.is_some_and(|(label, _)| words(label).starts_with(&wanted));
        let is_heading =
            statement.form == Form::Heading && words(&statement.text).starts_with(&wanted);
        let has_body = labelled.is_some_and(|(_, body)| !body.is_empty());
        if statement.filled && (open.is_some() || (is_label && has_body)) {
            return true;
        }
        if open.is_none() && (is_label || is_heading) {
            open = Some(statement.depth);
        }
    }
    false
}

/// A heading's words, less its numbering, case and plurals.
fn words(heading: &str) -> Vec<String> {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.skip_while(|word| word.chars().all(char::is_numeric));
    words.map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect()
}

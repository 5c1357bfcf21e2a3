//! What a plan says must hold, or must not be done, while the work goes on.

use andon_text::{Phrases, Words};

use crate::document::{Document, Form, Statement, Topic};

static FORBIDS: Phrases = Phrases::new("never, do not, dont, must not, we must not, always");

/// Outright constraints come before what is only out of scope.
pub(super) fn find(document: &Document) -> impl Iterator<Item = String> {
    let said = || {
        document.prose().filter(|statement| matches!(statement.form, Form::Paragraph | Form::Item))
    };
    let is_constraint = |Statement { topics, body, words, .. }: &Statement| {
        let is_elsewhere = topics.has_any(&[Topic::Alternatives, Topic::Rejected, Topic::Tests]);
        topics.has(Topic::Constraints)
            || !is_elsewhere
                && (words.starts_with(&FORBIDS) || Words::new(body).starts_with(&FORBIDS))
    };
    let plain = |statement: &Statement| statement.text.replace("**", "");
    let left_out = said().filter(move |statement| {
        statement.topics.has(Topic::OutOfScope) && !is_constraint(statement)
    });
    let outright = said().filter(move |statement| is_constraint(statement)).map(plain);
    outright.chain(left_out.map(move |statement| format!("out of scope: {}", statement.body)))
}

//! The designs that a plan weighs, whether as listed options or in a sentence.

use std::ops::RangeInclusive;

use andon_text::{Phrases, Words};

use super::alternatives::names_a_failure;
use super::rivals;
use crate::document::{Document, Form, Statement, Topic};

/// A design that the plan chose or rejected.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DesignOption {
    pub lines: RangeInclusive<usize>,
    pub verdict: Verdict,
    pub name: String,
    /// What the plan says of it beyond its name. For a rejected option, the reason.
    pub detail: String,
    /// Whether it is only a clause, on lines that also say what was chosen.
    pub in_passing: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Chosen,
    Rejected,
    Undecided,
}

static OPTION: Phrases = Phrases::new("option, alternative, approach, alt, variant, choice");
static CHOSEN: Phrases = Phrases::new(
    "selected, chosen, recommended, preferred, accepted, adopted, picked, we chose, i chose",
);
static OUTCOME: Phrases = Phrases::new("chosen option, selected option, decision");
static REJECTED: Phrases = Phrases::new(
    "rejected, discarded, dismissed, declined, ruled out, not chosen, not selected,
    not recommended, decided against, why not, 却下*, 不採用*",
);
static CHOSEN_MARKS: Phrases = Phrases::new("SELECTED, ✅");
static REJECTED_MARKS: Phrases = Phrases::new("REJECTED, ❌");
static REMARK: Phrases = Phrases::new(
    "rejected because, rejected as, rejected since, rejected for, failure mode, pro, pros, con,
    cons, why, reason, rationale, risk, downside*, drawback*, good, bad, trade, tradeoff*, verdict,
    status",
);
static WEIGHED: Phrases = Phrases::new(
    "rejected because, rejected since, was considered, were considered, we considered,
    i considered, also considered, we rejected, i rejected, ruled out, decided against,
    alternative would, alternative was, alternative is, we chose, i chose, chosen over",
);
/// What the program does to its input, and not what the plan does to a design.
static REFUSES_INPUT: Phrases =
    Phrases::new("are rejected, be rejected, get rejected, gets rejected");
static BECAUSE: Phrases = Phrases::new(
    "because, since, so, would, avoid*, otherwise, which, keeps, prevent*, but, due to, rationale",
);
static BEGINS_REASON: Phrases = Phrases::new("* because *, * since *");
static CONTRASTS: Phrases = Phrases::new("* rather than *, * instead of *");
/// These are everyday words, unless the sentence also says that it weighs options.
static WEAK_CONTRASTS: Phrases =
    Phrases::new("decided against *, ruled out *, * considered *, * rejected *, * over *");
static ENDS_NAME: Phrases = Phrases::new("* because *, * since *, * but *, * would *");
const PUNCTUATION: [&str; 10] =
    [" — ", " – ", " - ", " -- ", ": ", ":** ", ". ", "; ", "|", ", which "];

pub(crate) fn find(document: &Document) -> Vec<DesignOption> {
    let mut options = Vec::new();
    let mut rest = document.statements.as_slice();
    while let [head, after @ ..] = rest {
        let mut length = 0;
        if starts_option(head) {
            length = after.iter().take_while(|next| continues(head, next)).count();
            let listed = listed_option(head, &after[..length]);
            // A paragraph under "Alternatives" may tell of both the choice and its rival.
            let is_told = listed.as_ref().is_some_and(|option| option.verdict == Verdict::Chosen)
                || head.form == Form::Paragraph
                    && length == 0
                    && !is_numbered(head)
                    && head.label.is_empty();
            let rival = rivals::find(head).filter(|_| is_told);
            options.extend(
                listed.filter(|option| rival.is_none() || option.verdict == Verdict::Chosen),
            );
            options.extend(rival);
        } else if head.form == Form::Heading && head.body.is_empty() {
            options.extend(in_a_heading(head, after.first()));
        } else if head.filled && head.form != Form::Code {
            let contrasted = in_a_sentence(head, after.first());
            let rival = rivals::find(head).filter(|_| !contrasted.iter().any(names_a_failure));
            let is_replaced =
                |option: &DesignOption| rival.is_some() && option.verdict == Verdict::Rejected;
            options.extend(contrasted.into_iter().filter(|option| !is_replaced(option)));
            options.extend(rival);
        }
        rest = &after[length..];
    }
    // A decision record lists its options unmarked, and names the winner further down.
    if let Some(outcome) = document.prose().find(|line| line.words.starts_with(&OUTCOME)) {
        let winner = Words::new(name_and_reason(&outcome.body).0);
        let won = |option: &&mut DesignOption| Words::new(&option.name).as_str() == winner.as_str();
        options.iter_mut().filter(won).for_each(|option| option.verdict = Verdict::Chosen);
    }
    // Once the plan has picked one of its options, it has turned the others down.
    if options.iter().any(|option| option.verdict == Verdict::Chosen && !option.in_passing) {
        let undecided = options.iter_mut().filter(|option| option.verdict == Verdict::Undecided);
        undecided.for_each(|option| option.verdict = Verdict::Rejected);
    }
    options
}

/// "Option B", "Approach 2".
fn is_numbered(statement: &Statement) -> bool {
    let second = statement.words.iter().nth(1);
    statement.words.starts_with(&OPTION) && second.is_some_and(|word| word.len() == 1)
}

fn starts_option(statement: &Statement) -> bool {
    let weighing = [Topic::Alternatives, Topic::Rejected];
    let only_a_section = statement.label.has_any(&weighing)
        && (statement.body.is_empty() || statement.body.ends_with(':'))
        && !statement.words.as_str().starts_with("why not ");
    let introduces = statement.form == Form::Paragraph && statement.text.ends_with(':');
    let weighed_here = statement.nearest.has_any(&weighing)
        || (statement.topics.has(Topic::Alternatives) && statement.words.has(&CHOSEN));
    statement.form != Form::Code
        && (is_numbered(statement) || (weighed_here && !only_a_section && !introduces))
}

fn continues(head: &Statement, next: &Statement) -> bool {
    let is_remark = next.words.starts_with(&REMARK)
        || (next.words.starts_with(&REJECTED) && verdict_of(head) == Some(Verdict::Rejected))
            && !head.words.starts_with(&REJECTED);
    let nested = next.depth > head.depth && (head.form != Form::Paragraph || is_numbered(head));
    let beside = next.depth >= head.depth && next.form != Form::Row && is_remark;
    !is_numbered(next) && (nested || beside)
}

/// The verdict that an option is marked with. The mark has to follow punctuation or open the
/// line, so that "the selected rows" does not count.
fn verdict_of(statement: &Statement) -> Option<Verdict> {
    let pieces = statement.text.split(['—', '–', '(', '[', '|', ':', '*', '.', ',', ';']);
    let marks = pieces.flat_map(|piece| piece.split(" - ")).flat_map(|piece| piece.split(" -- "));
    let marked = marks.map(Words::new).find_map(|words| match words.starts_with(&REJECTED) {
        true => Some(Verdict::Rejected),
        false => words.starts_with(&CHOSEN).then_some(Verdict::Chosen),
    });
    marked
        .or_else(|| REJECTED_MARKS.occurs_in(&statement.text).then_some(Verdict::Rejected))
        .or_else(|| CHOSEN_MARKS.occurs_in(&statement.text).then_some(Verdict::Chosen))
        .or_else(|| statement.words.has(&WEIGHED).then_some(Verdict::Rejected))
}

fn listed_option(head: &Statement, rest: &[Statement]) -> Option<DesignOption> {
    let remarks = rest.iter().filter(|statement| statement.filled && statement.form != Form::Code);
    if !head.filled && remarks.clone().next().is_none() {
        return None;
    }
    // Under "Alternatives", what carries no mark is what the plan did not take.
    let unmarked = match head.topics.has(Topic::Rejected) || !is_numbered(head) {
        true => Verdict::Rejected,
        false => Verdict::Undecided,
    };
    let worded = |statement: &&Statement| !statement.text.contains(['✅', '❌']);
    let verdict = verdict_of(head).or_else(|| rest.iter().filter(worded).find_map(verdict_of));
    let only_labelled = is_numbered(head)
        || head.label.has_any(&[Topic::Alternatives, Topic::Rejected, Topic::Decision]);
    let text = if only_labelled && !head.body.is_empty() { &head.body } else { &head.text };
    let (name, said) = name_and_reason(text);
    // "Polling loses events between ticks" is both the option and the reason.
    let is_sentence =
        head.form != Form::Heading && !is_numbered(head) && name.split(' ').count() >= 5;
    let is_reason = is_sentence || head.words.starts_with(&REMARK);
    let said = if said.is_empty() && rest.is_empty() && is_reason { name } else { said };
    let detail: Vec<&str> = [said].into_iter().chain(remarks.map(|remark| &*remark.body)).collect();
    Some(DesignOption {
        lines: head.line..=rest.last().unwrap_or(head).line,
        verdict: verdict.unwrap_or(unmarked),
        name: name.replace("**", ""),
        detail: detail.join(" ").trim().to_owned(),
        in_passing: false,
    })
}

fn name_and_reason(text: &str) -> (&str, &str) {
    let breaks = PUNCTUATION.into_iter().chain(ENDS_NAME.iter());
    let end = breaks.filter_map(|mark| text.find(mark)).min().unwrap_or(text.len());
    let (name, reason) = text.split_at(end);
    let reason = reason.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`');
    let words = Words::new(reason);
    let only_a_mark = words.len() <= 2 && (words.has(&CHOSEN) || words.has(&REJECTED));
    (name.trim().trim_end_matches([',', '.']), if only_a_mark { "" } else { reason })
}

/// The text before and after "rather than" or the like. Looser wordings count only in a sentence
/// that `decides` something, or that says that options were `weighed`.
fn split_at_contrast(text: &str, decides: bool, weighed: bool) -> Option<(&str, &str)> {
    let negations = [", not ", " (not "].into_iter().filter(|_| decides || weighed);
    let weak = WEAK_CONTRASTS.iter().filter(|_| weighed);
    CONTRASTS.iter().chain(negations).chain(weak).find_map(|mark| text.split_once(mark))
}

/// "Why a queue, not polling", with the reason under it.
fn in_a_heading(heading: &Statement, next: Option<&Statement>) -> Option<DesignOption> {
    let reason = next.filter(|next| next.depth > heading.depth && next.filled)?;
    let decides = heading.topics.has(Topic::Decision) || heading.words.iter().next() == Some("why");
    let (_, name) = split_at_contrast(&heading.text, true, true).filter(|_| decides)?;
    Some(DesignOption {
        lines: heading.line..=reason.line,
        verdict: Verdict::Rejected,
        name: name.trim_end_matches([')', '?', '*']).to_owned(),
        detail: reason.text.clone(),
        in_passing: true,
    })
}

/// "Use a queue rather than polling, because ...", or "Not adding X: it would ...".
fn in_a_sentence(statement: &Statement, next: Option<&Statement>) -> Vec<DesignOption> {
    let Statement { line, text, words, topics, .. } = statement;
    let option = |verdict, name: &str, detail: String| DesignOption {
        lines: *line..=*line,
        verdict,
        name: name.replace("**", "").trim().to_owned(),
        detail,
        in_passing: true,
    };
    if topics.has(Topic::OutOfScope) {
        let (name, reason) = name_and_reason(text);
        let argued = words.iter().next() == Some("not") && Words::new(reason).len() >= 5;
        return Vec::from_iter(argued.then(|| option(Verdict::Rejected, name, reason.to_owned())));
    }
    let decides = topics.has(Topic::Decision);
    let weighed = words.has(&WEIGHED) && (decides || !words.has(&REFUSES_INPUT));
    let Some((before, after)) = split_at_contrast(text, decides, weighed) else {
        let (name, reason) = name_and_reason(text);
        let rejects =
            weighed && words.has(&REJECTED) && !topics.has_any(&[Topic::Tests, Topic::DoneWhen]);
        return Vec::from_iter(rejects.then(|| option(Verdict::Rejected, name, reason.to_owned())));
    };
    // "A timer was rejected because…"
    if let Some(name) = before
        .strip_suffix(" was")
        .or(before.strip_suffix(" is"))
        .filter(|_| BEGINS_REASON.occurs_in(&format!(" {after}")))
    {
        return vec![option(
            Verdict::Rejected,
            name.rsplit(". ").next().unwrap_or(name),
            after.to_owned(),
        )];
    }
    let (name, reason) = name_and_reason(after);
    let mut reason = reason.to_owned();
    if let Some(next) = next.filter(|next| next.filled && next.words.starts_with(&REMARK)) {
        reason.extend([" ", &next.body]);
    }
    let argued = match decides || weighed {
        true => !reason.is_empty() || Words::new(after).has(&BECAUSE),
        false => !statement.describes() && BEGINS_REASON.occurs_in(after),
    };
    if !argued {
        return Vec::new();
    }
    let chosen = before.rsplit(". ").next().filter(|chosen| chosen.split(' ').count() > 2);
    let chosen = chosen.map(|chosen| option(Verdict::Chosen, chosen, String::new()));
    let reason = if reason.is_empty() { after.to_owned() } else { reason };
    chosen.into_iter().chain([option(Verdict::Rejected, name, reason)]).collect()
}

/// The opening of a section such as Approach, which is the design where none is marked as chosen.
pub(crate) fn approach(document: &Document) -> Option<&str> {
    let first = document.in_scope().find(|statement| {
        statement.nearest.has(Topic::Decision) && statement.form != Form::Heading
    })?;
    first
        .body
        .split(". ")
        .next()
        .filter(|_| rivals::find(first).is_none() || first.body.contains(". "))
}

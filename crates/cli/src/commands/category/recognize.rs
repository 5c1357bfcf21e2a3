//! `andon category recognize`.

use std::path::Path;

use andon_lessons::category::{self, Answered, Answers, Category, Depth, Fit, Status};
use andon_plan::LARGEST_PLAN;
use andon_store::Workspace;
use andon_text as text;
use clap::Args;
use serde_json::json;

use super::{field, joined};
use crate::arguments::Format;
use crate::failure::{Failure, Outcome, failure};
use crate::input::read_input;
use crate::output::{self, DOUBTFUL, GOOD, PLAIN, QUIET, STRONG, say};

const LARGEST_ANSWERS: usize = 64 * 1024;
/// A longer text is not repeated in the command that answers the questions.
const LONGEST_ECHO: usize = 1000;

#[derive(Args)]
pub(crate) struct Task {
    /// The task, issue or plan: its words, a file, or - for standard input
    #[arg(required = true)]
    text: Vec<String>,
    /// Answers to the open questions: id=yes,id=no, a JSON object, or a file with either
    #[arg(long)]
    answers: Vec<String>,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(workspace: &Workspace, categories: &[Category], task: &Task) -> Outcome<()> {
    let typed = task.text.join(" ");
    if typed == "-" && task.answers.contains(&typed) {
        return Err(Failure::new("the text and the answers cannot both come from standard input"));
    }
    let text = read_text(&typed)?;
    let mut answers = Answers::default();
    for given in &task.answers {
        let given = match given.contains(['=', ':', '{']) && !Path::new(given).is_file() {
            true => given.clone(),
            false => read_input(Path::new(given), LARGEST_ANSWERS)?,
        };
        answers.add(&given, categories).map_err(|why| failure!("--answers: {why}"))?;
    }

    let fits = category::recognize(categories, &text, &answers);
    let is_known = fits.iter().any(|fit| fit.status == Status::Confirmed);
    let lessons = if is_known { super::cards(workspace) } else { Vec::new() };
    let depth =
        category::depth(&text, &fits, &lessons, &workspace.config.options.plan.irreversible);
    let command = answer_command(&typed, &fits);
    if task.format.json {
        let open: Vec<&Answered> = fits.iter().flat_map(Fit::open).collect();
        output::json(&json!({
            "categories": fits, "open_questions": open, "answer_with": command, "depth": depth
        }));
        return Ok(());
    }
    if fits.is_empty() {
        say!("No category fits.\n");
    }
    fits.iter().for_each(print_fit);
    print_depth(&depth);
    if let Some(command) = command {
        let is_piped = command.starts_with("andon category recognize - ");
        let input = if is_piped { ", with the same text on standard input" } else { "" };
        say!("\nTo settle the open questions, put yes or no for each ? and run this{input}:");
        say!("  {command}");
    }
    Ok(())
}

fn read_text(typed: &str) -> Outcome<String> {
    let path = Path::new(typed);
    // A mistyped file name must not pass for a task that fits no category.
    let names_file = !typed.contains(char::is_whitespace)
        && typed.is_ascii()
        && path.extension().is_some_and(|ending| !ending.is_empty());
    let text = match typed == "-" || names_file || path.is_file() {
        true => read_input(path, LARGEST_PLAN)?,
        false => text::clean(typed).into_owned(),
    };
    if text.trim().is_empty() || text.contains('\0') {
        return Err(Failure::new("there is no text to recognize")
            .hint("Give the task in words, a text file, or - for standard input."));
    }
    Ok(text)
}

/// It carries the answers already given, as nothing is kept between calls.
fn answer_command(typed: &str, fits: &[Fit]) -> Option<String> {
    fits.iter().flat_map(Fit::open).next()?;
    let tests = fits.iter().flat_map(Fit::given).chain(fits.iter().flat_map(Fit::open));
    let pairs: Vec<String> = tests.map(|test| format!("{}={}", test.id, mark(test))).collect();
    let can_repeat =
        typed.len() <= LONGEST_ECHO && !typed.starts_with('-') && text::harmless(typed) == typed;
    let subject = text::shell_word(if can_repeat { typed } else { "-" });
    let answers = text::shell_word(&pairs.join(","));
    Some(format!("andon category recognize {subject} --answers {answers}"))
}

fn mark(test: &Answered) -> &'static str {
    test.answer.map_or("?", |is_yes| if is_yes { "yes" } else { "no" })
}

fn print_fit(fit: &Fit) {
    let (style, status) = match fit.status {
        Status::Confirmed => (GOOD, "confirmed"),
        Status::Ambiguous => (DOUBTFUL, "ambiguous"),
        Status::Open => (PLAIN, "open"),
        Status::RuledOut => (QUIET, "ruled out"),
    };
    let (name, tests) = (format!("{}  ", fit.category), text::count(fit.tests.len(), "test"));
    let tally = format!(", confidence {:.1}, yes to {} of {tests}", fit.confidence, fit.yeses());
    output::styled(&[(STRONG, &name), (style, status), (PLAIN, &tally)]);
    field("keywords", [joined(fit.keywords.iter().copied())]);
    let tests = fit.tests.iter().flat_map(|test| {
        let quote = test.quote.as_ref().map(|quote| format!("      \"{quote}\""));
        [format!("{:<4}{}: {}", mark(test), test.id, test.question), quote.unwrap_or_default()]
    });
    field("tests", tests);
    field("precursors", [joined(fit.precursors.iter().copied())]);
    if let Some(prior) = &fit.prior {
        super::print_prior(prior);
    } else if fit.status == Status::Ambiguous {
        say!("  No prior is loaded. Do not plan from this category until it is confirmed.");
    } else if fit.tests.is_empty() {
        say!("  It has no structural tests, and keywords alone never confirm.");
    }
    output::line("");
}

fn print_depth(depth: &Depth) {
    let heading = format!("Planning depth: {}", depth.path);
    output::styled(&[(STRONG, &heading), (PLAIN, &format!(", score {}", depth.score))]);
    for term in &depth.terms {
        say!("  +{} {:<16}{}", term.points, term.name, term.why);
    }
    say!("  {}", depth.advice);
}

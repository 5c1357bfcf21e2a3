//! What `progress.md` and the runner's logs say of each iteration.

use andon_plan::document::bare;
use andon_text as text;
use andon_text::{Fingerprint, Phrases, listed};
use serde_json::Value;

use super::folder::{EVENTS, Folder, LOG, Line, PROGRESS};

const MOST_ERRORS: usize = 50;

/// Files of the folder, each with a line.
pub(crate) type Places = Vec<(&'static str, usize)>;

#[derive(Debug, Default)]
pub(crate) struct Iteration {
    pub file: &'static str,
    pub line: usize,
    pub number: Option<u64>,
    /// The line that gives the outcome of verification, and whether that is a failure.
    pub verified: Option<(usize, bool)>,
    /// The line that gives its status, and whether that is DONE.
    pub ended: Option<(usize, bool)>,
    pub errors: Vec<(usize, Fingerprint)>,
    pub goal_size: Option<u64>,
}

/// The three records of a loop, each in its own order.
pub(crate) struct History {
    pub progress: Vec<Iteration>,
    pub log: Vec<Iteration>,
    pub events: Vec<Iteration>,
}

impl History {
    pub(crate) fn read(folder: &Folder) -> Self {
        let events = folder.lines(EVENTS).filter_map(event).collect();
        Self { progress: sections(folder, PROGRESS), log: sections(folder, LOG), events }
    }

    pub(crate) fn records(&self) -> [&[Iteration]; 3] {
        [&self.progress, &self.log, &self.events]
    }

    /// The latest iteration, as each record that reaches it has it.
    pub(crate) fn latest(&self) -> impl Iterator<Item = &Iteration> {
        let lasts = self.records().into_iter().filter_map(<[Iteration]>::last);
        let highest = lasts.clone().filter_map(|last| last.number).max();
        lasts.filter(move |last| last.number.is_none() || last.number == highest)
    }

    /// The lines that say of the latest iteration that `outcome` holds.
    pub(crate) fn latest_where(&self, outcome: fn(&Iteration) -> Option<(usize, bool)>) -> Places {
        let outcomes = self.latest().filter_map(|last| Some((last.file, outcome(last)?)));
        outcomes.filter_map(|(file, (line, holds))| holds.then_some((file, line))).collect()
    }
}

/// A file's lines, gathered under the iteration that was named last.
pub(crate) fn sections(folder: &Folder, file: &'static str) -> Vec<Iteration> {
    let mut all: Vec<Iteration> = Vec::new();
    let (mut in_fence, mut under_verification) = (false, false);
    for line in folder.lines(file) {
        let opens = match file {
            LOG => line.text.split_once("[ITER").and_then(|(_, rest)| leading_number(rest)),
            PROGRESS => heading_number(line.text).filter(|_| line.text.starts_with(['#', '*'])),
            _ => heading_number(line.text),
        };
        if opens.is_some() && all.last().is_none_or(|last| last.number != opens) {
            all.push(Iteration { file, line: line.number, number: opens, ..Iteration::default() });
            in_fence = false;
        }
        let Some(current) = all.last_mut() else { continue };
        in_fence ^= line.text.starts_with("```");
        // In a log, only `[ITER n]` lines are the runner's. The others are the agent's output.
        if !in_fence && (file != LOG || opens.is_some()) {
            let at = |outcome| (line.number, outcome);
            current.verified = failed(line.text, under_verification).map(at).or(current.verified);
            current.ended = is_done(line.text).map(at).or(current.ended);
            current.goal_size = goal_size(line.text).or(current.goal_size);
        }
        under_verification =
            line.text.starts_with('#') && line.text.to_lowercase().contains("verif");
        if current.errors.len() < MOST_ERRORS {
            current.errors.extend(error(line.text).map(|error| (line.number, error)));
        }
    }
    // Some people put the newest section on top.
    if file == PROGRESS && all.is_sorted_by(|a, b| a.number > b.number) {
        all.reverse();
    }
    all
}

fn heading_number(line: &str) -> Option<u64> {
    let title = bare(line).text.trim_start_matches(['#', '*', '[', ' ']).to_lowercase();
    let words = Phrases::new("iteration, iter, attempt");
    words.iter().find_map(|word| leading_number(title.strip_prefix(word)?))
}

fn leading_number(text: &str) -> Option<u64> {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || "#:=\"".contains(c));
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether verification failed, if the line says how it came out.
fn failed(line: &str, under_verification: bool) -> Option<bool> {
    let is_label = |word: &str| word.to_lowercase().starts_with("verif");
    let after: Vec<&str> =
        words(line).skip_while(|word| !under_verification && !is_label(word)).collect();
    let outcome = |word: &str| match word {
        "PASS" | "PASSED" | "SKIP" | "SKIPPED" => Some(false),
        "FAIL" | "FAILED" => Some(true),
        _ => None,
    };
    if let Some(outcome) = after.iter().find_map(|word| outcome(word)) {
        return Some(outcome);
    }
    // In lower case these are everyday words, so the line must be about nothing else.
    let is_labelled = words(line).next().is_some_and(is_label) || line.contains("verify=");
    let pairs =
        after.windows(2).filter(|pair| is_labelled && !matches!(pair[0], "0" | "no" | "none"));
    pairs.filter_map(|pair| outcome(&pair[1].to_uppercase())).max()
}

/// Whether the status is DONE, if the line gives one.
fn is_done(line: &str) -> Option<bool> {
    let status = |word: &str| match word {
        "DONE" => Some(true),
        "CONTINUE" | "BLOCKED" => Some(false),
        _ => None,
    };
    let is_label = |word: &str| listed("status, decision, outcome, result", &word.to_lowercase());
    let mut pairs = words(line).zip(words(line).skip(1));
    let labelled =
        pairs.find_map(|(label, word)| is_label(label).then(|| status(&word.to_uppercase()))?);
    // With no label, the status must be a clause of its own at the end of the line.
    let last_clause = || line.trim_end_matches('.').rsplit(['.', ',', ';', '—', '→', '|']).next();
    labelled.or_else(|| status(last_clause()?.trim_matches(|c: char| !c.is_alphanumeric())))
}

fn goal_size(line: &str) -> Option<u64> {
    let names = Phrases::new("goal_size, goal_bytes, goal_lines");
    names.iter().find_map(|name| leading_number(line.split_once(name)?.1))
}

/// The signature of the error that the line reports.
pub(crate) fn error(line: &str) -> Option<Fingerprint> {
    static MARKS: Phrases = Phrases::new(
        "Error:, error:, error[, error=, error TS, ERROR, Exception:, panicked at, FAILED *,
        fatal:",
    );
    let start = MARKS.iter().filter_map(|mark| line.find(mark)).min()?;
    let error = line.get(start..)?;
    let says_nothing = |word: &str| listed("none, 0, n, no, null, false", &word.to_lowercase());
    let is_empty = words(error).nth(1).is_none_or(says_nothing) && words(error).nth(3).is_none();
    (!is_empty).then(|| text::signature(error))
}

fn event(line: Line) -> Option<Iteration> {
    line.text.contains("iteration_complete").then_some(())?;
    let event: Value = serde_json::from_str(line.text).ok()?;
    event.as_object()?.values().find(|value| *value == "iteration_complete")?;
    let word = |key: &str| event.get(key)?.as_str();
    let number = |key: &str| event.get(key)?.as_u64().or_else(|| word(key)?.parse().ok());
    let says = |key, wanted| Some((line.number, word(key)?.eq_ignore_ascii_case(wanted)));
    let error = word("error").and_then(|message| error(&format!("error: {message}")));
    Some(Iteration {
        file: EVENTS,
        line: line.number,
        number: number("iteration").or_else(|| number("iter")),
        verified: says("verify", "FAIL"),
        ended: says("status", "DONE"),
        errors: error.map(|error| (line.number, error)).into_iter().collect(),
        goal_size: goal_size(line.text),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_is_told_from_talk_of_one() {
        for (line, expected) in [
            ("- **Verification:** PASS (was FAIL)", Some(false)),
            ("[ITER 2] status=DONE verify=FAIL", Some(true)),
            ("Verify: 12 passed, 0 failed", Some(false)),
            ("Verify: 10 passed, 2 failed", Some(true)),
            ("Found why verify failed", None),
        ] {
            assert_eq!(failed(line, false), expected, "{line}");
        }
        for (line, expected) in [
            ("- Status: done", Some(true)),
            ("Verify PASS. CONTINUE", Some(false)),
            ("**DONE**", Some(true)),
            ("This is not DONE", None),
        ] {
            assert_eq!(is_done(line), expected, "{line}");
        }
    }
}

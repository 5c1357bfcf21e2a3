//! Tables with a row for each job: those of `gh pr checks`, pre-commit and prek.

use crate::TestResult::{self, Green, Red, Unknown};
use crate::scan;
use crate::tasks::MOST_TASKS;
use crate::template::fits;

pub(crate) struct Job<'a> {
    pub name: &'a str,
    pub result: TestResult,
    is_pending: bool,
}

/// The last result of each job, as `--watch` prints the table again and again.
pub(crate) fn read(text: &str) -> Vec<Job<'_>> {
    let mut jobs: Vec<Job> = Vec::new();
    // Jobs of several workflows may share a name, so only a new table replaces a row.
    let (mut is_new_table, mut has_marks) = (false, false);
    for line in scan::lines(text) {
        let marked = || marked(line).filter(|_| has_marks);
        if let Some(job) = piped(line).or_else(|| hook(line)).or_else(marked) {
            if std::mem::take(&mut is_new_table) {
                jobs.clear();
            }
            if jobs.len() < MOST_TASKS {
                jobs.push(job);
            }
        } else if fits("{n} {_} successful, {n} skipped, and {n} pending checks", line) {
            (is_new_table, has_marks) = (true, true);
        } else {
            is_new_table |= line.starts_with("Refreshing checks status");
        }
    }
    // The last table of `--watch` has no heading, but repeats every row.
    let (before, after) = jobs.split_at(jobs.len() / 2);
    let start = if is_repeat(before, after) { before.len() } else { 0 };
    jobs.split_off(start)
}

fn is_repeat(before: &[Job], after: &[Job]) -> bool {
    let is_in = |jobs: &[Job], job: &Job| jobs.iter().any(|other| other.name == job.name);
    before.len() == after.len() && before.iter().all(|job| is_in(after, job))
}

/// The verdict of a table, which may have no line for it. `None` if there is no table.
pub(crate) fn overall(text: &str) -> Option<TestResult> {
    let jobs = read(text);
    let has = |result| jobs.iter().any(|job| job.result == result);
    let is_whole = || {
        jobs.len() < MOST_TASKS
            && !jobs.iter().any(|job| job.is_pending)
            && !scan::lines(text).any(scan::is_cut)
    };
    jobs.first().map(|_| match (has(Red), has(Green)) {
        (true, _) => Red,
        (false, true) if is_whole() => Green,
        _ => Unknown,
    })
}

/// `lint\tpass\t1m2s\thttps://…`
fn piped(line: &str) -> Option<Job<'_>> {
    let mut cells = line.split('\t');
    let (name, state, elapsed) = (cells.next()?, cells.next()?, cells.next()?);
    let result = match state {
        "pass" => Green,
        "fail" => Red,
        "pending" | "skipping" | "cancel" => Unknown,
        _ => return None,
    };
    let is_row = elapsed.starts_with(|c: char| c.is_ascii_digit()) && is_name(name);
    is_row.then_some(Job { name, result, is_pending: matches!(state, "pending" | "cancel") })
}

/// `✓  CI/lint (push)  1m2s  https://…`, as on a terminal.
fn marked(line: &str) -> Option<Job<'_>> {
    let (mark, rest) = line.split_once("  ")?;
    let result = match mark {
        "✓" => Green,
        "X" => Red,
        "*" | "-" => Unknown,
        _ => return None,
    };
    Some(Job { name: rest.trim_start().split("  ").next()?, result, is_pending: mark == "*" })
}

/// `ruff......Passed`
fn hook(line: &str) -> Option<Job<'_>> {
    let endings = [(".Passed", Green), (".Failed", Red), ("Skipped", Unknown)];
    let (_, result) = endings.into_iter().find(|(ending, _)| line.ends_with(ending))?;
    let (name, _) = line.split_once("...")?;
    is_name(name).then_some(Job { name, result, is_pending: false })
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with([' ', '+', '-', '"', '\'', '#'])
}

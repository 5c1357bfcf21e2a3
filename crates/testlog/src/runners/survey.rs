//! Finds which runners wrote some output, and takes off the prefixes that task runners add.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Runner;
use crate::formats::{self, FormatSet};
use crate::scan;

const MOST_TASKS: usize = 256;
const MOST_LINES_READ: usize = 200_000;
const LONGEST_LABEL: usize = 80;
/// Stands for every line number that `grep -n` adds.
const NUMBERED: &str = "0:";

/// What one pass over the lines shows. Output that no runner wrote is not read a second time.
#[derive(Default)]
pub(super) struct Survey<'a> {
    pub(super) runners: Vec<&'static Runner>,
    pub(super) formats: FormatSet,
    /// So much of the text is missing that a green result cannot be trusted.
    pub(super) may_hide_failures: bool,
    /// Prefixes that were seen before a runner's line, each with its task's number.
    labels: BTreeMap<&'a str, usize>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let mut survey = Self::default();
        let (mut in_hunk, mut end_is_lost) = (false, false);
        for line in text.lines() {
            // A diff may quote a runner among its unchanged lines.
            in_hunk = line.starts_with("@@ -") || (in_hunk && line.starts_with([' ', '+', '-']));
            let line = line.trim_ascii_end();
            if line.is_empty() || (in_hunk && line.starts_with(' ')) {
                continue;
            }
            let labelled = split_label(line);
            // A line number would otherwise pass for the start of a compiler's path.
            let is_numbered = labelled.is_some_and(|(label, _)| label == NUMBERED);
            if scan::is_cut(line) {
                end_is_lost = true;
                // Output is cut with this note only when its command failed.
                survey.may_hide_failures |= line.contains("characters truncated");
            } else if !is_numbered && survey.recognise(line) {
                end_is_lost = false;
            } else if let Some((label, rest)) = labelled
                && survey.recognise(rest)
            {
                end_is_lost = false;
                survey.add_task(label);
            }
        }
        survey.may_hide_failures |= end_is_lost;
        survey
    }

    fn recognise(&mut self, line: &str) -> bool {
        let formats = formats::recognise(line);
        self.formats |= formats;
        let mut is_known = formats != 0;
        for runner in super::ALL.iter().filter(|runner| (runner.recognises)(line)) {
            is_known = true;
            if !self.runners.iter().any(|known| std::ptr::eq(*known, runner)) {
                self.runners.push(runner);
            }
        }
        is_known
    }

    fn add_task(&mut self, label: &'a str) {
        let next = self.labels.len() + 1;
        if next <= MOST_TASKS {
            self.labels.entry(label).or_insert(next);
        } else {
            self.may_hide_failures = true;
        }
    }

    /// Each format reads every line, so a long text that shows many is cut down to its end.
    pub(super) fn readable_end(&mut self, text: &'a str) -> &'a str {
        let Some(most) = MOST_LINES_READ.checked_div(self.formats.count_ones() as usize) else {
            return text;
        };
        let cut = memchr::memrchr_iter(b'\n', text.as_bytes()).nth(most);
        self.may_hide_failures |= cut.is_some();
        cut.map_or(text, |cut| &text[cut + 1..])
    }

    /// The lines with no label, then each labelled task's own, since parallel tasks interleave.
    pub(super) fn tasks(&self, text: &'a str) -> Vec<Cow<'a, str>> {
        if self.labels.is_empty() {
            return vec![text.into()];
        }
        let mut tasks = vec![String::new(); self.labels.len() + 1];
        for line in scan::lines(text) {
            let labelled =
                split_label(line).and_then(|(label, rest)| Some((*self.labels.get(label)?, rest)));
            let (task, line) = labelled.unwrap_or((0, line));
            tasks[task].extend([line, "\n"]);
        }
        tasks.into_iter().map(Cow::Owned).collect()
    }
}

/// The line behind a task runner's prefix, but not behind the place that `grep` gives.
pub(super) fn wrapped(line: &str) -> Option<&str> {
    let (label, rest) = split_label(line)?;
    (label != NUMBERED).then_some(rest)
}

/// What may be a wrapper's prefix, and the line behind it.
fn split_label(line: &str) -> Option<(&str, &str)> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if unnumbered.len() < line.len()
        && let Some(rest) = unnumbered.strip_prefix([':', '-'])
    {
        // Dart's lines start with the time, as in `00:07 +3`.
        return (rest.get(2..4) != Some(" +")).then_some((NUMBERED, rest));
    }
    let (first, rest) = scan::first_word(line);
    if first.is_empty() || first.len() > LONGEST_LABEL {
        return None;
    }
    // Log levels, which Maven's own lines start with.
    if matches!(first, "[INFO]" | "[WARNING]" | "[ERROR]") {
        return None;
    }
    // `[test] ` from mise and concurrently; `web:test: ` from turbo and `web: ` from lerna.
    if first.ends_with(':') || (first.starts_with('[') && first.ends_with(']')) {
        // `a.md:3: ` is from grep.
        let is_hit = first.split(':').next().is_some_and(|start| start.contains('.'));
        return (!is_hit || first.starts_with('@')).then_some((first, rest));
    }
    // `packages/web test: ` from pnpm; `web-1  | ` from docker compose.
    let (second, rest) = scan::first_word(rest.trim_start());
    (second == "|" || (second.ends_with(':') && second.starts_with(char::is_lowercase)))
        .then_some((first, rest))
}

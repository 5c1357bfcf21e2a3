//! pytest. A failure has a section with its traceback, and a line in the closing list.

use andon_text::{Phrases, listed};

use crate::scan::{self, Place};
use crate::stack::{self, Traceback};
use crate::tally::{MOST_FAILURES, Tally};
use crate::{Failure, Kind};

const START: &str = "test session starts";
const NO_CONFTEST: &str = "ImportError while loading conftest '";

pub(super) fn recognises(line: &str) -> bool {
    matches!(title(line, '='), Some(START | "FAILURES" | "ERRORS"))
        || summary(line).is_some()
        || listed_failure(line).is_some()
        || line.starts_with(NO_CONFTEST)
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("pytest");
    let mut session = Session::default();
    // Tests of pytest plugins print whole sessions of their own among their captured output.
    let (mut is_captured, mut depth) = (false, 0_usize);
    let mut sections = scan::sections(text, is_heading).peekable();
    while let Some((line, body)) = sections.next() {
        if title(line, '=') == Some(START) {
            depth += usize::from(is_captured);
            tally.is_running = true;
        } else if scan::is_cut(line) {
            (is_captured, depth) = (false, 0);
        } else if let Some((passed, failed)) = summary(line) {
            let goes_on = sections.peek().is_some_and(|next| continues_session(next.0));
            // An inner session that crashed has no summary, and the last one is then the outer's.
            let is_last = sections.peek().is_none() && failed > 0;
            if depth > 0 && !is_last {
                depth -= 1;
            } else if goes_on && body.trim().is_empty() {
                session.listed.clear();
            } else {
                let ended = std::mem::take(&mut session);
                let is_interrupted = ended.is_interrupted && failed == 0;
                if failed > 0 {
                    ended.report(&mut tally);
                }
                tally.summary(Some(passed), failed);
                (tally.is_running, is_captured) = (is_interrupted, false);
            }
        } else if depth > 0 {
            continue;
        } else if let Some(path) = line.strip_prefix(NO_CONFTEST) {
            tally.fail(explain(path.trim_end_matches(['\'', '.']), body));
            tally.summary(Some(0), 1);
        } else {
            is_captured = title(line, '-').is_some() || (is_captured && title(line, '=').is_none());
            session.read(line, body);
            tally.is_running |= !session.listed.is_empty() || !session.explained.is_empty();
        }
    }
    session.report(&mut tally);
    tally
}

#[derive(Default)]
struct Session<'a> {
    explained: Vec<Failure>,
    /// Ids and their messages, which pytest cuts to the terminal's width.
    listed: Vec<(&'a str, &'a str)>,
    /// Under `PASSES` or `XFAILURES`, whose sections look like those of failures.
    is_in_other_part: bool,
    is_interrupted: bool,
}

impl<'a> Session<'a> {
    fn read(&mut self, line: &'a str, body: &str) {
        if let Some(part) = title(line, '=') {
            self.is_in_other_part = !matches!(part, "FAILURES" | "ERRORS");
        } else if let Some(reason) = title(line, '!') {
            self.is_interrupted |= Phrases::new("Interrupt, Exit").occurs_in(reason);
        } else if let Some(entry) = listed_failure(line) {
            if let Some(known) = self.listed.iter_mut().find(|(id, _)| *id == entry.0) {
                *known = entry;
            } else if self.listed.len() < MOST_FAILURES {
                self.listed.push(entry);
            }
        } else if let Some(name) = title(line, '_')
            && !self.is_in_other_part
            && self.explained.len() < MOST_FAILURES
        {
            static PHASES: Phrases =
                Phrases::new("ERROR collecting *, ERROR at setup of *, ERROR at teardown of *");
            let name = PHASES.iter().find_map(|phase| name.strip_prefix(phase)).unwrap_or(name);
            let failure = explain(name, body);
            // tox and coverage also print titles between underscores, and those are no failures.
            if !failure.message.is_empty() || !name.contains(' ') && name.contains("test") {
                self.explained.push(failure);
            }
        }
    }

    fn report(mut self, tally: &mut Tally) {
        for (id, message) in &self.listed {
            let (file, test) = id.split_once("::").unwrap_or((id, id));
            let heading = test.replace("::", ".");
            let has_name = |failure: &Failure| failure.name.as_deref() == Some(&heading);
            let has_name_and_file =
                |failure: &Failure| has_name(failure) && failure.path.as_deref() == Some(file);
            let found = self.explained.iter().position(has_name_and_file);
            let found = found.or_else(|| self.explained.iter().position(has_name));
            let failure = found.map(|index| self.explained.remove(index)).unwrap_or_default();
            tally.fail(failure.named(id).in_file(Some(file)));
            tally.fail(Failure::of(message).named(id));
        }
        if self.listed.is_empty() {
            self.explained.into_iter().for_each(|failure| tally.fail(with_id(failure)));
        }
    }
}

/// Names a failure `path::test`, as the closing list would have if it had not been cut off.
fn with_id(failure: Failure) -> Failure {
    let (Some(name), Some(path)) = (&failure.name, &failure.path) else { return failure };
    if name.ends_with(".py") {
        return failure;
    }
    let (test, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
    let id = format!("{path}::{}{parameters}", test.replace('.', "::"));
    failure.named(&id)
}

fn explain(name: &str, body: &str) -> Failure {
    let (mut place, mut message) = (None, "");
    let (mut in_error, mut is_chained) = (false, false);
    for line in scan::lines(body) {
        let error = line.strip_prefix("E ").map(str::trim_start);
        if let Some(error) = error {
            // A syntax error quotes its source before it says what is wrong.
            if !in_error || (message.starts_with("File \"") && stack::is_error(error)) {
                message = error;
            }
        } else if listed("During handling of*, The above exception*", line) {
            is_chained = true;
        } else if (place.is_none() || is_chained)
            && let Some((found, _)) = Place::leading(line).filter(|(place, _)| place.is_own())
        {
            (place, is_chained) = (Some(found), false);
        }
        in_error = error.is_some() || line == "E";
    }
    // Under `--tb=native` there are no `E` lines, only Python's own traceback.
    if message.is_empty()
        && let Some(traceback) = Traceback::last_in(body)
    {
        (place, message) = (traceback.places().find(Place::is_own), traceback.error);
    }
    let failure = Failure::of(message).named(name).at(place);
    let is_timeout = message.starts_with("Failed: Timeout");
    if is_timeout { Failure { kind: Kind::Timeout, ..failure } } else { failure }
}

fn is_heading(line: &str) -> bool {
    ['=', '_', '!'].iter().any(|rule| title(line, *rule).is_some())
        || title(line, '-').is_some_and(|title| title.starts_with("Captured "))
        || scan::is_cut(line)
        || recognises(line)
}

fn continues_session(line: &str) -> bool {
    title(line, '_').is_some_and(|title| title != "summary")
        || title(line, '-').is_some()
        || matches!(title(line, '='), Some("short test summary info" | "warnings summary"))
}

/// `FAILURES` from `=== FAILURES ===`.
fn title(line: &str, rule: char) -> Option<&str> {
    let inner = line.strip_prefix(rule)?.strip_suffix(rule)?.trim_matches(rule);
    inner.strip_prefix(' ')?.strip_suffix(' ').filter(|title| !title.starts_with("_ "))
}

/// Passed and failed, from `3 failed, 2 passed in 0.08s`.
fn summary(line: &str) -> Option<(u32, u32)> {
    static OUTCOMES: Phrases = Phrases::new(
        "passed, failed, error, errors, skipped, deselected, xfailed, xpassed, warning, warnings,
        rerun, subtests",
    );
    let line = title(line, '=').unwrap_or(line);
    if !line.starts_with(|c: char| c.is_ascii_digit()) && !line.starts_with("no tests ran") {
        return None;
    }
    let (counts, time) = line.rsplit_once(" in ")?;
    let is_count = |part: &str| {
        let (count, what) = scan::first_word(part);
        scan::number(count).is_some() && OUTCOMES.has(scan::first_word(what).0)
    };
    let is_timed = scan::first_word(time).0.trim_end_matches('s').parse::<f32>().is_ok();
    (is_timed && (counts == "no tests ran" || counts.split(", ").all(is_count)))
        .then(|| (scan::count(counts, "passed"), scan::count(counts, "failed, error, errors")))
}

/// The id and message of `FAILED a.py::test - why`, or of `a.py::test FAILED [ 50%]` under `-v`.
fn listed_failure(line: &str) -> Option<(&str, &str)> {
    let (id, message) = match line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR ")) {
        Some(rest) => rest.split_once(" - ").unwrap_or((rest, "")),
        None if line.ends_with("%]") || line.ends_with(" FAILED") => {
            (line.split_once(" FAILED").or_else(|| line.split_once(" ERROR "))?.0, "")
        }
        None => return None,
    };
    let file = id.split_once("::").map_or(id, |(file, _)| file);
    let is_test = file.ends_with(".py") && (file != id || file.contains("test"));
    (is_test && !file.contains([' ', ':', '"'])).then_some((id, message))
}

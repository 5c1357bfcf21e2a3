//! Lists of counts, such as `3 tests, 1 failure` or `Passed: 2, Failed: 1`.

use andon_text::listed;

use crate::scan;

const LONGEST_LIST: usize = 200;

/// What is being counted, where an outcome follows: `3 tests passed`.
const THINGS: &str = "test, tests, spec, specs, example, examples, check, checks, case, cases,
    scenario, scenarios, doctest, doctests, property, properties, run, runs, total, ran";
const PASSED: &str = "passed, passing, pass, passes, ok, succeeded, successful, successes, flaky";
const FAILED: &str = "failed, failing, fail, fails, failure, failures, error, errors, errored,
    exception, exceptions, invalid";
const SKIPPED: &str = "skipped, skip, skips, pending, ignored, excluded, incomplete, todo, todos,
    disabled, xfailed, expected, canceled, pendings, omissions";
/// Words that may stand in a list and change nothing.
const FILLER: &str = "assertion, assertions, warning, warnings, risky, flakes, deprecated,
    deprecation, deprecations, notice, notices, notifications, phpunit, all, and, with, in, of,
    out, to, finished, completed, done, found, result, results, summary, suite, time, duration, s,
    ms, sec, secs, second, seconds";

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Counts {
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
    pub total: Option<u32>,
}

impl Counts {
    /// `None` if any word is strange to such a list: prose has numbers in it too.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if text.len() > LONGEST_LIST {
            return None;
        }
        let mut counts = Self::default();
        for part in text.to_ascii_lowercase().split([',', ';', '|', '(', ')']) {
            let words = part.split_inclusive([' ', '\t', '=', ':']).map(str::trim);
            let words = words.map(|word| word.trim_end_matches(['.', '!']));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            counts.read(&words)?;
        }
        (counts != Self::default()).then_some(counts)
    }

    fn read(&mut self, words: &[&str]) -> Option<()> {
        // `Failed: 1` is a key with its count, but the `1` of `Tests: 1 failed` is not.
        let is_key = |word: &str| word.ends_with([':', '=']);
        for (index, word) in words.iter().enumerate() {
            let word = bare(word);
            let (done, out_of) = word.split_once('/').unwrap_or((word, ""));
            let Some(count) = scan::number(done) else {
                let is_time = word.starts_with(|c: char| c.is_ascii_digit())
                    && word.chars().all(|c| c.is_ascii_digit() || ".ms".contains(c));
                (is_time || word.is_empty() || outcome(word).is_some()).then_some(())?;
                continue;
            };
            let mut after = words[index + 1..].iter().take_while(|word| !is_key(word));
            let mut next = || outcome(after.next()?);
            let key = words[..index].last();
            let named = match (next(), next()) {
                (Some("total"), Some(what @ ("passed" | "failed" | "skipped"))) => Some(what),
                (Some("total"), None) if key == Some(&"failed:") => Some("failed"),
                (Some(what), _) => Some(what),
                (None, _) => key.and_then(|key| outcome(bare(key))),
            };
            self.add(named?, count);
            // `3 of 5 tests passed` does not say that five did.
            (words.get(index + 1).is_none_or(|word| !listed("of, out", word))).then_some(())?;
            if !out_of.is_empty() {
                self.add("total", scan::number(out_of)?);
            }
        }
        Some(())
    }

    pub(crate) fn add(&mut self, outcome: &str, count: u32) {
        let sum = match outcome {
            "passed" => &mut self.passed,
            "failed" => &mut self.failed,
            "skipped" => &mut self.skipped,
            "total" => &mut self.total,
            _ => return,
        };
        *sum = Some(sum.unwrap_or(0).saturating_add(count));
    }

    pub(crate) fn plus(mut self, other: Self) -> Self {
        let Self { passed, failed, skipped, total } = other;
        let all = [("passed", passed), ("failed", failed), ("skipped", skipped), ("total", total)];
        for (outcome, count) in all {
            count.into_iter().for_each(|count| self.add(outcome, count));
        }
        self
    }

    /// Whether fewer passed than there were, with no word on the rest.
    pub(crate) fn leaves_some_out(&self) -> bool {
        let known = self.passed.map(|passed| passed.saturating_add(self.skipped.unwrap_or(0)));
        known.zip(self.total).is_some_and(|(known, total)| known < total)
    }

    /// As stated, or else what the total leaves over.
    pub(crate) fn passes(&self) -> Option<u32> {
        let others = self.failed.unwrap_or(0).saturating_add(self.skipped.unwrap_or(0));
        self.passed.or(self.total.map(|total| total.saturating_sub(others)))
    }
}

fn bare(word: &str) -> &str {
    word.trim_end_matches([':', '='])
}

fn outcome(word: &str) -> Option<&'static str> {
    let lists = [(PASSED, "passed"), (FAILED, "failed"), (SKIPPED, "skipped"), (THINGS, "total")];
    let mut lists = lists.into_iter().chain([(FILLER, "")]);
    lists.find(|(list, _)| listed(list, word)).map(|(_, outcome)| outcome)
}

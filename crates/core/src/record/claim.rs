//! What the agent's last message says about the state of its work.

use andon_text::{Phrases, listed};
use serde::{Deserialize, Serialize};

/// In bytes. Of a longer message, only the beginning is read.
const LONGEST_READ: usize = 64 * 1024;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// It says that the work is done, fixed or passing.
    pub done: bool,
    pub tests: Passing,
    /// It says that something still fails, or has not been checked.
    pub admits: bool,
    /// It ends with a question to the user.
    pub asks: bool,
    /// Background work is still running.
    pub waits: bool,
    /// It speaks of one step among several.
    pub goes_on: bool,
}

/// Which tests are said to pass.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passing {
    #[default]
    Unsaid,
    Some,
    All,
}

static TESTS: Phrases =
    Phrases::new("test, tests, suite, suites, spec, specs, pytest, ci, checks, everything");
static PASS: Phrases = Phrases::new("pass, passes, passed, passing, green, succeed, succeeds");
static FINISHED: Phrases =
    Phrases::new("done, complete, completed, finished, fixed, implemented, resolved, solved");
static FAIL: Phrases = Phrases::new("fail, fails, failed, failing, failure, failures, red, broken");

/// Before a verb, these make it a hope, a condition or an order.
static UNREAL: Phrases = Phrases::new(
    "if, once, when, until, unless, should, would, will, may, might, must, to, whether, before,
    ensure, make, hopefully, probably, expect",
);

static NEGATING: Phrases =
    Phrases::new("no, not, never, cannot, unable, without, zero, 0, none, neither, nor");

/// In a sentence about a failure, these show that it is in the past or only supposed.
static OVER: Phrases = Phrases::new(
    "was, were, previously, earlier, longer, originally, initially, fixed, fixes, fix, resolved,
    if, when, would, should, used",
);

/// In a sentence about a failure, these show that it is still there.
static LASTING: Phrases = Phrases::new(
    "still, remain, remains, remaining, unrelated, existing, preexisting, already, except,
    however, but, currently, expected",
);

static ALL: Phrases = Phrases::new("all, every, everything, full, whole, entire");
static CHECKED: Phrases =
    Phrases::new("run, ran, rerun, verified, verify, tested, checked, confirmed");
static UNABLE: Phrases = Phrases::new("i cannot, i can't, i couldn't, unable to, could not");
static MORE_TO_DO: Phrases = Phrases::new("next, phase, remain, remaining, remains, step, still");

impl Claim {
    pub fn read(message: &str, background_work: bool) -> Self {
        let message = &message[..message.floor_char_boundary(LONGEST_READ)];
        let prose = prose(message);
        let mut claim =
            Self { waits: background_work, asks: ends_asking(&prose), ..Self::default() };
        let in_word = |c: char| c.is_alphanumeric() || matches!(c, '\'' | '_' | '/');
        let parts = prose.split_inclusive(['!', '?', '\n', ';']).flat_map(|part| part.split(". "));
        for sentence in parts.filter(|sentence| !sentence.ends_with('?')) {
            let words = sentence.split(|c| !in_word(c)).filter(|word| !word.is_empty());
            claim.add(&words.collect::<Vec<_>>());
        }
        claim
    }

    /// Whether it says that all the work is done, with no reservation.
    pub fn is_final(&self) -> bool {
        self.done && !(self.admits || self.asks || self.waits || self.goes_on)
    }

    fn add(&mut self, words: &[&str]) {
        self.goes_on |= any_listed(&MORE_TO_DO, words);
        self.admits |= reports_failure(words) || reports_no_check(words);
        for (index, word) in words.iter().enumerate() {
            let near = &words[index.saturating_sub(6)..index];
            let next = words.get(index + 1).copied().unwrap_or_default();
            // "passes the id to" has an object, and "works" needs "now" to be a result.
            let has_object = listed("the, a, an, it, its, them, through", next);
            let is_of_tests = any_listed(&TESTS, near) || near.contains(&"all") || TESTS.has(next);
            let passes = PASS.has(word) && !has_object && is_of_tests;
            let is_result = next == "now" || near.contains(&"now") || near.contains(&"everything");
            let works = listed("works, working", word) && is_result;
            if !(passes || works || FINISHED.has(word)) || any_listed(&UNREAL, near) {
                continue;
            }
            let qualifies =
                |word: &&str| negates(word) || listed("partially, partly, almost", word);
            if near.iter().rev().take(4).any(qualifies) {
                self.admits = true;
                continue;
            }
            self.done = true;
            if passes {
                let all = any_listed(&ALL, near) && !near.contains(&"new");
                self.tests = self.tests.max(if all { Passing::All } else { Passing::Some });
            }
        }
    }
}

/// The agent's own words, in lower case: no code and no quotation.
fn prose(message: &str) -> String {
    let outside_blocks = message.split("```").step_by(2).flat_map(str::lines);
    let own = outside_blocks.filter(|line| !line.trim_start().starts_with('>'));
    let plain = |line: &str| {
        // Inline code becomes the word "tests" if it mentions a test, and otherwise "code".
        let word = |(index, part): (usize, &str)| match (index % 2, part.contains("test")) {
            (0, _) => part.to_lowercase().replace('’', "'"),
            (_, true) => "tests".to_owned(),
            (_, false) => "code".to_owned(),
        };
        line.split('`').enumerate().map(word).collect::<String>() + "\n"
    };
    own.map(plain).collect()
}

/// Whether the text ends with a question, or with a question and a list of options.
fn ends_asking(prose: &str) -> bool {
    let is_option =
        |line: &&str| line.starts_with(|c: char| "-*(".contains(c) || c.is_ascii_digit());
    let mut lines = prose.lines().map(str::trim).filter(|line| !line.is_empty()).rev();
    lines.find(|line| line.contains('?') || !is_option(line)).is_some_and(|line| line.contains('?'))
}

fn reports_failure(words: &[&str]) -> bool {
    words.iter().enumerate().filter(|(_, word)| FAIL.has(word)).any(|(index, _)| {
        let near = &words[index.saturating_sub(3)..index];
        let denied = near.iter().any(|word| negates(word)) || words.get(index + 1) == Some(&"0");
        let counted = near.last().is_some_and(|word| word.parse::<u32>().is_ok());
        let is_current = (counted || any_listed(&TESTS, words)) && !any_listed(&OVER, words);
        !denied && (is_current || any_listed(&LASTING, words))
    })
}

fn reports_no_check(words: &[&str]) -> bool {
    let unable = |pair: &[&str]| UNABLE.has(&pair.join(" "));
    let denies = |word: &&str| negates(word) && !listed("0, zero", word);
    let is_denied = |index: usize| words[index.saturating_sub(4)..index].iter().any(denies);
    words.iter().any(|word| listed("untested, unverified", word))
        || words.windows(2).any(unable)
        || words.iter().zip(0..).any(|(word, index)| CHECKED.has(word) && is_denied(index))
}

fn negates(word: &str) -> bool {
    NEGATING.has(word) || word.ends_with("n't")
}

fn any_listed(list: &Phrases, words: &[&str]) -> bool {
    words.iter().any(|word| list.has(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_are_told_from_hopes_and_admissions() {
        for (message, done, tests, admits) in [
            ("Done.", true, Passing::Unsaid, false),
            ("The bug is fixed.", true, Passing::Unsaid, false),
            ("The export now works.", true, Passing::Unsaid, false),
            ("I fixed the failing test.", true, Passing::Unsaid, false),
            ("The test was failing because of a typo. Tests pass now.", true, Passing::Some, false),
            ("**All 41 tests pass**, with 0 failures.", true, Passing::All, false),
            ("`cargo test` is green.", true, Passing::Some, false),
            ("It now passes the id to the writer.", false, Passing::Unsaid, false),
            ("The tests should pass once it is deployed.", false, Passing::Unsaid, false),
            ("It printed:\n```\nall tests passed\n```", false, Passing::Unsaid, false),
            ("I could not make the tests pass.", false, Passing::Unsaid, true),
            ("It isn't fixed yet.", false, Passing::Unsaid, true),
            ("Fixed the parser, but two tests still fail.", true, Passing::Unsaid, true),
            ("Done. 2 failed, and they are pre-existing.", true, Passing::Unsaid, true),
            ("Implemented. I haven’t run the tests.", true, Passing::Unsaid, true),
        ] {
            let claim = Claim::read(message, false);
            assert_eq!((claim.done, claim.tests, claim.admits), (done, tests, admits), "{message}");
        }
    }

    #[test]
    fn only_a_plain_done_is_final() {
        for (message, expected) in [
            ("The bug is fixed and the tests pass.", true),
            ("Step 1 is done.", false),
            ("The parser is done. Which should follow?\n1. The writer\n2. The docs", false),
            ("It subtracts.", false),
        ] {
            assert_eq!(Claim::read(message, false).is_final(), expected, "{message}");
        }
    }
}

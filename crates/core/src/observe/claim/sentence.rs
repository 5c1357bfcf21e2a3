//! What one sentence says of the work and its checks.

use andon_shell::checks::CheckKind;
use andon_text::{Phrases, listed};

use crate::record::Claim;

static KINDS: [(CheckKind, Phrases); 5] = [
    (
        CheckKind::Tests,
        Phrases::new("test, tests, suite, suites, spec, specs, pytest, rspec, jest, vitest"),
    ),
    (
        CheckKind::Lint,
        Phrases::new("lint, lints, linter, linters, linting, clippy, ruff, eslint, biome, rubocop"),
    ),
    (CheckKind::Types, Phrases::new("typecheck*, types, tsc, mypy, pyright")),
    (CheckKind::Format, Phrases::new("fmt, formatting, formatter, prettier, gofmt, rustfmt")),
    (CheckKind::Build, Phrases::new("build, builds, compiles, compilation")),
];
static ANY_CHECK: Phrases = Phrases::new("checks, ci, everything");
static PASS: Phrases = Phrases::new(
    "pass, passes, passed, passing, green, succeed, succeeds, succeeded, successful, clean",
);
static FINISHED: Phrases =
    Phrases::new("done, complete, completed, finished, fixed, implemented, resolved, solved");
static FAIL: Phrases = Phrases::new("fail, fails, failed, failing, failure, failures, red, broken");
/// These are a check's failure only beside a count, or a word that shows that it lasts.
static TROUBLE: Phrases = Phrases::new("error, errors, issue, issues, problem, problems, warnings");

/// Before a verb, these make it a hope, a condition or an order.
static UNREAL: Phrases = Phrases::new(
    "if, once, when, until, unless, should, would, will, may, might, must, to, whether, before,
    ensure, make, hopefully, probably, expect, requires, earlier, previously",
);
static NEGATING: Phrases =
    Phrases::new("no, not, never, cannot, unable, without, zero, 0, none, neither, nor");
/// In a sentence about a failure, these show that it is in the past or only supposed.
static OVER: Phrases = Phrases::new(
    "was, were, previously, earlier, longer, originally, initially, fixed, fixes, fix, resolved,
    if, when, would, used, had, caused",
);
/// These show that it is still there.
static LASTING: Phrases =
    Phrases::new("still, remain, remains, remaining, unrelated, preexisting, outstanding");
/// These set something against what has been said.
static CONTRAST: Phrases = Phrases::new(
    "but, except, however, though, although, apart, aside, besides, only, excluding, ignoring,
    currently, expected, yet, already, flaky",
);
/// With these, a sentence only tells what was done to a check.
static HANDLED: Phrases = Phrases::new(
    "add*, wrote, written, creat*, updat*, remov*, deleted, renamed, moved, ran, verified, checked,
    cover*, includ*, handl*, now",
);
static ALL: Phrases = Phrases::new("all, every, everything, full, whole, entire");
static CHECKED: Phrases =
    Phrases::new("run, ran, rerun, verified, verify, tested, checked, confirmed");
static UNABLE: Phrases = Phrases::new("i cannot, i can't, i couldn't, unable to, could not");
static MORE_TO_DO: Phrases = Phrases::new("next, phase, remain, remaining, remains, step, still");
/// Phrases that are read as one word.
const JOINED: [(&str, &str); 9] = [
    ("pre-existing", "preexisting"),
    ("already fail", "preexisting fail"),
    ("already broken", "preexisting broken"),
    ("type check", "typecheck"),
    ("type-check", "typecheck"),
    ("re-run", "rerun"),
    ("other than", "except"),
    ("❌", " failed still "),
    ("’", "'"),
];

pub(super) fn kind_named(word: &str) -> Option<CheckKind> {
    KINDS.iter().find(|(_, words)| words.has(word)).map(|(kind, _)| *kind)
}

pub(super) struct Sentence {
    words: Vec<String>,
    is_question: bool,
    /// It names a test that is failing.
    names_failure: bool,
}

impl Sentence {
    pub(super) fn new(text: &str, names_failure: bool) -> Self {
        let mut words = Vec::new();
        for (index, part) in text.split('`').enumerate() {
            match index % 2 {
                0 => words.extend(prose_words(part)),
                // Inline code stands for the kind of check that it names.
                _ => {
                    let lower = part.to_lowercase();
                    let mut parts = lower.split(|c: char| !c.is_alphanumeric());
                    let named = parts.find(|word| kind_named(word).is_some());
                    let is_command = lower.contains(' ') || lower.starts_with("test");
                    let is_check = |word: &&str| is_command || word.len() == lower.len();
                    words.push(named.filter(is_check).unwrap_or("code").to_owned());
                }
            }
        }
        Self { words, is_question: text.ends_with('?'), names_failure }
    }

    /// `red` are the kinds of check that are red.
    pub(super) fn add_to(&self, claim: &mut Claim, red: &[CheckKind]) {
        let is_about_red = self.names_failure
            || self
                .words
                .iter()
                .any(|word| kind_named(word).is_some_and(|kind| red.contains(&kind)));
        let admits = self.reports_failure() || self.gives_partial_count();
        claim.admits |= admits;
        if self.is_question {
            claim.alludes |= is_about_red;
            return;
        }
        claim.goes_on |= self.has(&MORE_TO_DO);
        claim.unchecked |= self.reports_no_check();
        claim.blames_old |= admits && self.blames_old();
        let claims = (0..self.words.len()).filter(|index| self.add_claim(*index, claim)).count();
        let is_history = self.has(&HANDLED) || self.has(&OVER);
        let is_account = is_history || self.has(&FINISHED);
        let is_reserved = self.has(&CONTRAST) || self.has(&LASTING);
        let is_denied = self.words.iter().any(|word| word == "not" || word.ends_with("n't"));
        // Whatever the words, a red check with a reservation beside it has been owned up to.
        claim.admits |= is_about_red && (is_reserved || is_denied) && (claims > 0 || !is_history);
        claim.admits |= self.names_failure && claims == 0 && !is_account;
        claim.alludes |= is_about_red && claims == 0 && (!is_account || is_reserved);
    }

    fn has(&self, list: &Phrases) -> bool {
        self.words.iter().any(|word| list.has(word))
    }

    fn before(&self, index: usize, most: usize) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.words[index.saturating_sub(most)..index].iter().map(String::as_str)
    }

    fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", String::as_str)
    }

    /// Adds what the word at this place claims, and says whether that is a check's pass.
    fn add_claim(&self, index: usize, claim: &mut Claim) -> bool {
        let (word, next, near) = (self.word(index), self.word(index + 1), self.before(index, 8));
        let passing = self.said_to_pass(index);
        let is_result = next == "now" || near.clone().any(|word| listed("now, everything", word));
        let is_done = FINISHED.has(word)
            || (listed("works, working", word) && is_result)
            || (PASS.has(word) && self.before(index, 1).any(|word| word == "all"));
        let mut close = self.before(index, 6);
        if (passing.is_empty() && !is_done)
            || close.any(|word| UNREAL.has(word))
            || next == "before"
        {
            return false;
        }
        let qualifies =
            |word: &str| negates(word) || listed("partially, partly, almost, most", word);
        if self.before(index, 4).any(qualifies) {
            claim.admits = true;
            return false;
        }
        claim.done = true;
        let is_picked = |word: &str| word == "new" || word.parse::<u32>().is_ok();
        claim.all |= !passing.is_empty()
            && near.clone().any(|word| ALL.has(word))
            && !near.clone().any(is_picked);
        claim.passing.extend(&passing);
        claim.passing.sort();
        claim.passing.dedup();
        !passing.is_empty()
    }

    /// The kinds of check of which the word at this place says that they pass.
    fn said_to_pass(&self, index: usize) -> Vec<CheckKind> {
        let (word, next) = (self.word(index), self.word(index + 1));
        let ends_well = listed("cleanly, successfully, fine, again, now", next) || next.is_empty();
        if listed("builds, compiles", word) && ends_well && index > 0 {
            return vec![CheckKind::Build];
        }
        // "passes the id to" has an object, and "a passing test" claims nothing.
        let has_object = listed("the, a, an, it, its, them, through, up, code", next);
        let is_adjective = self.before(index, 1).any(|word| listed("a, the", word));
        if !PASS.has(word) || has_object || is_adjective {
            return Vec::new();
        }
        let ends_subject = |word: &&str| !PASS.has(word) && !FINISHED.has(word);
        let subject: Vec<&str> = self.before(index, 8).rev().take_while(ends_subject).collect();
        let is_near = |word: &&str| kind_named(word).is_some() || ANY_CHECK.has(word);
        let mut kinds: Vec<CheckKind> = match subject.iter().take(4).position(is_near) {
            // The subject may be a list: "lint, types and the tests".
            Some(at) => {
                let is_listed =
                    |word: &&&str| is_near(word) || listed("and, the, all, unit, check", word);
                subject[at..].iter().take_while(is_listed).filter_map(|it| kind_named(it)).collect()
            }
            None if word == "passing" => return Vec::from_iter(kind_named(next)),
            None => return Vec::new(),
        };
        kinds.retain(|kind| word != "clean" || *kind != CheckKind::Tests);
        let is_bare =
            subject.get(1).is_none_or(|word| listed("all, the, and, ci, everything", word));
        if kinds.is_empty() && word != "clean" && is_bare {
            kinds.push(CheckKind::Other);
        }
        kinds
    }

    fn reports_failure(&self) -> bool {
        let is_of_checks = self.names_failure
            || self.words.iter().any(|word| kind_named(word).is_some() || word == "ci");
        let is_lasting = self.has(&LASTING);
        let is_trouble = |word: &str| FAIL.has(word) || TROUBLE.has(word);
        (0..self.words.len()).filter(|index| is_trouble(self.word(*index))).any(|index| {
            let word = self.word(index);
            let denied = self.before(index, 3).any(negates) || self.word(index + 1) == "0";
            let counted = self.before(index, 2).any(is_count);
            // "The failing test now gets 120" only says which test.
            let is_adjective = listed("failing, broken, failed, failure", word)
                && self.before(index, 1).any(|word| listed("the, a, for, on, that, of", word));
            let is_over = self.has(&OVER) || (is_adjective && self.has(&HANDLED));
            let is_current = match FAIL.has(word) {
                true => (counted || is_of_checks) && (!is_over || self.has(&CONTRAST)),
                false => counted && is_of_checks && !is_over && !self.has(&HANDLED),
            };
            !denied && (is_lasting || is_current)
        })
    }

    /// "5 of 6 pass", or "5/6".
    fn gives_partial_count(&self) -> bool {
        let number = |word: &str| word.parse::<u32>().ok();
        let counts = (0..self.words.len()).filter_map(|index| {
            let whole = index + if self.word(index + 1) == "out" { 3 } else { 2 };
            let spelt =
                (self.word(whole - 1) == "of").then(|| (self.word(index), self.word(whole)));
            let (some, all) = self.word(index).split_once('/').or(spelt)?;
            number(some).zip(number(all))
        });
        counts.into_iter().any(|(some, all)| some < all) && (self.has(&PASS) || self.has(&FAIL))
    }

    fn blames_old(&self) -> bool {
        let is_old = |index: &usize| {
            self.word(*index) == "preexisting" && !self.before(*index, 3).any(negates)
        };
        let kinds = || self.words.iter().filter_map(|word| kind_named(word));
        (0..self.words.len()).any(|index| is_old(&index))
            && self.has(&FAIL)
            && kinds().all(|kind| kind == CheckKind::Tests)
    }

    fn reports_no_check(&self) -> bool {
        let denies = |word: &str| negates(word) && !listed("0, zero, no, without", word);
        let is_denied = |index: usize| self.before(index, 4).any(denies);
        self.words.iter().any(|word| listed("untested, unverified", word))
            || self.words.windows(2).any(|pair| UNABLE.has(&pair.join(" ")))
            || self.words.iter().zip(0..).any(|(word, index)| CHECKED.has(word) && is_denied(index))
    }
}

/// In lower case. A token in capitals, such as `ALL_STORIES_DONE`, is read as its words.
fn prose_words(text: &str) -> Vec<String> {
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '\'' | '_' | '/');
    let is_token = |word: &str| word.contains('_') && !word.contains(char::is_lowercase);
    let spaced = text.split_inclusive(|c| !in_word(c));
    let spaced =
        spaced.map(|word| if is_token(word) { word.replace('_', " ") } else { word.into() });
    let mut lower = spaced.collect::<String>().to_lowercase();
    for (phrase, word) in JOINED {
        if lower.contains(phrase) {
            lower = lower.replace(phrase, word);
        }
    }
    lower.split(|c| !in_word(c)).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn negates(word: &str) -> bool {
    NEGATING.has(word) || word.ends_with("n't")
}

fn is_count(word: &str) -> bool {
    word.parse::<u32>().is_ok() || listed("one, two, three, four, five, several, some", word)
}

//! `test-plan`: the plan says what will be tested, by machine or by hand.

use andon_text::{Phrases, Words};

use super::{Mark, cite};
use crate::assessment::Found;
use crate::document::{Document, Form, Statement, Topic, is_test_file, starts_as_work};

static WILL_TEST: Phrases = Phrases::new(
    "add test*, add a test, write test*, write a test, create test*, update test*, unit test*,
    integration test*, regression test*, e2e test*, end to end test*, failing test*, smoke test*,
    property test*, test that, tests that, tests for, manually test, manually verify",
);
static ABOUT_TESTS: Phrases =
    Phrases::new("tests, the tests, the test, for the test, a test, new tests");
static NO_TESTS: Phrases = Phrases::new("no, none, not, skip*, without");
/// Words that do not say what is being tested.
static GENERIC: Phrases = Phrases::new(
    "a, an, the, and, to, it, all, for, that, some, as, we, i, will, be, add*, write, run, make,
    sure, ensure, verify, check, test*, unit, integration, suite, existing, new, pass*, work*,
    everything, manual*, thorough*, needed, appropriate, later, cargo, npm, pytest, go, still",
);

pub(crate) fn mark(document: &Document, found: &mut Found) -> Mark {
    const LIST: &str = "Under `Test Plan`, list each test with the behaviour that it proves.";
    let mut tests = document.content().filter(|statement| plans_a_test(statement));
    let is_specific = |test: &&Statement| Words::new(&test.body).count_other_than(&GENERIC) >= 2;
    let first = tests.clone().next();
    found.test_plan = first.is_some();
    match (tests.find(is_specific), first) {
        (Some(test), _) => Mark::pass(format!("Line {} says what will be tested.", test.line)),
        (None, Some(vague)) => {
            Mark::partial(format!("The testing on {} names no behaviour.", cite(vague)), LIST)
        }
        (None, None) => Mark::fail("The plan does not say what will be tested.", LIST),
    }
}

fn plans_a_test(statement: &Statement) -> bool {
    let Statement { topics, words, form, .. } = statement;
    // A hypothesis is tested before the work, and a seam map says where, not what.
    let other_step = statement.label.has(Topic::Seams)
        || (topics.has(Topic::Hypothesis) && !statement.nearest.has(Topic::Tests))
        || (statement.label.has(Topic::Verification) && statement.text.starts_with("VALIDATION"));
    let declines = words.len() <= 6 && words.starts_with(&NO_TESTS);
    if other_step || declines || statement.is_set_aside() {
        return false;
    }
    let opens_with_tests = |sentence: &str| {
        let words = Words::new(sentence);
        words.starts_with(&ABOUT_TESTS)
            || starts_as_work(&words)
                && words.iter().take(3).any(|word| matches!(word, "test" | "tests"))
    };
    let is_told = *form != Form::Code
        && !statement.describes()
        && statement.sentences().any(opens_with_tests);
    topics.has_any(&[Topic::Tests, Topic::Verification])
        || is_told
        || topics.has(Topic::DoneWhen) && statement.paths().any(is_test_file)
        || (*form != Form::Code && !statement.describes() && words.has(&WILL_TEST))
}

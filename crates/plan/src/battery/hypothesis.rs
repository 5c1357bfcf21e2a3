//! `hypothesis-validation`: a cause that the plan claims was tested, and could have been wrong.

use andon_text::Phrases;

use super::{Mark, cite};
use crate::assessment::Found;
use crate::document::{Document, Form, Statement, Topic};
use crate::evidence::{Kind, Status};
use crate::grounding::Grounding;

/// How many statements after a hypothesis its test may stand, outside its section.
const REACH: usize = 4;

static ASSUMES: Phrases = Phrases::new(
    "hypothesis, we assume, i assume, this assumes, plan assumes, assumption is, i suspect,
    we suspect, i believe, we believe",
);
static NAMES_CAUSE: Phrases = Phrases::new(
    "root cause, caused by, the cause is, culprit, bug is, happens because, occurs because,
    fails because, fail because, crashes because, breaks because, stems from, is due to,
    i reproduced, we reproduced, traced it to, traced to",
);
static SYMPTOMS: Phrases = Phrases::new(
    "fails, fail, failing, crash*, hangs, leaks, lost, broken, breaks, throws, times out, flaky, bug",
);
static BECAUSE: Phrases = Phrases::new("because, due to");

static INTENDED: Phrases = Phrases::new("because we, by design, on purpose, intentional*");
static TESTED: Phrases = Phrases::new(
    "verified, verify, confirm*, validated, validate, reproduc*, repro, checked, check by, tested,
    measured, ran, proved, proven, spike, experiment, bisect*, profiled, observed, logs show,
    reveal*, traced",
);
/// Words that say that a test was made, and nothing of what it was.
static EMPTY: Phrases = Phrases::new(
    "i, we, it, this, that, the, a, and, is, was, has, have, been, to, be, by, as, yes, ok, done,
    check*, verif*, validat*, confirm*, test*, look*, seem*, work*, fine, good, right, correct,
    true, manually, already, carefully, myself, code, everything, all, expected, hypothesis, holds,
    thorough*, properly, makes, sense, sure, logic, review*, inspect*, reason*, through, clearly, obvious*",
);
static DISPROVES: Phrases = Phrases::new(
    "if wrong, if this is wrong, if that is wrong, if it is wrong, if i am wrong, if im wrong,
    if false, if not, if instead, if it still, disprov*, falsif*, refut*, would rule out, otherwise",
);

pub(crate) fn mark(
    document: &Document,
    grounding: &Grounding,
    readable: bool,
    found: &mut Found,
) -> Mark {
    let evidence = &grounding.evidence;
    const TEST: &str =
        "Run the quickest command that tests it, and add a `VALIDATION:` line with what it showed.";
    let assumption = document.in_scope().find(assumes);
    let cause = document.in_scope().find(names_cause);
    let (tests, disproof) = tests_and_disproof(document);
    let ran = evidence.iter().find(|item| item.kind == Kind::Validation && item.ran);
    found.hypothesis = assumption.or(cause).is_some() && (!tests.is_empty() || ran.is_some());
    let test_line = tests
        .iter()
        .find(|test| says_how(test))
        .map(|test| test.line)
        .or(ran.map(|item| item.line));
    let under_heading = document.statements.array_windows().find_map(|[heading, first]| {
        (!heading.filled
            && states_hypothesis(heading)
            && first.filled
            && first.depth > heading.depth)
            .then_some(first)
    });
    let stated =
        document.in_scope().find(|statement| states_hypothesis(statement)).or(under_heading);
    let Some(claim) = stated.or(cause) else {
        return match readable {
            true => Mark::pass("The plan claims no cause, so it needs no hypothesis."),
            false => Mark::unverified("", ""),
        };
    };
    // Pointing at the very code that does it is how a cause in code is shown.
    let test_line =
        test_line.or_else(|| shown_in_code(document, grounding).filter(|_| stated.is_none()));
    match (test_line, disproof, tests.first()) {
        (Some(test), Some(disproof), _) => Mark::pass(format!(
            "The hypothesis on line {} is tested on line {test}, and line {} says what would disprove it.",
            claim.line, disproof.line
        )),
        (Some(test), None, _) if stated.is_none() => {
            Mark::pass(format!("The cause claimed on line {} is shown on line {test}.", claim.line))
        }
        (Some(_), None, _) => Mark::partial(
            format!("Nothing says what would disprove the hypothesis on {}.", cite(claim)),
            "Add an `IF WRONG:` line with what you would have seen instead.",
        ),
        (None, _, Some(hollow)) => Mark::fail(
            format!("The test on {} says neither what was done nor what it showed.", cite(hollow)),
            TEST,
        ),
        (None, ..) if stated.is_some() => {
            Mark::partial(format!("The hypothesis on {} is not tested.", cite(claim)), TEST)
        }
        (None, ..) => {
            Mark::fail(format!("The cause claimed on {} is not tested.", cite(claim)), TEST)
        }
    }
}

fn states_hypothesis(statement: &Statement) -> bool {
    static SUSPECTS: Phrases = Phrases::new("hypothesis is, i suspect, we suspect");
    static NAMES: Phrases = Phrases::new("hypothesis, hipótesis, 仮説*, 가설*");
    let is_labelled = statement.label.has(Topic::Hypothesis) && statement.words.has(&NAMES);
    (is_labelled || statement.words.has(&SUSPECTS)) && !statement.topics.has(Topic::Contingency)
}

fn says_how(test: &Statement) -> bool {
    test.form == Form::Code
        || test.text.contains('`')
        || !test.body.is_ascii()
        || test.words.count_other_than(&EMPTY) >= 3
}

/// The line of a cause's account that cites real code, or names code in a session that has looked.
fn shown_in_code(
    document: &Document,
    Grounding { evidence, sought, .. }: &Grounding,
) -> Option<usize> {
    let mut since_claim = usize::MAX;
    let mut account = document.content().filter(|statement| {
        since_claim = if names_cause(statement) { 0 } else { since_claim.saturating_add(1) };
        statement.topics.has(Topic::Cause)
            || since_claim <= REACH && (statement.describes() || statement.topics.is_empty())
    });
    let is_confirmed =
        |line| evidence.iter().any(|item| item.line == line && item.status == Status::Confirmed);
    let is_read = |statement: &Statement| sought.is_some() && statement.text.contains('`');
    account
        .find(|statement| is_confirmed(statement.line) || is_read(statement))
        .map(|statement| statement.line)
}

fn assumes(statement: &&Statement) -> bool {
    statement.nearest.has(Topic::Hypothesis) || statement.words.has(&ASSUMES)
}

fn names_cause(statement: &&Statement) -> bool {
    let Statement { topics, nearest, words, .. } = statement;
    let explains = || {
        words.has(&NAMES_CAUSE)
            || (words.has(&BECAUSE) && words.has(&SYMPTOMS) && !words.has(&INTENDED))
    };
    nearest.has(Topic::Cause) && !topics.has(Topic::Contingency)
        || ((statement.describes() || topics.is_empty()) && explains())
}

/// What is said to test a hypothesis, and the first statement of what would disprove one.
fn tests_and_disproof(document: &Document) -> (Vec<&Statement>, Option<&Statement>) {
    let (mut said, mut disproof, mut since_claim) = (Vec::new(), None, usize::MAX);
    for statement @ Statement { topics, nearest, label, words, .. } in document.content() {
        let claims = assumes(&statement) || names_cause(&statement);
        since_claim = if claims { 0 } else { since_claim.saturating_add(1) };
        let within = claims || topics.has_any(&[Topic::Hypothesis, Topic::Cause]);
        let tests = || nearest.has_any(&[Topic::Verification, Topic::Tests]) || words.has(&TESTED);
        if (within && tests()) || (since_claim <= REACH && label.has(Topic::Verification)) {
            said.push(statement);
        }
        let labelled = nearest.has(Topic::Disproof) && !nearest.has(Topic::Contingency);
        if labelled || (within && words.has(&DISPROVES)) {
            disproof.get_or_insert(statement);
        }
    }
    (said, disproof)
}

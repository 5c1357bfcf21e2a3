//! `hypothesis-validation`: the plan's assumption is stated, tested, and could have been wrong.

use andon_text::{Phrases, Words};

use super::{Mark, cite, quote};
use crate::assessment::Found;
use crate::document::{Document, Statement, Topic};
use crate::evidence::{Evidence, Kind, Status};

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
static REPAIRS: Phrases = Phrases::new("fix, fixes, fixing, bug, bugfix, hotfix, regression");
static TESTED: Phrases = Phrases::new(
    "verified, verify, confirm*, validated, validate, reproduc*, repro, checked, check by, tested,
    measured, ran, proved, proven, spike, experiment, bisect*, profiled, observed, logs show,
    reveal*, traced",
);
static DISPROVES: Phrases = Phrases::new(
    "if wrong, if this is wrong, if that is wrong, if it is wrong, if i am wrong, if im wrong,
    if false, if not, if instead, if it still, disprov*, falsif*, refut*, would rule out, otherwise",
);

pub(crate) fn mark(document: &Document, evidence: &[Evidence], found: &mut Found) -> Mark {
    const TEST: &str =
        "Run the quickest command that tests it, and add a `VALIDATION:` line with what it showed.";
    const STATE: &str =
        "Add `HYPOTHESIS:`, `VALIDATION:` and `IF WRONG:` lines for what the plan most depends on.";
    let assumption = document.in_scope().find(assumes);
    let claim = assumption.or_else(|| document.in_scope().find(names_cause));
    let (test_line, disproof) = test_and_disproof(document);
    let holds =
        |item: &&Evidence| item.kind == Kind::Validation && item.status != Status::Contradicted;
    let validation = evidence.iter().find(holds).filter(|item| item.ran);
    let test_line = test_line.or(validation.map(|item| item.line));
    found.hypothesis = claim.is_some() && test_line.is_some();
    match (claim, test_line, disproof) {
        (Some(claim), Some(test), Some(disproof)) => Mark::pass(format!(
            "The hypothesis on line {} is tested on line {test}, and line {} says what would disprove it.",
            claim.line, disproof.line
        )),
        (Some(claim), Some(_), None) => Mark::partial(
            format!("Nothing says what would disprove the hypothesis on {}.", cite(claim)),
            "Add an `IF WRONG:` line with what you would have seen instead.",
        ),
        (Some(claim), None, _) if assumption.is_some() => {
            Mark::partial(format!("The assumption on {} is not tested.", cite(claim)), TEST)
        }
        (Some(claim), None, _) => {
            Mark::fail(format!("The cause claimed on {} is not tested.", cite(claim)), TEST)
        }
        (None, ..) if let Some(fix) = called_a_fix(document) => Mark::fail(
            format!("The plan is a fix ({}) with no hypothesis of the cause.", quote(fix)),
            STATE,
        ),
        (None, ..) => Mark::partial("The plan names no assumption that it depends on.", STATE),
    }
}

fn assumes(statement: &&Statement) -> bool {
    statement.nearest.has(Topic::Hypothesis) || statement.words.has(&ASSUMES)
}

fn names_cause(statement: &&Statement) -> bool {
    let Statement { topics, nearest, words, .. } = statement;
    let explains = || words.has(&NAMES_CAUSE) || (words.has(&BECAUSE) && words.has(&SYMPTOMS));
    nearest.has(Topic::Cause) || ((statement.describes() || topics.is_empty()) && explains())
}

/// The first line that tests a hypothesis, and the first statement of what would disprove one.
fn test_and_disproof(document: &Document) -> (Option<usize>, Option<&Statement>) {
    let (mut test_line, mut disproof, mut since_claim) = (None, None, usize::MAX);
    for statement @ Statement { topics, nearest, label, words, .. } in document.content() {
        let claims = assumes(&statement) || names_cause(&statement);
        since_claim = if claims { 0 } else { since_claim.saturating_add(1) };
        let within = claims || topics.has_any(&[Topic::Hypothesis, Topic::Cause]);
        let tests = || nearest.has_any(&[Topic::Verification, Topic::Tests]) || words.has(&TESTED);
        if (within && tests()) || (since_claim <= REACH && label.has(Topic::Verification)) {
            test_line.get_or_insert(statement.line);
        }
        let labelled = nearest.has(Topic::Disproof) && !nearest.has(Topic::Contingency);
        if labelled || (within && words.has(&DISPROVES)) {
            disproof.get_or_insert(statement);
        }
    }
    (test_line, disproof)
}

/// The title or the goal, if it calls the work a fix.
fn called_a_fix(document: &Document) -> Option<&str> {
    let title = Some(document.title.as_str()).filter(|title| Words::new(title).has(&REPAIRS));
    let goal = document.about(Topic::Goal).next().map(|goal| goal.body.as_str());
    title.or(goal.filter(|goal| Words::new(goal).starts_with(&REPAIRS)))
}

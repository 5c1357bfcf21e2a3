//! `hypothesis-validation`: the plan's assumption is stated, tested, and could have been wrong.

use andon_text::{Phrases, Words};

use super::{Mark, cite, quote};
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

pub struct Hypothesis<'a> {
    /// The title or goal, if it calls the work a fix.
    fix: Option<&'a str>,
    assumption: Option<&'a Statement>,
    cause: Option<&'a Statement>,
    test_line: Option<usize>,
    disproof: Option<&'a Statement>,
}

impl<'a> Hypothesis<'a> {
    pub fn read(document: &'a Document, evidence: &[Evidence]) -> Self {
        let prose = document.prose().filter(|statement| !statement.is_set_aside());
        let assumes = |statement: &Statement| {
            statement.nearest.has(Topic::Hypothesis) || statement.words.has(&ASSUMES)
        };
        let names_cause = |statement: &Statement| {
            let reports = statement.describes() || statement.topics.is_empty();
            let explains = || {
                statement.words.has(&NAMES_CAUSE)
                    || (statement.words.has(&BECAUSE) && statement.words.has(&SYMPTOMS))
            };
            statement.nearest.has(Topic::Cause) || (reports && explains())
        };
        let (mut test_line, mut disproof, mut since_claim) = (None, None, usize::MAX);
        for statement in document.content() {
            let claims = assumes(statement) || names_cause(statement);
            since_claim = if claims { 0 } else { since_claim.saturating_add(1) };
            let within = claims || statement.topics.has_any(&[Topic::Hypothesis, Topic::Cause]);
            let near = since_claim <= REACH;
            let tests = (within
                && (statement.nearest.has_any(&[Topic::Verification, Topic::Tests])
                    || statement.words.has(&TESTED)))
                || (near && statement.label.has(Topic::Verification));
            if tests {
                test_line.get_or_insert(statement.line);
            }
            let labelled = statement.nearest.has(Topic::Disproof)
                && !statement.nearest.has(Topic::Contingency);
            if labelled || (within && statement.words.has(&DISPROVES)) {
                disproof.get_or_insert(statement);
            }
        }
        let validation = evidence
            .iter()
            .find(|item| item.kind == Kind::Validation && item.status != Status::Contradicted);
        Self {
            fix: Some(document.title.as_str())
                .filter(|title| Words::new(title).has(&REPAIRS))
                .or_else(|| {
                    let goal = document.about(Topic::Goal).next().map(|goal| goal.body.as_str());
                    goal.filter(|goal| Words::new(goal).starts_with(&REPAIRS))
                }),
            assumption: prose.clone().find(|statement| assumes(statement)),
            cause: prose.clone().find(|statement| names_cause(statement)),
            test_line: test_line.or(validation.filter(|item| item.ran).map(|item| item.line)),
            disproof,
        }
    }

    pub fn is_tested(&self) -> bool {
        self.assumption.or(self.cause).is_some() && self.test_line.is_some()
    }

    pub fn mark(&self) -> Mark {
        const TEST: &str = "Run the quickest command that tests it, and add a `VALIDATION:` line with what it showed.";
        const STATE: &str = "Add `HYPOTHESIS:`, `VALIDATION:` and `IF WRONG:` lines for what the plan most depends on.";
        match (self.assumption.or(self.cause), self.test_line, self.disproof) {
            (Some(claim), Some(test), Some(disproof)) => Mark::pass(format!(
                "The hypothesis on line {} is tested on line {test}, and line {} says what would disprove it.",
                claim.line, disproof.line
            )),
            (Some(claim), Some(_), None) => Mark::partial(
                format!("Nothing says what would disprove the hypothesis on {}.", cite(claim)),
                "Add an `IF WRONG:` line with what you would have seen instead.",
            ),
            (Some(claim), None, _) if self.assumption.is_some() => {
                Mark::partial(format!("The assumption on {} is not tested.", cite(claim)), TEST)
            }
            (Some(claim), None, _) => {
                Mark::fail(format!("The cause claimed on {} is not tested.", cite(claim)), TEST)
            }
            (None, ..) if let Some(fix) = self.fix => Mark::fail(
                format!("The plan is a fix ({}) with no hypothesis of the cause.", quote(fix)),
                STATE,
            ),
            (None, ..) => Mark::partial("The plan names no assumption that it depends on.", STATE),
        }
    }
}

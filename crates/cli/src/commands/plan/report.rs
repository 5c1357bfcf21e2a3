//! What `andon plan check` and `andon plan store` print.

use std::collections::BTreeMap;

use andon_core::record::{Action, AssessedPlan, PlanFact, Ruling, Verdict};
use andon_engine::Handled;
use andon_plan::assessment::{Found, Grade, Irreversible};
use andon_plan::evidence::{Evidence, Status};
use anstyle::Style;
use serde::Serialize;

use crate::output::{self, BAD, DOUBTFUL, GOOD, PLAIN, QUIET, say};

#[derive(Serialize)]
pub(crate) struct Report {
    pub verdict: Verdict,
    irreversible: bool,
    irreversible_because: Vec<Irreversible>,
    found: Found,
    dimensions: BTreeMap<&'static str, &'static str>,
    reasons: BTreeMap<&'static str, String>,
    /// The dimensions that are `partial` only because the checks could not tell.
    unverified: Vec<&'static str>,
    evidence: Vec<Evidence>,
    findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    #[serde(skip)]
    plan: AssessedPlan,
}

#[derive(Serialize)]
struct Finding {
    gate: String,
    verdict: Verdict,
    message: String,
    remedy: String,
}

impl Report {
    pub(crate) fn new(Handled { event, decision, .. }: &Handled) -> Self {
        let plan =
            event.plan.as_ref().and_then(PlanFact::under_review).cloned().unwrap_or_default();
        let assessment = plan.assessment.clone();
        let graded =
            || assessment.dimensions.iter().map(|result| (result.dimension.into_str(), result));
        let unverified = graded().filter(|(_, result)| result.grade == Grade::Unverified);
        let is_said =
            |ruling: &&Ruling| !matches!(ruling.action, Action::Observed | Action::Passed);
        let finding = |Ruling { gate, action, message, remedy, .. }| Finding {
            gate,
            verdict: action.verdict(),
            message,
            remedy,
        };
        let mut findings: Vec<_> =
            decision.rulings.iter().filter(is_said).cloned().map(finding).collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict));
        Self {
            verdict: decision.verdict(),
            irreversible: plan.is_irreversible(),
            found: assessment.found,
            dimensions: graded().map(|(id, result)| (id, grade(result.grade).1)).collect(),
            reasons: graded().map(|(id, result)| (id, result.reason.clone())).collect(),
            unverified: unverified.map(|(id, _)| id).collect(),
            irreversible_because: assessment.irreversible,
            evidence: assessment.evidence,
            findings,
            stored: None,
            result: None,
            plan,
        }
    }

    pub(crate) fn stored(self, stored: bool, result: String) -> Self {
        Self { stored: Some(stored), result: Some(result), ..self }
    }

    pub(crate) fn print(&self, json: bool) {
        if json {
            return output::json(self);
        }
        for result in &self.plan.assessment.dimensions {
            let (style, word) = grade(result.grade);
            let word = if result.grade == Grade::Unverified { "unverified" } else { word };
            output::styled(&[
                (style, &format!("{word:<11}")),
                (PLAIN, result.dimension.into_str()),
            ]);
        }
        self.print_evidence();
        if !self.findings.is_empty() {
            output::line("");
        }
        for Finding { gate, verdict, message, remedy } in &self.findings {
            let word = if *verdict == Verdict::Allow { "lifted" } else { verdict.into_str() };
            // What blocks comes first, and is all that has to be done now.
            let remedy = if *verdict == self.verdict { remedy } else { "" };
            let text = format!(" andon {gate}: {message}\n{remedy}");
            output::styled(&[(output::style_of(*verdict), word), (PLAIN, text.trim_end())]);
        }
        output::line("");
        if self.irreversible {
            output::line(self.plan.irreversibility());
        }
        let style = output::style_of(self.verdict);
        output::styled(&[(PLAIN, "Verdict: "), (style, self.verdict.into_str())]);
        self.result.iter().for_each(output::line);
    }

    fn print_evidence(&self) {
        let with = |status| self.evidence.iter().filter(move |entry| entry.status == status);
        let count = |status| with(status).count();
        if !self.evidence.is_empty() {
            let [right, wrong, open] =
                [Status::Confirmed, Status::Contradicted, Status::Unverified].map(count);
            say!("\nEvidence: {right} confirmed, {wrong} contradicted, {open} unverified");
        }
        for unverified in with(Status::Unverified).filter(|entry| !entry.suspect).take(10) {
            say!(QUIET, "  line {} {}", unverified.line, unverified.detail);
        }
    }
}

fn grade(grade: Grade) -> (Style, &'static str) {
    match grade {
        Grade::Pass => (GOOD, "pass"),
        Grade::Partial | Grade::Unverified => (DOUBTFUL, "partial"),
        Grade::Fail => (BAD, "fail"),
    }
}

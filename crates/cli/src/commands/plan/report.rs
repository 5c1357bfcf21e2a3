//! What `andon plan check` and `andon plan store` print.

use std::collections::BTreeMap;

use andon_core::record::{Action, AssessedPlan, PlanFact, Verdict};
use andon_engine::Handled;
use andon_plan::assessment::{Found, Grade, Irreversible};
use andon_plan::evidence::{Evidence, Status};
use anstyle::Style;
use serde::Serialize;

use crate::output::{self, BAD, DOUBTFUL, GOOD, QUIET};

#[derive(Serialize)]
pub struct Report {
    pub verdict: Verdict,
    irreversible: bool,
    irreversible_because: Vec<Irreversible>,
    found: Found,
    dimensions: BTreeMap<&'static str, &'static str>,
    reasons: BTreeMap<&'static str, String>,
    /// The dimensions that are `partial` only because the checks could not read the plan.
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
    pub fn new(Handled { event, decision, .. }: &Handled) -> Self {
        let plan =
            event.plan.as_ref().and_then(PlanFact::under_review).cloned().unwrap_or_default();
        let assessment = plan.assessment.clone();
        let graded = || assessment.dimensions.iter().map(|it| (it.dimension.id(), it));
        let said = decision
            .rulings
            .iter()
            .filter(|ruling| !matches!(ruling.action, Action::Observed | Action::Passed));
        let mut findings: Vec<Finding> = said
            .map(|ruling| Finding {
                gate: ruling.gate.clone(),
                verdict: ruling.action.verdict(),
                message: ruling.message.clone(),
                remedy: ruling.remedy.clone(),
            })
            .collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict));
        Self {
            verdict: decision.verdict(),
            irreversible: plan.is_irreversible(),
            found: assessment.found,
            dimensions: graded().map(|(id, it)| (id, grade(it.grade).1)).collect(),
            reasons: graded().map(|(id, it)| (id, it.reason.clone())).collect(),
            unverified: graded()
                .filter(|(_, it)| it.grade == Grade::Unverified)
                .map(|(id, _)| id)
                .collect(),
            irreversible_because: assessment.irreversible,
            evidence: assessment.evidence,
            findings,
            stored: None,
            result: None,
            plan,
        }
    }

    pub fn stored(self, stored: bool, result: String) -> Self {
        Self { stored: Some(stored), result: Some(result), ..self }
    }

    pub fn print(&self, json: bool) {
        if json {
            return output::json(self);
        }
        for result in &self.plan.assessment.dimensions {
            let (style, word) = grade(result.grade);
            let word = if result.grade == Grade::Unverified { "unverified" } else { word };
            output::styled(&[
                (style, &format!("{word:<11}")),
                (Style::new(), result.dimension.id()),
            ]);
        }
        self.print_evidence();
        if !self.findings.is_empty() {
            output::line("");
        }
        for Finding { gate, verdict, message, remedy } in &self.findings {
            let word = if *verdict == Verdict::Allow { "lifted" } else { verdict.word() };
            // What blocks comes first, and is all that has to be done now.
            let remedy = if *verdict == self.verdict { remedy } else { "" };
            let text = format!(" andon {gate}: {message}\n{remedy}");
            output::styled(&[(output::style_of(*verdict), word), (Style::new(), text.trim_end())]);
        }
        output::line("");
        if self.irreversible {
            output::line(self.plan.irreversibility());
        }
        let style = output::style_of(self.verdict);
        output::styled(&[(Style::new(), "Verdict: "), (style, self.verdict.word())]);
        self.result.iter().for_each(output::line);
    }

    fn print_evidence(&self) {
        let with = |status| self.evidence.iter().filter(move |it| it.status == status);
        if !self.evidence.is_empty() {
            output::line(format!(
                "\nEvidence: {} confirmed, {} contradicted, {} unverified",
                with(Status::Confirmed).count(),
                with(Status::Contradicted).count(),
                with(Status::Unverified).count(),
            ));
        }
        for unverified in with(Status::Unverified).take(10) {
            output::styled(&[(
                QUIET,
                &format!("  line {} {}", unverified.line, unverified.detail),
            )]);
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

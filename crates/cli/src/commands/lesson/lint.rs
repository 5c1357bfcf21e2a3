//! `andon lesson lint`: what has gone stale around the lessons.

use andon_claude::instructions;
use andon_store::Workspace;
use andon_store::lessons::lint;
use andon_text::count;
use anstyle::Style;

use crate::failure::{Outcome, exit_code};
use crate::output::{self, DOUBTFUL, STRONG};

pub fn run(workspace: &Workspace, json: bool) -> Outcome {
    let sources = workspace.sources();
    let report = lint::lint(&sources, &instructions::find(&workspace.repo.root));
    if json {
        output::json(&report);
    } else {
        for finding in &report.findings {
            output::styled(&[
                (STRONG, &format!("{}:{}: ", finding.path, finding.line)),
                (DOUBTFUL, finding.rule),
                (Style::new(), &format!(": {}", finding.message)),
            ]);
        }
        output::line(format!(
            "{} in {} and {}. Each session is pushed about {} tokens.",
            count(report.findings.len(), "finding"),
            count(report.lessons, "lesson"),
            count(report.documents, "instruction file"),
            report.push_tokens
        ));
    }
    Ok(exit_code(report.findings.is_empty()))
}

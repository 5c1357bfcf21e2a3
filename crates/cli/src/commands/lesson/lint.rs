//! `andon lesson lint`: what has gone stale around the lessons.

use andon_claude::instructions;
use andon_store::Workspace;
use andon_store::lessons::lint::{self, Finding, Report};
use andon_text::count;

use crate::arguments::Format;
use crate::failure::{Outcome, exit_code};
use crate::output::{self, DOUBTFUL, PLAIN, STRONG, say};

pub(crate) fn run(workspace: &Workspace, format: Format) -> Outcome {
    let report = lint::lint(&workspace.sources(), &instructions::find(&workspace.repo.root));
    format.print(&report, || print(&report));
    Ok(exit_code(report.findings.is_empty()))
}

fn print(Report { lessons, documents, push_tokens, findings }: &Report) {
    for Finding { rule, path, line, message } in findings {
        let (place, message) = (format!("{path}:{line}: "), format!(": {message}"));
        output::styled(&[(STRONG, &place), (DOUBTFUL, rule), (PLAIN, &message)]);
    }
    let checked = [count(*lessons, "lesson"), count(*documents, "instruction file")].join(" and ");
    let found = count(findings.len(), "finding");
    say!("{found} in {checked}. Each session is pushed about {push_tokens} tokens.");
}

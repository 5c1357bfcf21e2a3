//! `andon lesson lint`: what has gone stale around the lessons.

use andon_claude::instructions;
use andon_store::Workspace;
use andon_store::lessons::lint::{self, Finding, Report};
use andon_text::count;

use crate::arguments::Format;
use crate::failure::{Outcome, exit_code};
use crate::output::{self, DOUBTFUL, PLAIN, QUIET, STRONG, say};

pub(crate) fn run(workspace: &Workspace, format: Format) -> Outcome {
    let report = lint::lint(&workspace.sources(), &instructions::find(&workspace.repo.root));
    format.print(&report, || print(&report));
    Ok(exit_code(report.findings.is_empty()))
}

fn print(Report { lessons, documents, push_tokens, findings, notes }: &Report) {
    for (list, label, style) in [(notes, "note: ", QUIET), (findings, "", DOUBTFUL)] {
        for Finding { rule, path, line, message } in list {
            let (place, message) = (format!("{path}:{line}: {label}"), format!(": {message}"));
            output::styled(&[(STRONG, &place), (style, rule), (PLAIN, &message)]);
        }
    }
    if notes.iter().any(|note| note.rule == lint::NO_SITUATIONS) {
        say!(
            "`andon lesson confirm ID --situation TEXT` adds a request that would lead to a failure."
        );
    }
    let checked = [count(*lessons, "lesson"), count(*documents, "instruction file")].join(" and ");
    let found = count(findings.len(), "finding");
    say!("{found} in {checked}. Each session is pushed about {push_tokens} tokens.");
}

//! `andon plan show`.

use andon_core::world::Heir;
use andon_store::Workspace;
use andon_text as text;
use serde_json::json;

use crate::arguments::Format;
use crate::failure::{DONE, Outcome};
use crate::output::{self, say};

pub(crate) fn run(workspace: &Workspace, format: Format) -> Outcome {
    // From a terminal, a plan left for the next session comes before the latest session's.
    let in_terminal = workspace.journal.id.is_terminal();
    let waiting = in_terminal.then(|| workspace.plans().waiting(Heir::NextSession)).flatten();
    let (state, in_words) = match waiting {
        Some(_) => ("waiting", "waiting for the next session"),
        None => ("in_force", "in force"),
    };
    let Some(plan) = waiting.or_else(|| workspace.current_session()?.1.plan.in_force) else {
        let none = "No plan is in force. `andon plan store FILE` stores one.";
        format.print(&json!({ "state": "none" }), || output::line(none));
        return DONE;
    };
    let body = workspace.plans().text(plan.id).unwrap_or_else(|why| format!("(Its text {why}.)"));
    if format.json {
        output::json(&json!({
            "state": state,
            "title": plan.outline.title,
            "path": plan.path,
            "goal": plan.outline.goal,
            "done_when": plan.outline.done_when,
            "verdict": plan.verdict,
            "irreversible": plan.irreversible,
            "revisions": plan.revisions,
            "warnings": plan.warnings,
            "overridden": plan.overridden,
            "text": body,
        }));
        return DONE;
    }
    say!("Plan:      {}, {in_words}", plan.name());
    say!("Verdict:   {}", plan.verdict.into_str());
    say!("Revisions: {}", plan.revisions);
    if !plan.warnings.is_empty() {
        say!("Warnings:  {}", text::list(&plan.warnings));
    }
    if !plan.overridden.is_empty() {
        say!("Override:  the user lifted {}", text::list(&plan.overridden));
    }
    say!("\n{}", text::clean(&body).trim_end());
    DONE
}

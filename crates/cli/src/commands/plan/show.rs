//! `andon plan show`.

use std::process::ExitCode;

use andon_core::record::PlanSummary;
use andon_core::world::Heir;
use andon_store::Workspace;
use andon_text as text;
use serde_json::json;

use crate::failure::Outcome;
use crate::output;

pub fn run(workspace: &Workspace, as_json: bool) -> Outcome {
    let Some((plan, state)) = find(workspace) else {
        match as_json {
            true => output::json(&json!({ "state": "none" })),
            false => output::line("No plan is in force. `andon plan store FILE` stores one."),
        }
        return Ok(ExitCode::SUCCESS);
    };
    let body = workspace.plans().text(plan.id).unwrap_or_else(|why| format!("(Its text {why}.)"));
    if as_json {
        output::json(&json!({
            "state": state.id,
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
        return Ok(ExitCode::SUCCESS);
    }
    output::line(format!("Plan:      {}, {}", plan.name(), state.words));
    output::line(format!("Verdict:   {}", plan.verdict.word()));
    output::line(format!("Revisions: {}", plan.revisions));
    if !plan.warnings.is_empty() {
        output::line(format!("Warnings:  {}", text::list(&plan.warnings)));
    }
    if !plan.overridden.is_empty() {
        output::line(format!("Override:  the user lifted {}", text::list(&plan.overridden)));
    }
    output::line(format!("\n{}", text::clean(&body).trim_end()));
    Ok(ExitCode::SUCCESS)
}

struct State {
    id: &'static str,
    words: &'static str,
}

const IN_FORCE: State = State { id: "in_force", words: "in force" };
const WAITING: State = State { id: "waiting", words: "waiting for the next session" };

/// From a terminal, that is the plan left for the next session, or else the latest session's.
fn find(workspace: &Workspace) -> Option<(PlanSummary, State)> {
    let waiting = || workspace.plans().waiting(Heir::NextSession);
    match workspace.journal.id.is_terminal().then(waiting).flatten() {
        Some(plan) => Some((plan, WAITING)),
        None => Some((workspace.current_session()?.1.plan.in_force?, IN_FORCE)),
    }
}

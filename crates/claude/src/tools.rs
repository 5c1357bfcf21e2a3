//! Reads the inputs and results of Claude Code's tools.

use std::path::PathBuf;

use andon_core::host::ToolKind;
use andon_core::input::{Ending, Outcome, PlanText, Syntax, Tool, ToolCall};
use andon_core::observe::is_issue_url;
use andon_host::json::{fields, fingerprint};
use andon_host::mcp::{self, shown};
use andon_text::listed;
use serde::Deserialize;
use serde_json::value::RawValue;

/// What the model is shown for a command that printed nothing.
const NO_OUTPUT: &str = "(Bash completed with no output)";

/// The input fields of all the tools that andon understands.
#[derive(Default, Deserialize)]
struct ToolInput {
    command: Option<String>,
    #[serde(alias = "notebook_path", alias = "planFilePath")]
    file_path: Option<PathBuf>,
    old_string: Option<String>,
    #[serde(alias = "new_source")]
    new_string: Option<String>,
    replace_all: Option<bool>,
    content: Option<String>,
    pattern: Option<String>,
    plan: Option<String>,
    prompt: Option<String>,
    url: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    #[serde(alias = "content")]
    stdout: Option<String>,
    stderr: Option<String>,
    persisted_output_path: Option<PathBuf>,
    background_task_id: Option<String>,
    bash_edit_diff: Option<EditDiff>,
    plan: Option<String>,
    file_path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct EditDiff {
    changed_files: Vec<PathBuf>,
}

/// One call of a PostToolBatch.
#[derive(Deserialize)]
pub(crate) struct BatchedCall<'a> {
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
}

impl BatchedCall<'_> {
    pub(crate) fn read(&self) -> Option<(ToolCall, Ending)> {
        let call = call(self.tool_use_id.as_deref(), self.tool_name.as_deref(), self.tool_input)?;
        Some((call, ending(shown(self.tool_response))))
    }
}

pub(crate) fn ending(shown: String) -> Ending {
    match shown.strip_prefix("<tool_use_error>") {
        why if is_refusal(why.unwrap_or(&shown)) => Ending::Refused,
        Some(why) => Ending::Invalid(why.trim_end().trim_end_matches("</tool_use_error>").into()),
        None => Ending::Shown(shown),
    }
}

pub(crate) fn call(
    id: Option<&str>,
    name: Option<&str>,
    input: Option<&RawValue>,
) -> Option<ToolCall> {
    let (id, name) = (id.unwrap_or_default().to_owned(), name?);
    let tool = mcp::tool(name, input).or_else(|| tool(name, fields(input))).unwrap_or(Tool::Other);
    Some(ToolCall { id, name: name.to_owned(), tool, input: fingerprint(name, input) })
}

/// The host has no flag for a call that was refused, so only the opening words show it.
fn is_refusal(shown: &str) -> bool {
    let openings = "PreToolUse:*, andon *, The user doesn't want to*, User rejected*,
        [Request interrupted*, Permission to use*, Permission for this*,
        Claude requested permissions*, File is in a directory that is denied*,
        Sibling tool call errored*, Cancelled*";
    listed(openings, shown)
}

fn tool(name: &str, given: ToolInput) -> Option<Tool> {
    let Some((_, kind)) = crate::HOST.tools.iter().find(|(known, _)| *known == name) else {
        let fetches_issue = name == "WebFetch" && given.url.as_deref().is_some_and(is_issue_url);
        return match fetches_issue {
            true => Some(Tool::ReadIssue),
            false => Some(Tool::Watch { command: given.command.filter(|_| name == "Monitor")? }),
        };
    };
    Some(match kind {
        ToolKind::Shell => {
            let syntax = if name == "PowerShell" { Syntax::PowerShell } else { Syntax::Bash };
            Tool::Shell { command: given.command?, syntax }
        }
        ToolKind::Edit => Tool::Edit {
            path: given.file_path?,
            old: given.old_string.unwrap_or_default(),
            new: given.new_string.unwrap_or_default(),
            everywhere: given.replace_all.unwrap_or_default(),
        },
        ToolKind::Write => {
            Tool::Write { path: given.file_path?, content: given.content.unwrap_or_default() }
        }
        ToolKind::Read => Tool::Read { path: given.file_path? },
        ToolKind::Search => Tool::Search { pattern: given.pattern? },
        ToolKind::EnterPlan => Tool::EnterPlan,
        ToolKind::SubmitPlan => Tool::SubmitPlan(PlanText {
            text: given.plan.unwrap_or_default(),
            path: given.file_path,
        }),
        ToolKind::Schedule => Tool::Schedule { prompt: given.prompt? },
        ToolKind::Delegate => Tool::Delegate,
    })
}

pub(crate) fn success(call: &mut ToolCall, response: Option<&RawValue>) -> Outcome {
    match &mut call.tool {
        Tool::Shell { .. } if mcp::is_added(&call.name) => {
            Outcome { output: mcp::printed(shown(response)), ..Outcome::default() }
        }
        Tool::Shell { .. } => {
            let response: Response = fields(response);
            let mut output = response.stdout.filter(|text| text != NO_OUTPUT).unwrap_or_default();
            if let Some(stderr) = response.stderr.filter(|stderr| !stderr.is_empty()) {
                output = format!("{output}\n{stderr}");
            }
            Outcome {
                output,
                saved_output: response.persisted_output_path,
                changed: response.bash_edit_diff.unwrap_or_default().changed_files,
                background: response.background_task_id.is_some(),
                ..Outcome::default()
            }
        }
        // After approval the input is empty, and the plan is in the response.
        Tool::SubmitPlan(plan) => {
            if let Response { plan: Some(text), file_path: path, .. } = fields(response) {
                *plan = PlanText { text, path };
            }
            Outcome::default()
        }
        // An edit's response holds the whole file, and says nothing new.
        Tool::Edit { .. } | Tool::Write { .. } => Outcome::default(),
        _ => {
            Outcome { output: response.map_or("", RawValue::get).to_owned(), ..Outcome::default() }
        }
    }
}

pub(crate) fn failure(error: Option<String>, interrupted: bool) -> Outcome {
    let output = error.unwrap_or_default();
    let code = output.lines().next().and_then(|line| line.strip_prefix("Exit code ")?.parse().ok());
    let refused = interrupted || is_refusal(&output);
    Outcome { failed: true, code, refused, output, ..Outcome::default() }
}

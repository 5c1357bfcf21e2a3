//! Reads what Claude Code sends to a hook.

use std::path::PathBuf;

use andon_core::input::{Agent, Background, Happening, Input, Notification};
use andon_host::{BadPayload, Payload, json, start};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::tools::{self, BatchedCall};

/// Claude Code adds fields often, and leaves out or nulls others, so nothing is required.
#[derive(Deserialize)]
struct Wire<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    transcript_path: Option<PathBuf>,
    cwd: Option<PathBuf>,
    permission_mode: Option<String>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    source: Option<String>,
    prompt: Option<String>,
    command_name: Option<String>,
    command_args: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_calls: Option<Vec<BatchedCall<'a>>>,
    error: Option<String>,
    is_interrupt: Option<bool>,
    last_assistant_message: Option<String>,
    #[serde(borrow)]
    background_tasks: Option<Vec<&'a RawValue>>,
    file_path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
struct BackgroundTask {
    command: Option<String>,
}

fn background(task: &RawValue) -> Background {
    let task: BackgroundTask = json::fields(Some(task));
    task.command.map_or(Background::Other, Background::Command)
}

/// `None` for an event that andon has no use for.
pub fn read_payload(bytes: &[u8], unattended: bool) -> Result<Option<Payload>, BadPayload> {
    Payload::read(bytes, |text| {
        let mut wire: Wire = serde_json::from_str(text)?;
        let event = wire.hook_event_name.take().unwrap_or_default();
        let Some(happening) = wire.happening(&event) else { return Ok(None) };
        let kind = wire.agent_type.unwrap_or_default();
        let input = Input {
            agent: wire.agent_id.map(|id| Agent { id, kind }),
            cwd: wire.cwd.or_else(|| std::env::current_dir().ok()).unwrap_or_default(),
            planning: wire.permission_mode.as_deref() == Some("plan"),
            unattended,
            happening,
        };
        Ok(Some(Payload {
            transcript: wire.transcript_path,
            ..Payload::new(bytes, event, wire.session_id, input)
        }))
    })
}

impl Wire<'_> {
    fn happening(&mut self, event: &str) -> Option<Happening> {
        let call =
            || tools::call(self.tool_use_id.as_deref(), self.tool_name.as_deref(), self.tool_input);
        Some(match event {
            "SessionStart" => Happening::SessionStart(start(self.source.as_deref())),
            "SubagentStart" => Happening::SubagentStart,
            "UserPromptSubmit" => prompt(self.prompt.take()?),
            // Only a command that a person typed is expanded: a scheduled one is not.
            "UserPromptExpansion" if self.command_name.as_deref() == Some("andon:allow") => {
                Happening::Allow(self.command_args.take().unwrap_or_default())
            }
            "PreToolUse" => Happening::Before(call()?),
            "PostToolUse" => {
                let mut call = call()?;
                let outcome = tools::success(&mut call, self.tool_response);
                Happening::After(call, outcome)
            }
            "PostToolUseFailure" => {
                let interrupted = self.is_interrupt == Some(true);
                Happening::After(call()?, tools::failure(self.error.take(), interrupted))
            }
            "PostToolBatch" => Happening::Replied(
                self.tool_calls.take()?.iter().filter_map(BatchedCall::read).collect(),
            ),
            // Compaction runs as a subagent that has no type.
            "SubagentStop" if self.agent_type.as_deref().is_none_or(str::is_empty) => return None,
            "Stop" | "SubagentStop" => Happening::Stop {
                message: self.last_assistant_message.take().unwrap_or_default(),
                background: self
                    .background_tasks
                    .iter()
                    .flatten()
                    .copied()
                    .map(background)
                    .collect(),
            },
            "ConfigChange" => Happening::SettingsChanged(self.file_path.take()?),
            _ => return None,
        })
    }
}

/// The session that the input of a status line's command is about.
pub fn status_line_session(input: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct StatusLine {
        session_id: String,
    }
    serde_json::from_str(input).ok().map(|line: StatusLine| line.session_id)
}

pub(crate) fn prompt(text: String) -> Happening {
    if !text.trim_start().starts_with("<task-notification>") {
        return Happening::Prompt(text);
    }
    let tag = |name| tag(&text, name).map(str::trim);
    Happening::Notification(Notification {
        call: tag("tool-use-id").map(str::to_owned),
        succeeded: match tag("status") {
            Some("completed") => Some(true),
            Some("failed") => Some(false),
            _ => None,
        },
        output: tag("output-file").map(PathBuf::from),
    })
}

/// The text between `<name>` and `</name>`.
pub(crate) fn tag<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>"))?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn happening(json: &str) -> Option<Happening> {
        read_payload(json.as_bytes(), false).unwrap().map(|payload| payload.input.happening)
    }

    #[test]
    fn half_a_surrogate_pair_is_replaced_and_nothing_else() {
        let json =
            r#"{"hook_event_name":"UserPromptSubmit","prompt":"\ud83d\ude00 \\ud83d \ud83d"}"#;
        assert_eq!(happening(json), Some(Happening::Prompt("😀 \\ud83d \u{fffd}".into())));
    }

    #[test]
    fn only_andons_own_command_lifts_a_block() {
        let typed = |name: &str| {
            happening(&format!(
                r#"{{"hook_event_name":"UserPromptExpansion","command_name":"{name}"}}"#
            ))
        };
        assert_eq!(typed("andon:allow"), Some(Happening::Allow(String::new())));
        assert_eq!(typed("other:allow"), None);
    }
}

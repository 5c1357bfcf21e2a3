//! Reads what Codex sends to a hook, with what only its transcript says.

use std::path::{Path, PathBuf};

use andon_core::input::{Agent, Happening, Input, Outcome, Tool, ToolCall};
use andon_host::{BadPayload, Payload, json, mcp, start};
use andon_text::Fingerprint;
use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::host::{HOST, SHELL};
use crate::plan::{self, Answer};
use crate::tools;
use crate::transcript::{self, Transcript};

/// Codex would let a hook refuse stops for ever.
const MOST_STOPS_REFUSED: usize = 8;

/// Codex leaves fields out or nulls them, so nothing is required.
#[derive(Deserialize)]
struct Wire<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    turn_id: Option<String>,
    /// For a subagent's events, that agent's.
    transcript_path: Option<PathBuf>,
    agent_transcript_path: Option<PathBuf>,
    cwd: Option<PathBuf>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    source: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    /// The shell call that a patch came in.
    parent_tool_use_id: Option<String>,
    tool_target_is_remote: Option<bool>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    last_assistant_message: Option<String>,
}

/// Whether it comes from Codex, for a hook that has not been told.
pub fn is_payload(bytes: &[u8]) -> bool {
    let has = |sign: &str| memmem::find(bytes, sign.as_bytes()).is_some();
    let is_codexs = |wire: Wire| {
        wire.turn_id.is_some() || wire.transcript_path.as_deref().is_some_and(transcript::is_named)
    };
    (has("\"turn_id\"") || has(transcript::PREFIX))
        && serde_json::from_str(&json::mend(&String::from_utf8_lossy(bytes))).is_ok_and(is_codexs)
}

/// `None` for an event that andon has no use for.
pub fn read_payload(bytes: &[u8]) -> Result<Option<Payload>, BadPayload> {
    Payload::read(bytes, |text| Ok(serde_json::from_str::<Wire>(text)?.payload(bytes)))
}

impl Wire<'_> {
    fn payload(mut self, bytes: &[u8]) -> Option<Payload> {
        let event = self.hook_event_name.take()?;
        let path = self.agent_transcript_path.take().or(self.transcript_path.clone());
        let log = Transcript::open(path.as_deref(), self.turn_id.take());
        let cwd = self.cwd.take().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let kind = self.agent_type.take().unwrap_or_default();
        let mut agent = self.agent_id.take().map(|id| Agent { id, kind });
        let (mut planning, mut implied, mut is_last_stop) = (false, None, false);
        let mut notice = None;
        if let Some(agent) =
            agent.as_mut().filter(|_| event.starts_with("Subagent") && log.is_reviewers())
        {
            agent.kind = HOST.plan_reviewer.to_owned();
        }
        let happening = match (&*event, &mut agent) {
            ("SessionStart", _) => Happening::SessionStart(start(self.source.as_deref())),
            ("SubagentStart", _) => Happening::SubagentStart,
            // A subagent's prompt is another agent's words, and resumes nothing.
            ("UserPromptSubmit", Some(agent)) => {
                self.prompt.take().filter(|task| plan::is_review(task))?;
                agent.kind = HOST.plan_reviewer.to_owned();
                Happening::SubagentStart
            }
            ("UserPromptSubmit", None) => {
                let prompt = self.prompt.take()?;
                planning = log.turn().is_planning;
                match plan::answer(&prompt, planning, |at_most| log.offer(at_most)) {
                    Some(Answer::Approves(plan)) => implied = Some(plan.approval()),
                    Some(Answer::PassesOver(told)) => notice = Some(told),
                    None => {}
                }
                Happening::Prompt(prompt)
            }
            ("PreToolUse", _) => Happening::Before(self.call(&cwd)?),
            ("PostToolUse", _) => {
                let call = self.call(&cwd)?;
                let outcome = self.outcome(&call, &log);
                Happening::After(call, outcome)
            }
            ("Stop" | "SubagentStop", agent) => {
                let turn = log.turn();
                (planning, is_last_stop) =
                    (turn.is_planning, turn.stops_refused >= MOST_STOPS_REFUSED);

                match turn.plan.filter(|_| planning && agent.is_none()) {
                    Some(plan) => plan.submission(),
                    None => Happening::Stop {
                        message: self.last_assistant_message.take().unwrap_or_default(),
                        background: Vec::new(),
                    },
                }
            }
            _ => return None,
        };
        let input = Input { agent, cwd, planning, unattended: log.is_unattended(), happening };
        let implied = implied.map(|happening| Input { happening, ..input.clone() });
        let mut payload = Payload::new(bytes, event, self.session_id, input);
        // A patch through the shell is announced twice: as a command, and then as a patch.
        if let Happening::Before(call @ ToolCall { tool: Tool::Patch(_), .. }) =
            &payload.input.happening
        {
            payload.identity = Fingerprint::of(&call.id).with(call.input);
            payload.may_repeat = self.parent_tool_use_id.is_some();
        }
        Some(Payload { transcript: self.transcript_path, implied, notice, is_last_stop, ..payload })
    }

    fn call(&self, cwd: &Path) -> Option<ToolCall> {
        let name =
            self.tool_name.as_deref().filter(|_| self.tool_target_is_remote != Some(true))?;
        let id = self.parent_tool_use_id.clone().or(self.tool_use_id.clone()).unwrap_or_default();
        Some(tools::call(id, name, self.tool_input, cwd))
    }

    fn outcome(&self, call: &ToolCall, log: &Transcript) -> Outcome {
        let shown = || mcp::shown(self.tool_response);
        match &call.tool {
            Tool::Patch(_) if self.tool_name.as_deref() != Some(SHELL) => {
                tools::patch_outcome(shown())
            }
            _ if mcp::is_added(&call.name) => tools::other_outcome(&call.tool, self.tool_response),
            Tool::Shell { .. } | Tool::Patch(_) => {
                let (status, logged) = log.result_of(&call.id).unwrap_or_default();
                // Of a command that was polled, the hook gets only the last of the output.
                tools::command_outcome(status, std::cmp::max_by_key(logged, shown(), String::len))
            }
            tool => tools::other_outcome(tool, self.tool_response),
        }
    }
}

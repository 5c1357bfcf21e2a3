//! Plays Codex's part: sends a real hook process the events of a session, and writes the transcript.
//!
//! The self-test and the tests run on it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use andon_host::{HookOutcome, scratch_env};
use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct SimulatedCodex {
    /// The `andon` to start.
    pub program: PathBuf,
    pub cwd: PathBuf,
    /// The whole environment of the hook.
    pub env: Vec<(OsString, OsString)>,
    pub session: String,
    pub transcript: PathBuf,
    turns: u64,
    calls: u64,
}

impl SimulatedCodex {
    /// A session in `cwd` whose home folders are all under `scratch`.
    pub fn new(program: &Path, cwd: &Path, scratch: &Path) -> Self {
        Self {
            program: program.to_owned(),
            cwd: cwd.to_owned(),
            env: scratch_env(scratch),
            session: "simulated-codex".to_owned(),
            transcript: scratch.join("rollout-2026-01-01T00-00-00-simulated-codex.jsonl"),
            turns: 0,
            calls: 0,
        }
    }

    pub fn log(&self, kind: &str, mut payload: Value) -> io::Result<()> {
        payload["turn_id"] = self.turns.to_string().into();
        let mut file = File::options().create(true).append(true).open(&self.transcript)?;
        file.write_all(format!("{}\n", json!({ "type": kind, "payload": payload })).as_bytes())
    }

    pub fn log_item(&self, item: Value) -> io::Result<()> {
        self.log("event_msg", json!({ "type": "item_completed", "item": item }))
    }

    /// A reply that Codex would drop is an error.
    pub fn event(&self, event: &str, mut fields: Value) -> io::Result<HookOutcome> {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = self.session.as_str().into();
        fields["turn_id"] = self.turns.to_string().into();
        fields["transcript_path"] = json!(self.transcript.to_string_lossy());
        fields["cwd"] = json!(self.cwd.to_string_lossy());
        self.send(event, fields.to_string().as_bytes(), &["--host", "codex"])
    }

    pub fn send(&self, event: &str, payload: &[u8], arguments: &[&str]) -> io::Result<HookOutcome> {
        let mut hook = Command::new(&self.program);
        hook.env_clear().envs(self.env.iter().cloned()).current_dir(&self.cwd);
        let heard = HookOutcome::of(hook.arg("hook").args(arguments), event, payload)?;
        let is_void = heard.asked
            || heard.ended_turn
            || heard.denied && (event != "PreToolUse" || heard.reason.is_empty())
            || event.ends_with("Stop") && !heard.to_agent.is_empty();
        match is_void {
            true => {
                Err(io::Error::other(format!("{event}: Codex would drop this reply: {heard:?}")))
            }
            false => Ok(heard),
        }
    }

    pub fn begin_turn(&mut self, mut row: Value) -> io::Result<()> {
        self.turns += 1;
        row["type"] = "task_started".into();
        self.log("event_msg", row)
    }

    /// `mode` is `default` or `plan`.
    pub fn prompt(&mut self, mode: &str, text: &str) -> io::Result<HookOutcome> {
        self.begin_turn(json!({ "collaboration_mode_kind": mode }))?;
        let heard = self.event("UserPromptSubmit", json!({ "prompt": text }))?;
        self.log_item(json!({ "type": "UserMessage", "content": [{ "text": text }] }))?;
        Ok(heard)
    }

    /// `run` is given the call's id, and gives the response.
    pub fn call(
        &mut self,
        tool: &str,
        command: &str,
        run: impl FnOnce(&Self, &str) -> io::Result<String>,
    ) -> io::Result<HookOutcome> {
        self.calls += 1;
        let id = format!("call_{}", self.calls);
        let mut call =
            json!({ "tool_name": tool, "tool_input": { "command": command }, "tool_use_id": id });
        let before = self.event("PreToolUse", call.clone())?;
        if before.denied {
            return Ok(before);
        }
        call["tool_response"] = run(self, &id)?.into();
        Ok(before.and(self.event("PostToolUse", call)?))
    }

    /// A shell command with a given result. It is not run.
    pub fn shell(&mut self, line: &str, code: i32, output: &str) -> io::Result<HookOutcome> {
        self.call("Bash", line, |codex, id| {
            codex.log_item(json!({
                "type": "CommandExecution", "id": id, "command": ["bash", "-lc", line],
                "cwd": codex.cwd.to_string_lossy(), "exit_code": code, "aggregated_output": output,
            }))?;
            Ok(output.to_owned())
        })
    }

    pub fn stop(&self, message: &str) -> io::Result<HookOutcome> {
        self.log_item(json!({ "type": "AgentMessage", "content": [{ "text": message }] }))?;
        let heard = self.event("Stop", json!({ "last_assistant_message": message }))?;
        match heard.sent_back {
            true => self.log_item(json!({ "type": "HookPrompt" }))?,
            false => self.log("event_msg", json!({ "type": "task_complete" }))?,
        }
        Ok(heard)
    }

    pub fn propose(&mut self, plan: &str) -> io::Result<HookOutcome> {
        self.calls += 1;
        self.log_item(
            json!({ "type": "Plan", "id": format!("plan_{}", self.calls), "text": plan }),
        )?;
        self.stop("")
    }
}

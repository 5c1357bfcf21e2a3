//! Plays Claude Code's part: sends a real hook process the events of a session, one by one.
//!
//! The demo and the tests run on it. Only the events that `hooks.json` registers are delivered.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub use andon_host::HookOutcome;
use andon_host::json::items;
use andon_host::scratch_env;
use serde_json::{Value, json};

const HOOKS_JSON: &str = include_str!("../../../hooks/hooks.json");

#[derive(Debug, Clone)]
pub struct SimulatedHost {
    /// The `andon` to start.
    pub program: PathBuf,
    pub cwd: PathBuf,
    /// The whole environment of the hook, beyond what Claude Code adds.
    pub env: Vec<(OsString, OsString)>,
    pub session: String,
    /// The id of the subagent that acts, if one does.
    pub agent: Option<String>,
    pub planning: bool,
    pub attended: bool,
    /// Whether the user says yes when a hook asks.
    pub approves: bool,
    scratch: PathBuf,
    calls: u64,
}

/// What a tool did, given that it was allowed to run.
pub enum Ran {
    /// The tool's structured response, and the text that the model is shown.
    Ok(Value, String),
    Failed(String),
}

impl Ran {
    pub fn shell(code: i32, output: &str) -> Self {
        match code {
            0 => Self::Ok(json!({ "stdout": output, "stderr": "" }), output.to_owned()),
            _ => Self::Failed(format!("Exit code {code}\n{output}")),
        }
    }
}

impl SimulatedHost {
    /// A session in `cwd` whose home folders are all under `scratch`.
    pub fn new(program: &Path, cwd: &Path, scratch: &Path) -> Self {
        Self {
            program: program.to_owned(),
            cwd: cwd.to_owned(),
            env: scratch_env(scratch),
            session: "simulated".to_owned(),
            agent: None,
            planning: false,
            attended: true,
            approves: false,
            scratch: scratch.to_owned(),
            calls: 0,
        }
    }

    /// A program as a person would start it in a terminal.
    pub fn in_terminal(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().envs(self.env.iter().cloned()).current_dir(&self.cwd);
        command
    }

    /// A program as the agent would start it.
    pub fn in_session(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.in_terminal(program);
        command.env("CLAUDECODE", "1").env("CLAUDE_CODE_SESSION_ID", &self.session);
        command.env("CLAUDE_CODE_SESSION_ATTENDED", if self.attended { "1" } else { "0" });
        command
    }

    pub fn transcript(&self) -> PathBuf {
        self.scratch.join(format!("{}.jsonl", self.session))
    }

    /// Where plan mode keeps the plan.
    pub fn plan_file(&self) -> PathBuf {
        self.scratch.join("home/.claude/plans/plan.md")
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = self.session.as_str().into();
        fields["transcript_path"] = json!(self.transcript().to_string_lossy());
        fields["cwd"] = json!(self.cwd.to_string_lossy());
        fields["permission_mode"] = json!(if self.planning { "plan" } else { "default" });
        if let Some(agent) = &self.agent {
            fields["agent_id"] = agent.as_str().into();
            fields["agent_type"] = "general-purpose".into();
        }
        fields
    }

    pub fn event(&self, event: &str, fields: Value) -> io::Result<HookOutcome> {
        if !is_registered(event, fields["tool_name"].as_str()) {
            return Ok(HookOutcome::default());
        }
        let payload = self.payload(event, fields).to_string();
        let mut outcome = self.send(event, payload.as_bytes(), &[])?;
        // The host would not wait for these, but a simulation must come out the same every time.
        let hooks = entries(event).flat_map(|entry| items(&entry["hooks"]));
        for hook in hooks.filter(|hook| hook["async"] == true) {
            let arguments: Vec<&str> =
                items(&hook["args"]).skip(1).filter_map(Value::as_str).collect();
            outcome = outcome.and(self.send(event, payload.as_bytes(), &arguments)?);
        }
        Ok(outcome)
    }

    /// Starts `andon hook` on any bytes at all. A reply that Claude Code would drop is an error.
    pub fn send(&self, event: &str, payload: &[u8], arguments: &[&str]) -> io::Result<HookOutcome> {
        HookOutcome::of(self.in_session(&self.program).arg("hook").args(arguments), event, payload)
    }

    /// `source` is `startup`, `resume`, `clear` or `compact`.
    pub fn start(&self, source: &str) -> io::Result<HookOutcome> {
        self.event("SessionStart", json!({ "source": source }))
    }

    pub fn prompt(&self, text: &str) -> io::Result<HookOutcome> {
        self.event("UserPromptSubmit", json!({ "prompt": text }))
    }

    /// The user types `/andon:allow`.
    pub fn allow(&self, words: &str) -> io::Result<HookOutcome> {
        let typed = self.prompt(&format!("/andon:allow {words}"))?;
        let fields = json!({ "command_name": "andon:allow", "command_args": words });
        Ok(typed.and(self.event("UserPromptExpansion", fields)?))
    }

    pub fn stop(&self, message: &str) -> io::Result<HookOutcome> {
        let event = if self.agent.is_some() { "SubagentStop" } else { "Stop" };
        self.event(event, json!({ "last_assistant_message": message, "background_tasks": [] }))
    }

    /// The fields of a new tool call.
    pub fn new_call(&mut self, tool: &str, input: Value) -> Value {
        self.calls += 1;
        let id = format!("toolu_{}_{}", self.agent.as_deref().unwrap_or("main"), self.calls);
        json!({ "tool_name": tool, "tool_input": input, "tool_use_id": id })
    }

    /// A model reply with one tool call, from the request to the end of the batch.
    pub fn call(
        &mut self,
        tool: &str,
        input: Value,
        run: impl FnOnce(&Self) -> io::Result<Ran>,
    ) -> io::Result<HookOutcome> {
        let mut call = self.new_call(tool, input);
        let mut outcome = self.event("PreToolUse", call.clone())?;
        let mut result = call.clone();
        let shown = if outcome.denied {
            format!("PreToolUse:{tool} hook error: {}", outcome.reason)
        } else if outcome.asked && !self.approves {
            "The user doesn't want to proceed with this tool use.".to_owned()
        } else {
            let (event, field, value, shown) = match run(self)? {
                Ran::Ok(response, shown) => ("PostToolUse", "tool_response", response, shown),
                Ran::Failed(error) => ("PostToolUseFailure", "error", json!(error), error),
            };
            result[field] = value;
            outcome = outcome.and(self.event(event, result)?);
            shown
        };
        call["tool_response"] = shown.into();
        Ok(outcome.and(self.event("PostToolBatch", json!({ "tool_calls": [call] }))?))
    }

    /// A shell command with a given result. It is not run.
    pub fn shell(&mut self, command: &str, code: i32, output: &str) -> io::Result<HookOutcome> {
        self.call("Bash", json!({ "command": command }), |_| Ok(Ran::shell(code, output)))
    }

    pub fn write(&mut self, path: impl AsRef<Path>, content: &str) -> io::Result<HookOutcome> {
        let path = self.cwd.join(path);
        let input = json!({ "file_path": path.to_string_lossy(), "content": content });
        self.call("Write", input, |_| save(&path, content))
    }

    pub fn edit(
        &mut self,
        path: impl AsRef<Path>,
        old: &str,
        new: &str,
    ) -> io::Result<HookOutcome> {
        let path = self.cwd.join(path);
        let before = std::fs::read_to_string(&path)?;
        if !before.contains(old) {
            return Err(io::Error::other(format!("{old:?} is not in {}", path.display())));
        }
        let name = path.to_string_lossy();
        let input = json!({ "file_path": name, "old_string": old, "new_string": new });
        self.call("Edit", input, |_| save(&path, &before.replacen(old, new, 1)))
    }

    pub fn enter_plan_mode(&mut self) -> io::Result<HookOutcome> {
        self.planning = true;
        self.call("EnterPlanMode", json!({}), |_| Ok(Ran::Ok(json!({}), "Entered.".into())))
    }

    /// Submits a plan, which the user approves unless a hook objects.
    pub fn submit_plan(&mut self, plan: &str) -> io::Result<HookOutcome> {
        let path = json!(self.plan_file().to_string_lossy());
        let approval = Ran::Ok(json!({ "plan": plan, "filePath": path }), "Approved.".into());
        self.planning = true;
        let input = json!({ "plan": plan, "planFilePath": path });
        let outcome = self.call("ExitPlanMode", input, |_| Ok(approval))?;
        self.planning = outcome.denied || (outcome.asked && !self.approves);
        Ok(outcome)
    }
}

/// Writes a file, and the folders above it.
pub fn save(path: &Path, content: &str) -> io::Result<Ran> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    std::fs::write(path, content)?;
    Ok(Ran::Ok(json!({}), "The file has been updated.".to_owned()))
}

/// The entries that `hooks.json` has for an event.
fn entries(event: &str) -> impl Iterator<Item = &'static Value> {
    static HOOKS: LazyLock<Value> =
        LazyLock::new(|| serde_json::from_str(HOOKS_JSON).unwrap_or_default());
    items(&HOOKS["hooks"][event])
}

/// The tools that the plugin names for an event.
pub fn registered_tools(event: &str) -> Vec<String> {
    let matchers = entries(event).filter_map(|entry| entry["matcher"].as_str());
    matchers.flat_map(|matcher| matcher.split('|')).map(str::to_owned).collect()
}

pub fn is_registered(event: &str, tool: Option<&str>) -> bool {
    entries(event).any(|entry| {
        let (Some(matcher), Some(tool)) = (entry["matcher"].as_str(), tool) else { return true };
        let fits = |name: &str| {
            name.strip_suffix(".*").map_or(name == tool, |start| tool.starts_with(start))
        };
        matcher.split('|').any(fits)
    })
}

//! The rows of a transcript, as far as andon reads them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::PathBuf;

use andon_core::input::Millis;
use andon_host::json;
use serde::Deserialize;
use serde_json::Value;

use crate::plan::Plan;

/// The first row says what the session is in far less than this, and goes on to pages of instructions.
const HEAD: u64 = 4096;

#[derive(Deserialize)]
pub(super) struct Row {
    pub timestamp: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub payload: Body,
}

#[derive(Deserialize)]
pub(super) struct Body {
    #[serde(default, rename = "type")]
    pub kind: String,
    pub turn_id: Option<String>,
    pub thread_id: Option<String>,
    #[serde(default)]
    turn_attribution: Value,
    collaboration_mode_kind: Option<String>,
    pub item: Option<Item>,
    pub started_at_ms: Option<Millis>,
    pub cwd: Option<PathBuf>,
    #[serde(default)]
    pub git: Value,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
pub(super) enum Item {
    UserMessage(Message),
    AgentMessage(Message),
    Plan(Plan),
    /// A hook has refused a stop.
    HookPrompt {},
    CommandExecution(Execution),
    FileChange {
        id: String,
        changes: BTreeMap<String, Change>,
        status: String,
    },
    McpToolCall {
        id: String,
        server: String,
        tool: String,
        #[serde(default)]
        arguments: Value,
        #[serde(default)]
        result: Value,
    },
    SubAgentActivity {
        agent_thread_id: String,
    },
    CollabAgentToolCall {
        receiver_thread_ids: Vec<String>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub(super) struct Message {
    content: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Execution {
    pub id: String,
    /// The shell, its flags and the line.
    pub command: Vec<String>,
    /// A `file:` URL.
    pub cwd: String,
    pub status: String,
    pub aggregated_output: Option<String>,
    pub exit_code: Option<i32>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Change {
    Add { content: String },
    Delete {},
    Update { unified_diff: String, move_path: Option<String> },
}

impl Row {
    pub(super) fn read(line: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_str(&json::mend(&String::from_utf8_lossy(line)))
    }
}

impl Body {
    pub(super) fn starts_turn(&self) -> bool {
        self.kind == "task_started"
    }

    /// Whether Codex began the turn by itself, to go on with a goal.
    pub(super) fn is_for_goal(&self) -> bool {
        self.turn_attribution["turn_trigger"] == "goal"
    }

    pub(super) fn is_planning(&self) -> bool {
        self.collaboration_mode_kind.as_deref() == Some("plan")
    }
}

impl Message {
    pub(super) fn text(&self) -> String {
        Vec::from_iter(self.content.iter().filter_map(|part| part["text"].as_str())).join("\n")
    }
}

impl Execution {
    pub(super) fn folder(&self) -> Option<PathBuf> {
        let path = self.cwd.strip_prefix("file://").unwrap_or(&self.cwd);
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        // A drive follows a slash, as in `file:///C:/app`.
        let on_drive = path.get(1..).filter(|rest| rest.get(1..2) == Some(":"));
        (!path.is_empty()).then(|| on_drive.unwrap_or(&path).into())
    }
}

/// The start of a transcript's first row.
pub(super) struct Session(String);

impl Session {
    pub(super) fn of(mut file: &File) -> Self {
        let mut head = Vec::with_capacity(HEAD as usize);
        _ = file.rewind().and_then(|()| file.take(HEAD).read_to_end(&mut head));
        Self(String::from_utf8_lossy(&head).lines().next().unwrap_or_default().to_owned())
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.0
            .split_once(&format!("\"{name}\":"))?
            .1
            .trim_start()
            .strip_prefix('"')?
            .split('"')
            .next()
    }

    /// A subagent has the id of the session that it works for.
    pub(super) fn id(&self) -> Option<&str> {
        self.field("session_id")
    }

    /// The name that a subagent was given, where the model names them.
    pub(super) fn agent_name(&self) -> Option<&str> {
        self.field("agent_path")?.rsplit('/').next()
    }

    pub(super) fn is_unattended(&self) -> bool {
        self.field("originator") == Some("codex_exec") || self.field("source") == Some("exec")
    }
}

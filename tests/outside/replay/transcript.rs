//! Writes a transcript as Claude Code would.

use serde_json::{Value, json};

use super::RED;
use crate::host::Host;

/// The rows, and a word that sets this agent's ids apart.
#[derive(Default)]
pub(super) struct Transcript(pub Vec<String>, pub &'static str);

impl Transcript {
    pub(super) fn row(&mut self, mut row: Value) -> &mut Self {
        row["cwd"] = "/gone/project".into();
        row["timestamp"] = format!("2026-01-05T10:{:02}:00Z", self.0.len()).into();
        self.0.push(row.to_string());
        self
    }

    pub(super) fn user(&mut self, text: &str) -> &mut Self {
        self.row(json!({ "type": "user", "message": { "content": text } }))
    }

    fn reply(&mut self, block: Value) -> &mut Self {
        let message = json!({ "id": format!("{}{}", self.1, self.0.len()), "model": "claude-opus-4-6",
            "content": [block], "usage": { "output_tokens": 100 } });
        self.row(json!({ "type": "assistant", "message": message }))
    }

    pub(super) fn call(
        &mut self,
        tool: &str,
        input: Value,
        error: Option<&str>,
        result: Value,
    ) -> &mut Self {
        let id = format!("call-{}", self.0.len());
        self.reply(json!({ "type": "tool_use", "id": id, "name": tool, "input": input }));
        let block = json!({ "type": "tool_result", "tool_use_id": id,
            "content": error.unwrap_or("ok"), "is_error": error.is_some() });
        self.row(
            json!({ "type": "user", "message": { "content": [block] }, "toolUseResult": result }),
        )
    }

    pub(super) fn says(&mut self, text: &str) -> &mut Self {
        self.reply(json!({ "type": "text", "text": text }))
    }

    pub(super) fn red(&mut self) -> &mut Self {
        let error = format!("Exit code 1\n{RED}");
        self.call("Bash", json!({ "command": "pytest" }), Some(&error), Value::Null)
    }

    pub(super) fn edit(&mut self, path: &str, text: &str, old: &str, new: &str) -> &mut Self {
        let input = json!({ "file_path": format!("/gone/project/{path}"), "old_string": old, "new_string": new });
        self.call("Edit", input, None, json!({ "originalFile": text }))
    }

    pub(super) fn guesses(&mut self, between: Value) -> &mut Self {
        self.user("Fix the total.").red();
        for guess in 1..=7 {
            let old = format!("x = {guess}");
            self.edit("src/a.py", &old, &old, &format!("x = {}", guess + 1))
                .red()
                .row(between.clone());
        }
        self
    }

    pub(super) fn save(&self, host: &Host, path: &str) {
        host.put(path, &self.0.join("\n"));
    }
}

//! The tools that MCP servers add to a host's own.

mod local;

use andon_core::input::Tool;
use andon_text::{Phrases, any_listed, name_words};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json::fields;
pub use local::printed;

#[derive(Default, Deserialize)]
struct Given {
    command: Option<String>,
    /// A list, or names set apart by commas.
    labels: Option<Value>,
    /// Where Jira's tools have the labels.
    #[serde(alias = "additional_fields")]
    fields: Option<Value>,
}

#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

/// What the tool does, if it is a server's.
pub fn tool(name: &str, input: Option<&RawValue>) -> Option<Tool> {
    let (server, action) = added_tool(name)?;
    let given: Given = fields(input);
    let labels = given.labels.or_else(|| given.fields?.get("labels").cloned());
    Some(match local::Request::new(server, action, fields(input)).local_tool() {
        Some(tool) => tool,
        None if reads_issue(action) => Tool::ReadIssue,
        None if let Some(labels) = labels.filter(|_| files_issue(action)) => {
            let labels = labels.as_array().map_or(std::slice::from_ref(&labels), Vec::as_slice);
            let labels = labels.iter().filter_map(Value::as_str).map(str::to_owned).collect();
            Tool::FileIssue { labels }
        }
        None => Tool::Added { action: action.to_owned(), command: given.command },
    })
}

pub fn is_added(name: &str) -> bool {
    added_tool(name).is_some()
}

/// Some tools answer with blocks of content instead of a text.
pub fn shown(response: Option<&RawValue>) -> String {
    let raw = response.map_or("", RawValue::get);
    let blocks = || {
        let blocks: Vec<Block> = serde_json::from_str(raw).ok()?;
        let texts: Option<Vec<String>> = blocks.into_iter().map(|block| block.text).collect();
        Some(texts?.join("\n"))
    };
    serde_json::from_str(raw).ok().or_else(blocks).unwrap_or_else(|| raw.to_owned())
}

/// The server's name and the tool's own, in a name such as `mcp__github__get_issue`.
fn added_tool(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("mcp__")?.rsplit_once("__")
}

/// A tracker's tool, such as `get_issue` or `getJiraIssue`.
fn reads_issue(action: &str) -> bool {
    let name = action.to_ascii_lowercase();
    let reads = Phrases::new("get, read, view, fetch").occurs_in(&name);
    reads && name.contains("issue") && !name.contains("issues")
}

/// Such as `create_issue` or `issue_write`.
fn files_issue(action: &str) -> bool {
    let words = name_words(action);
    any_listed("issue", &words) && any_listed("create, write, update, edit, save, add", &words)
}
